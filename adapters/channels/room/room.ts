import { setImmediate as nextTurn } from "node:timers/promises";
import type { Router, RtpCapabilities, RtpParameters, WebRtcTransport } from "mediasoup/types";
import { messageOf, type RigError } from "../../../rig/model/errors.ts";
import { quote } from "../../../rig/model/wording.ts";
import { CONSENT_TIMEOUT_MS } from "../../wire/ice/transport.ts";
import type { Ended } from "../../wire/websocket/endings.ts";
import type { Caller } from "./caller.ts";
import { handshakeFailed, neverAsked, noMediaPort, notConnected, workerTooSlow } from "./failures.ts";
import type { RoomRequest } from "./messages.ts";
import type { RoomSettings } from "./protocol.ts";

export interface RoomEvents {
  note(summary: string): void;
  end(ended: Ended): void;
}

/** Named from the agent's side, as mediasoup-client names them. */
type Transports = Record<"send" | "recv", WebRtcTransport>;

/** Makes the agent's transports, beside the caller. */
export async function openRoom(router: Router, caller: Caller, settings: RoomSettings, events: RoomEvents) {
  const { listen, publicAddress, ports } = settings;
  const forAgent = () =>
    router
      .createWebRtcTransport({
        listenInfos: [{ protocol: "udp", ip: listen.host, announcedAddress: publicAddress, portRange: ports }],
        iceConsentTimeout: CONSENT_TIMEOUT_MS / 1000,
      })
      .catch((error: unknown) => Promise.reject(router.closed ? error : noMediaPort(quote(messageOf(error)))));
  return new Room(router, caller, { send: await forAgent(), recv: await forAgent() }, events);
}

/** One call's room, as the agent's requests act on it. */
export class Room {
  readonly #router: Router;
  readonly #caller: Caller;
  readonly #transports: Transports;
  readonly #secured: Promise<unknown>;
  readonly #asked = new Set<string>();

  constructor(router: Router, caller: Caller, transports: Transports, events: RoomEvents) {
    this.#router = router;
    this.#caller = caller;
    this.#transports = transports;
    this.#secured = Promise.all(Object.entries(transports).map(([name, each]) => watch(name, each, events)));
  }

  /** Resolves to the reply's data. Each request can be made once, which bounds what an agent can ask of the worker. */
  async serve(request: RoomRequest): Promise<object> {
    const step = request.method === "connect" ? request.data.transportId : request.method;
    if (this.#asked.has(step)) throw new Error("it has been made before");
    this.#asked.add(step);
    if (request.method === "join") return this.#join();
    if (request.method === "consume") return this.#consume(request.data.rtpCapabilities as RtpCapabilities);
    if (request.method === "produce") return this.#produce(request.data.rtpParameters as RtpParameters);
    const transport = Object.values(this.#transports).find(({ id }) => id === step);
    if (!transport) throw new Error("this room has no such transport");
    await transport.connect({ dtlsParameters: request.data.dtlsParameters });
    return {};
  }

  /** Names the step that has not been passed. */
  failure(): RigError {
    if (!this.#asked.has("join")) return neverAsked("Join");
    for (const [name, transport] of Object.entries(this.#transports)) {
      if (this.#asked.has(transport.id) && transport.dtlsState !== "connected") return notConnected(name, transport);
    }
    if (!this.#asked.has("consume")) return neverAsked("Consume");
    if (!this.#asked.has("produce")) return neverAsked("Produce");
    const [name] = Object.entries(this.#transports).find(([, { id }]) => !this.#asked.has(id)) ?? [];
    return name ? neverAsked("Connect", ` for its ${name} transport`) : workerTooSlow();
  }

  /** A hang-up can overtake the last words, which go through the worker. Resolves once those have come. */
  async drain(): Promise<void> {
    await this.#router.dump().catch(() => {});
    // The sockets are read between two turns.
    await nextTurn();
    await nextTurn();
  }

  #join() {
    const { send, recv } = this.#transports;
    const options = ({ id, iceParameters, iceCandidates, dtlsParameters }: WebRtcTransport) => ({
      id,
      iceParameters,
      iceCandidates,
      dtlsParameters,
    });
    return {
      routerRtpCapabilities: this.#router.rtpCapabilities,
      sendTransport: options(send),
      recvTransport: options(recv),
    };
  }

  async #consume(rtpCapabilities: RtpCapabilities) {
    const { id, producerId, kind, rtpParameters } = await this.#transports.recv.consume({
      producerId: this.#caller.producer.id,
      rtpCapabilities,
    });
    return { id, producerId, kind, rtpParameters };
  }

  /** Waits until both ways are up, so that whatever the agent says after the reply reaches the caller. */
  async #produce(rtpParameters: RtpParameters) {
    if (rtpParameters.codecs[0]?.mimeType.toLowerCase() !== "audio/opus") throw new Error("its codec is not Opus");
    if (!this.#asked.has("consume")) throw new Error("producing answers the call, so consume the caller first");
    await Promise.all([this.#secured, this.#caller.wire]);
    const { id } = await this.#transports.send.produce({ kind: "audio", rtpParameters });
    await this.#caller.transport.consume({ producerId: id, rtpCapabilities: this.#router.rtpCapabilities });
    return { id };
  }
}

/** Resolves once DTLS is up, and reports the transport's end. */
function watch(name: string, transport: WebRtcTransport, { note, end }: RoomEvents): Promise<void> {
  transport.on("icestatechange", (state) => {
    const detail = `The agent's ${name} transport sent no ICE consent check for ${CONSENT_TIMEOUT_MS / 1000} s.`;
    if (state === "disconnected") end({ how: "lost", detail });
  });
  return new Promise((resolve) => {
    let secured = false;
    transport.on("dtlsstatechange", (state) => {
      if (state === "connected") {
        secured = true;
        note(`ICE and DTLS connected on the agent's ${name} transport`);
        resolve();
      } else if (state === "closed") end({ how: "hung-up", detail: `The agent closed its ${name} transport.` });
      else if (state === "failed" && secured) end({ how: "lost", detail: `DTLS failed on the ${name} transport.` });
      else if (state === "failed") end({ how: "protocol", detail: handshakeFailed(name) });
    });
  });
}
