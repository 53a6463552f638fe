import { EventEmitter } from "node:events";
import type { HandlerFactory, HandlerInterface, HandlerOptions, HandlerReceiveOptions } from "mediasoup-client/types";
import type { Peer } from "../../wire/ice/peer.ts";
import { attach, parametersOf, ROOM_CODECS } from "./participant.ts";

/** A peer that has made its offer. */
export interface Offerer {
  peer: Peer;
  offer: string;
}

/** mediasoup-client wants a track to hold. The audio itself goes by the peer's `Wire`. */
export function placeholderTrack(): MediaStreamTrack {
  return Object.assign(new EventTarget(), { kind: "audio", enabled: true, stop() {} }) as MediaStreamTrack;
}

/** Runs mediasoup-client on werift. Its own handlers need a browser's globals, and would let werift ask a STUN server. */
export function peerHandlers(peers: Record<"send" | "recv", Offerer>): HandlerFactory {
  return {
    name: "Sidetone",
    getNativeRtpCapabilities: async () => ({ codecs: ROOM_CODECS }),
    getNativeSctpCapabilities: async () => ({ numStreams: { OS: 0, MIS: 0 } }),
    factory: (options) => new PeerHandler(peers[options.direction], options) as unknown as HandlerInterface,
  };
}

/** As much of a handler as one producer or consumer needs. Whoever made the peer closes it. */
class PeerHandler extends EventEmitter {
  readonly #peer: Peer;
  readonly #local: ReturnType<typeof parametersOf>;
  readonly #remote: HandlerOptions;

  constructor({ peer, offer }: Offerer, remote: HandlerOptions) {
    super();
    this.#peer = peer;
    this.#local = parametersOf(offer);
    this.#remote = remote;
  }

  async send() {
    await this.#connect();
    return { localId: "0", rtpParameters: this.#local.rtpParameters };
  }

  async receive(consumers: HandlerReceiveOptions[]) {
    await this.#connect();
    return consumers.map(() => ({ localId: "0", track: placeholderTrack() }));
  }

  /** Called when the room refuses the producer. */
  async stopSending() {}

  async #connect(): Promise<void> {
    const { dtlsParameters } = this.#local;
    await new Promise((resolve, reject) => this.emit("@connect", { dtlsParameters }, resolve, reject));
    await attach(this.#peer, this.#remote);
  }
}
