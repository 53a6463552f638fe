// Rooms in memory, in place of the native library. The live suite runs the same contract on the real one.
import { EventEmitter, once } from "node:events";
import { connect, type Socket } from "node:net";
import type * as Rtc from "@livekit/rtc-node";

type Claims = { sub: string; attributes?: Record<string, string>; video: { room: string } };
type Frame = Pick<Rtc.AudioFrame, "data">;

const asChunks = () => new TransformStream({ transform: (content, chunks) => chunks.enqueue({ content }) });

/** `real` supplies the enums and plain classes. */
export function fakeRtc(real: typeof Rtc) {
  const { RoomEvent, DisconnectReason, TrackKind, TrackSource } = real;
  const rooms = new Map<string, Set<Room>>();

  class AudioSource extends EventEmitter implements Pick<Rtc.AudioSource, "captureFrame"> {
    /** As in the SDK, an array's offset is ignored. */
    async captureFrame({ data }: Rtc.AudioFrame) {
      this.emit("frame", { data: new Int16Array(data.buffer, 0, data.length).slice() });
    }
  }
  const createAudioTrack = (name: string, source: AudioSource) => ({
    ...{ name, source, kind: TrackKind.KIND_AUDIO },
    close: async () => {},
  });
  type Track = ReturnType<typeof createAudioTrack>;

  class AudioStream extends ReadableStream<Frame> {
    constructor({ source }: Track) {
      super({
        start: (frames) => void source.on("frame", (frame) => frames.enqueue(frame)),
        cancel: () => void source.removeAllListeners(),
      });
    }
  }

  class Room extends EventEmitter implements Pick<Rtc.Room, "connect" | "disconnect" | "registerTextStreamHandler"> {
    readonly remoteParticipants = new Map<string, Room["self"]>();
    self: Pick<Rtc.RemoteParticipant, "identity" | "attributes"> = { identity: "", attributes: {} };
    readonly #handlers = new Map<string, Rtc.TextStreamHandler>();
    readonly #tracks: Track[] = [];
    #members = new Set<Room>();
    #socket: Socket | undefined;

    readonly localParticipant = {
      publishTrack: async (track: Track, { source }: Rtc.TrackPublishOptions) => {
        if (source !== TrackSource.SOURCE_MICROPHONE) return;
        this.#tracks.push(track);
        this.#tell(RoomEvent.TrackSubscribed, track, track, this.self);
      },
      sendText: async (text: string, { topic = "" }: Rtc.TextStreamOptions) => {
        const info = { topic, streamId: "", mimeType: "text/plain", timestamp: 0 };
        const chunks = new Blob([text]).stream().pipeThrough(asChunks());
        const reader = new real.TextStreamReader(info, chunks);
        for (const other of this.#others()) other.#handlers.get(topic)?.(reader, this.self);
      },
      ...({
        publishDtmf: async (code, digit) => this.#tell(RoomEvent.DtmfReceived, code, digit, this.self),
        setAttributes: async (changed) => {
          Object.assign(this.self.attributes, changed);
          this.#tell(RoomEvent.ParticipantAttributesChanged, changed, this.self);
        },
      } satisfies Pick<Rtc.LocalParticipant, "publishDtmf" | "setAttributes">),
    };

    registerTextStreamHandler(topic: string, handler: Rtc.TextStreamHandler) {
      this.#handlers.set(topic, handler);
    }

    async connect(url: string, token: string) {
      const claims: Claims = JSON.parse(Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
      this.#socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
      await once(this.#socket, "connect");
      this.self = { identity: claims.sub, attributes: claims.attributes ?? {} };
      this.#members = rooms.get(claims.video.room) ?? new Set();
      rooms.set(claims.video.room, this.#members.add(this));
      for (const other of this.#others()) {
        this.remoteParticipants.set(other.self.identity, other.self);
        other.remoteParticipants.set(this.self.identity, this.self);
        for (const track of other.#tracks) this.emit(RoomEvent.TrackSubscribed, track, track, other.self);
      }
      this.#tell(RoomEvent.ParticipantConnected, this.self);
    }

    async disconnect() {
      this.#socket?.destroy();
      if (!this.#members.delete(this)) return;
      this.emit(RoomEvent.Disconnected, DisconnectReason.CLIENT_INITIATED);
      this.#tell(RoomEvent.ParticipantDisconnected, this.self);
    }

    #others() {
      return [...this.#members].filter((member) => member !== this);
    }

    #tell(event: Rtc.RoomEvent, ...args: unknown[]) {
      for (const other of this.#others()) other.emit(event, ...args);
    }
  }

  return { ...real, Room, AudioSource, AudioStream, LocalAudioTrack: { createAudioTrack } };
}
