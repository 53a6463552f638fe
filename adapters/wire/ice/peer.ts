import { setImmediate as nextTurn } from "node:timers/promises";
import type { RTCDtlsTransport, RTCPeerConnection } from "werift";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import type { Codec } from "../../../rig/model/telephony.ts";
import { list, quote } from "../../../rig/model/wording.ts";
import type { Cancel, Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { agreementIn, codecName } from "./agreement.ts";
import { Candidates } from "./candidates.ts";
import {
  candidateHosts,
  candidatesIn,
  END_OF_CANDIDATES,
  isLoopback,
  usableDescription,
  withCandidates,
} from "./description.ts";
import { CLOSE_NOTIFY, closingAlert, sendCloseNotify } from "./goodbyes.ts";
import { mendHandshake, stopHandshake } from "./handshake.ts";
import { Media, SAMPLE_RATE } from "./media.ts";
import { SecureRtp } from "./secure-rtp.ts";
import type { IceSettings } from "./servers.ts";
import { CONSENT_TIMEOUT_MS, createConnection, watchConsent } from "./transport.ts";

type Ending = Extract<WireInput, { type: "ended" }>;

export interface PeerOptions extends IceSettings {
  tap?: Tap;
  /** The preferred one first. The default is Opus alone. */
  codecs?: readonly Codec[];
  /** Where signalling ends the call, an RTCP BYE only retires a source. */
  ignoresBye?: boolean;
}

/** One end of a WebRTC call, whatever carries its offer and answer. */
export class Peer {
  readonly connection: RTCPeerConnection;
  readonly candidates: Candidates;
  readonly media: Media;
  /** Aborts as the call ends, whoever ends it. */
  readonly ended: AbortSignal;
  readonly #ending = new AbortController();
  readonly #clock: Clock;
  readonly #codecs: readonly Codec[];
  readonly #transport: RTCDtlsTransport;
  readonly #inputs = new Mailbox<WireInput>();
  readonly #handshake: Promise<boolean>;
  #binding: Promise<unknown> | undefined;
  #secured = false;
  #stopWatching: Cancel | undefined;
  #closed: Promise<void> | undefined;

  /** `signallingHost` is where the offer goes, or came in. If that is loopback, so are the sockets. */
  constructor(clock: Clock, signallingHost: string, options: PeerOptions = {}) {
    const { tap, codecs = ["opus"], iceServers, relayOnly } = options;
    const loopbackOnly = isLoopback(signallingHost);
    this.ended = this.#ending.signal;
    this.#clock = clock;
    this.#codecs = codecs;
    this.connection = createConnection(relayOnly ? "none" : loopbackOnly ? "loopback" : "all", codecs);
    const { dtlsTransport, sender } = this.connection.addTransceiver("audio", { direction: "sendrecv" });
    this.#transport = dtlsTransport;
    const note = (summary: string) => this.note("received", summary);
    this.candidates = new Candidates(this.#ice, { clock, loopbackOnly, iceServers, relayOnly, note });
    this.media = new Media(new SecureRtp(dtlsTransport, tap), {
      clock,
      tap,
      ssrc: sender.ssrc,
      post: (input) => this.#inputs.post(input),
      onBye: () => options.ignoresBye || this.farEndHungUp("RTCP BYE"),
    });
    this.#handshake = this.#followHandshake();
    mendHandshake(dtlsTransport);
    this.#ice.onData.subscribe((datagram) => this.#noticeAlert(datagram));
  }

  get #ice() {
    return this.#transport.iceTransport.connection;
  }

  /** With every candidate in it, or with none if they are to `trickle` from `candidates.local`. */
  async describe(type: "offer" | "answer", { trickle = false } = {}): Promise<string> {
    this.ended.throwIfAborted();
    const binding = this.#bind(type);
    this.#binding = binding;
    const bare = await binding;
    const found: string[] = [];
    if (!trickle) for await (const { lines } of this.candidates.local()) found.push(...lines);
    const sdp = withCandidates(bare, trickle ? [] : [...found, END_OF_CANDIDATES]);
    this.note("sent", `SDP ${type}, candidates ${trickle ? "to follow" : `at ${list(candidateHosts(sdp))}`}`);
    return sdp;
  }

  async #bind(type: "offer" | "answer"): Promise<string> {
    const { connection } = this;
    await connection.setLocalDescription(
      await (type === "offer" ? connection.createOffer() : connection.createAnswer()),
    );
    await this.candidates.askServers();
    return connection.localDescription?.sdp ?? "";
  }

  async accept(type: "offer" | "answer", given: string): Promise<void> {
    try {
      const sdp = usableDescription(given);
      const agreement = agreementIn(sdp, this.#codecs);
      if (type === "answer" && agreement.direction === "recvonly") throw new Error("its audio is receive-only");
      // Opened first, so that no packet can come before its decoder.
      await this.media.open(agreement);
      await this.connection.setRemoteDescription({ type, sdp });
      await this.candidates.addRemote(candidatesIn(given));
      this.note("received", `SDP ${type}, candidates at ${list(this.candidates.remoteHosts) || "no IP address"}`);
      if (type === "answer") await this.candidates.reachRemote();
    } catch (error) {
      throw new RigError({
        code: "protocol",
        message: `The SDP ${type} cannot be used: ${quote(messageOf(error))}.`,
        hint: `A call needs two-way ${list(this.#codecs.map(codecName), "or")} audio, ICE credentials and a DTLS fingerprint.`,
      });
    }
  }

  /** For a channel that must see the inputs before the call is up. It takes the place of the wire's `listen`. */
  listen(listener: (input: WireInput) => void): void {
    this.#inputs.listen(listener);
  }

  /** Resolves once DTLS is up. It has no deadline of its own. */
  async connected(): Promise<Wire> {
    const { media } = this;
    if (!(await this.#handshake)) throw this.connectFailure();
    if (!this.#closed) {
      media.start();
      const detail = `Nothing came from the far end for ${CONSENT_TIMEOUT_MS / 1000} s, and ICE consent failed.`;
      this.#stopWatching = watchConsent(this.#ice, this.#clock, () => this.#end({ how: "lost", detail }));
    }
    return {
      sampleRate: SAMPLE_RATE,
      sendDelayMs: media.sendDelayMs,
      carrier: "packets",
      listen: (listener) => this.listen(listener),
      pack: (frame, index) => media.pack(frame, index),
      pressKey: media.carriesKeys ? (...press) => media.pressKey(...press) : undefined,
      hangUp: () => this.close(),
    };
  }

  /** Names the step that has not been passed. */
  connectFailure(): RigError {
    if (this.#transport.state === "new") return this.candidates.noPath();
    return new RigError({
      code: "protocol",
      message: "ICE connected, but the DTLS handshake failed.",
      hint: "Check that the far end speaks DTLS 1.2 with SRTP, and that its certificate matches the fingerprint in its SDP.",
    });
  }

  /** What came by the data channel. */
  post(input: WireInput): void {
    if (input.type === "ended") this.#shutDown(input);
    else this.#inputs.post(input);
  }

  note(direction: "sent" | "received", summary: string): void {
    this.#inputs.post({ type: "signal", atMs: this.#clock.nowMs(), direction, summary });
  }

  farEndHungUp(sign: string): void {
    this.note("received", sign);
    this.#end({ how: "hung-up", detail: `The far end hung up (${sign}).` });
  }

  close(): Promise<void> {
    if (this.#secured) this.note("sent", "RTCP BYE and DTLS close_notify");
    return this.#shutDown();
  }

  #end(ending: Omit<Ending, "type">): void {
    this.#shutDown({ type: "ended", ...ending });
  }

  #shutDown(last?: Ending): Promise<void> {
    if (this.#closed) return this.#closed;
    this.#stopWatching?.();
    this.media.stop();
    // Deferred, because this can be called from inside werift's handlers.
    this.#closed = Promise.resolve().then(() => this.#release());
    if (last) this.#inputs.post(last);
    this.#inputs.close();
    this.#ending.abort();
    return this.#closed;
  }

  /** Far ends differ in which goodbye they heed, so each is sent. A step that fails must not leak the sockets. */
  async #release(): Promise<void> {
    const transport = this.#transport;
    const goodbyes = [
      async () => this.connection.sctpTransport?.stop(),
      () => sendCloseNotify(transport),
      // Node sends a datagram on a later tick, and not at all if its socket has closed by then.
      () => nextTurn(),
    ];
    stopHandshake(transport);
    const closings = [
      // A socket that opened after the close would be left open.
      async () => this.#binding,
      () => this.candidates.close(),
      () => this.connection.close(),
      () => transport.stop(),
    ];
    for (const step of [...(this.#secured ? goodbyes : []), ...closings]) await step().catch(() => {});
  }

  #followHandshake(): Promise<boolean> {
    return new Promise((resolve) => {
      this.connection.connectionStateChange.subscribe((state) => state === "failed" && resolve(false));
      this.#transport.onStateChange.subscribe((state) => {
        if (state === "connecting") {
          const pair = this.#ice.nominated;
          const relay = pair?.localCandidate.type === "relay" ? ", through our TURN relay" : "";
          this.note("received", `ICE connected to ${pair?.remoteAddr.join(" port ")}${relay}`);
          return;
        }
        if (state === "connected") {
          this.#secured = true;
          this.note("received", `DTLS connected: ${this.media.summary}`);
        }
        resolve(this.#secured);
      });
    });
  }

  #noticeAlert(datagram: Buffer): void {
    if (!this.#secured) return;
    const alert = closingAlert(this.#transport, datagram);
    if (alert === CLOSE_NOTIFY) this.farEndHungUp("DTLS close_notify");
    else if (alert !== undefined) this.#end({ how: "lost", detail: `The far end sent fatal DTLS alert ${alert}.` });
  }
}
