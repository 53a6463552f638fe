import type { RemoteTrack, Room } from "@livekit/rtc-node";
import { messageOf, type RigError } from "../../../rig/model/errors.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import type { Ended } from "../../wire/websocket/endings.ts";
import { within } from "../within.ts";
import { AgentWatch } from "./agent-watch.ts";
import { endedEarly, type Step, serverFailure, tooLate } from "./failures.ts";
import { Microphone } from "./microphone.ts";
import { type LiveKitSettings, SAMPLE_RATE } from "./protocol.ts";
import type { Sdk } from "./sdk.ts";
import { ServerRoom } from "./server.ts";
import { Transcripts } from "./transcripts.ts";

/** In the order of their codes (RFC 4733 §3.2). */
const KEYS = "0123456789*#ABCD";
const LEAVE_LIMIT_MS = 2000;

/** The caller in a room of its own. The call is answered once the agent is ready to talk. */
export class LiveKitWire implements Wire {
  readonly sampleRate = SAMPLE_RATE;
  readonly sendDelayMs = 0;
  /** The library keeps its packets to itself, and gives audio that has been through its own jitter buffer. */
  readonly carrier = "stream";
  readonly #sdk: Sdk;
  readonly #target: Target<LiveKitSettings>;
  readonly #clock: Clock;
  readonly #room: Room;
  readonly #serverRoom: ServerRoom;
  readonly #agent: AgentWatch;
  readonly #inputs = new Mailbox<WireInput>();
  readonly #transcripts: Transcripts;
  #step: Step = "Server";
  #microphone: Microphone | undefined;
  #stopHearing = () => {};
  #ringing: { resolve(): void; reject(error: RigError): void } | undefined;
  #ended: Ended | undefined;
  #left: Promise<void> | undefined;

  constructor(sdk: Sdk, target: Target<LiveKitSettings>, clock: Clock) {
    this.#sdk = sdk;
    this.#target = target;
    this.#clock = clock;
    this.#transcripts = new Transcripts((input) => this.#inputs.post(input), clock);
    this.#serverRoom = new ServerRoom(sdk.server, target);
    this.#room = new sdk.rtc.Room();
    this.#room.registerTextStreamHandler("lk.transcription", (reader, { identity }) => {
      void this.#transcripts.read(reader, identity);
    });
    this.#agent = new AgentWatch(sdk.rtc, this.#room, {
      changed: () => this.#answerIfReady(),
      note: (summary) => this.#note("received", summary),
      voice: (track) => void this.#hear(track).catch((error) => this.#fault("hear the agent", error)),
      ended: (ended) => this.#end(ended),
    });
  }

  async connect(stopped: AbortSignal): Promise<void> {
    const { url } = this.#target.settings;
    try {
      await this.#serverRoom.greet();
      const token = await this.#serverRoom.token();
      stopped.throwIfAborted();
      this.#step = "Join";
      this.#note("sent", `join ${this.#serverRoom.name}`);
      // An agent does not speak until its audio has a subscriber, so the `text` rung subscribes too.
      await this.#room.connect(new URL(url).href, token, { autoSubscribe: true, dynacast: false });
      // Joining cannot be called off, so a join that comes too late is undone.
      if (stopped.aborted) return await this.#leave();
      this.#agent.look();
      if (this.#target.rung === "webrtc" && this.#room.localParticipant) {
        this.#microphone = new Microphone(this.#sdk.rtc);
        await this.#microphone.publish(this.#room.localParticipant);
      }
    } catch (error) {
      if (!this.#ended) throw serverFailure(this.#step, url, error);
    }
    this.#step = "Dispatch";
    await new Promise<void>((resolve, reject) => {
      this.#ringing = { resolve, reject };
      this.#answerIfReady();
    });
  }

  /** Why `connect` has yet to finish. */
  tooLate(): RigError {
    const step = this.#step === "Dispatch" && this.#agent.joined ? "Start" : this.#step;
    const lack =
      this.#target.rung === "text" || this.#agent.hasVoice ? "did not start its session" : "published no audio";
    return tooLate(step, this.#target.settings, lack);
  }

  listen(listener: (input: WireInput) => void): void {
    this.#inputs.listen(listener);
  }

  pack(frame: Int16Array): () => void {
    const samples = frame.slice();
    return () => void this.#microphone?.send(samples).catch((error) => this.#fault("send audio", error));
  }

  sendText(text: string): void {
    this.#room.localParticipant?.sendText(text, { topic: "lk.chat" }).catch((error) => this.#fault("send text", error));
  }

  pressKey(key: string): void {
    const code = KEYS.indexOf(key.toUpperCase());
    this.#room.localParticipant?.publishDtmf(code, key).catch((error) => this.#fault("press a key", error));
  }

  busy(): boolean {
    return this.#transcripts.agentIsWriting || this.#agent.state === "thinking" || this.#agent.state === "speaking";
  }

  hangUp(): Promise<void> {
    this.#inputs.close();
    return (this.#left ??= this.#leave());
  }

  #answerIfReady(): void {
    const { state, hasVoice } = this.#agent;
    const ready = this.#target.rung === "text" ? state !== undefined : hasVoice;
    if (this.#ended) this.#ringing?.reject(endedEarly(this.#ended.how !== "rig-fault", this.#ended.detail));
    else if (ready && state !== "initializing") this.#ringing?.resolve();
  }

  /** A newer track takes the place of the last. */
  async #hear(track: RemoteTrack): Promise<void> {
    if (this.#target.rung === "text" || this.#left) return;
    this.#stopHearing();
    const frames = new this.#sdk.rtc.AudioStream(track, SAMPLE_RATE, 1).getReader();
    this.#stopHearing = () => void frames.cancel().catch(() => {});
    for (let next = await frames.read(); !next.done; next = await frames.read()) {
      this.#inputs.post({ type: "stream", samples: next.value.data });
    }
  }

  async #leave(): Promise<void> {
    this.#stopHearing();
    if (this.#step === "Server") return;
    // The caller leaves first, which the agent takes for a hang-up.
    await within(this.#clock, LEAVE_LIMIT_MS, this.#room.disconnect());
    const tidied = Promise.allSettled([this.#microphone?.close(), this.#serverRoom.delete()]);
    await within(this.#clock, LEAVE_LIMIT_MS, tidied);
  }

  #note(direction: "sent" | "received", summary: string): void {
    this.#inputs.post({ type: "signal", atMs: this.#clock.nowMs(), direction, summary });
  }

  #fault(doing: string, error: unknown): void {
    this.#end({ how: "rig-fault", detail: `LiveKit's library failed to ${doing}: ${messageOf(error)}` });
  }

  #end(ended: Ended): void {
    this.#ended ??= ended;
    this.#transcripts.flush();
    this.#inputs.post({ type: "ended", ...ended });
    this.#inputs.close();
    this.#answerIfReady();
  }
}
