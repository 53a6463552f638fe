import { setImmediate as nextTurn } from "node:timers/promises";
import type { RTCDataChannel, RTCDtlsTransport, RTCPeerConnection, RTCRtpTransceiver } from "werift";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { list, quote } from "../../../rig/model/wording.ts";
import type { Cancel, Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { OPUS_DELAY_MS, OPUS_SAMPLE_RATE, opusDecoder, opusEncoder } from "../codecs/opus.ts";
import { candidateHosts, isLoopback, usableDescription } from "./description.ts";
import { CLOSE_NOTIFY, closingAlert, leavingSources, sendBye, sendCloseNotify } from "./goodbyes.ts";
import { Media } from "./media.ts";
import {
  CONSENT_TIMEOUT_MS,
  createConnection,
  leaveLoopback,
  replayEarlyDatagrams,
  watchConsent,
} from "./transport.ts";

type Ending = Extract<WireInput, { type: "ended" }>;

/** One end of a WebRTC call, whatever carries its offer and answer. */
export class Peer {
  readonly connection: RTCPeerConnection;
  readonly #clock: Clock;
  readonly #loopbackOnly: boolean;
  readonly #audio: RTCRtpTransceiver;
  readonly #transport: RTCDtlsTransport;
  readonly #inputs = new Mailbox<WireInput>();
  readonly #handshake: Promise<boolean>;
  #remoteHosts: string[] = [];
  #media: Media | undefined;
  #secured = false;
  #stopWatching: Cancel | undefined;
  #closed: Promise<void> | undefined;

  /** `signallingHost` is where the offer goes, or came in. If that is loopback, so are the sockets. */
  constructor(clock: Clock, signallingHost: string) {
    this.#clock = clock;
    this.#loopbackOnly = isLoopback(signallingHost);
    this.connection = createConnection(this.#loopbackOnly);
    this.#audio = this.connection.addTransceiver("audio", { direction: "sendrecv" });
    this.#transport = this.#audio.dtlsTransport;
    // Given no ICE servers, werift falls back on a public one.
    this.#ice.stunServer = undefined;
    this.#handshake = this.#followHandshake();
    replayEarlyDatagrams(this.#transport);
    this.#ice.onData.subscribe((datagram) => this.#noticeGoodbye(datagram));
    this.#transport.onRtp.subscribe((packet) => {
      for (const input of this.#media?.receive(packet) ?? []) this.#inputs.post(input);
    });
  }

  get #ice() {
    return this.#transport.iceTransport.connection;
  }

  /** With every candidate in it. */
  async describe(type: "offer" | "answer"): Promise<string> {
    const { connection } = this;
    await connection.setLocalDescription(
      await (type === "offer" ? connection.createOffer() : connection.createAnswer()),
    );
    const sdp = connection.localDescription?.sdp ?? "";
    this.note("sent", `SDP ${type}, candidates at ${list(candidateHosts(sdp))}`);
    return sdp;
  }

  async accept(type: "offer" | "answer", given: string): Promise<void> {
    // Made first, so that no packet can come before its decoder.
    const [encoder, decoder] = await Promise.all([opusEncoder(), opusDecoder()]);
    try {
      const sdp = usableDescription(given);
      this.#remoteHosts = candidateHosts(sdp);
      this.note("received", `SDP ${type}, candidates at ${list(this.#remoteHosts) || "no IP address"}`);
      // aiortc offers no loopback candidate, and nor does an agent in a container.
      const elsewhere = this.#remoteHosts.length > 0 && !this.#remoteHosts.some(isLoopback);
      if (type === "answer" && this.#loopbackOnly && elsewhere) await leaveLoopback(this.#ice);
      await this.connection.setRemoteDescription({ type, sdp });
      if (this.#audio.currentDirection === "sendonly") throw new Error("its audio is receive-only");
      this.#media = new Media(this.#audio, encoder, decoder);
    } catch (error) {
      encoder.free();
      throw new RigError({
        code: "protocol",
        message: `The SDP ${type} cannot be used: ${quote(messageOf(error))}.`,
        hint: "A call needs two-way Opus audio, ICE credentials and a DTLS fingerprint.",
      });
    }
  }

  /** Resolves once DTLS is up. It has no deadline of its own. */
  async connected(): Promise<Wire> {
    const secured = await this.#handshake;
    const media = this.#media;
    if (!secured || !media) throw this.connectFailure();
    if (!this.#closed) {
      const detail = `Nothing came from the far end for ${CONSENT_TIMEOUT_MS / 1000} s, and ICE consent failed.`;
      this.#stopWatching = watchConsent(this.#ice, this.#clock, () => this.#end({ how: "lost", detail }));
    }
    return {
      sampleRate: OPUS_SAMPLE_RATE,
      sendDelayMs: OPUS_DELAY_MS,
      carrier: "packets",
      listen: (listener) => this.#inputs.listen(listener),
      pack: (frame, index) => media.pack(frame, index),
      pressKey: media.carriesKeys ? (...press) => media.sender.pressKey(...press) : undefined,
      hangUp: () => this.close(),
    };
  }

  /** Names the step that has not been passed. */
  connectFailure(): RigError {
    if (this.#transport.state === "new") {
      return new RigError({
        code: "unreachable",
        message: `ICE failed: no UDP path was found to ${list(this.#remoteHosts, "or") || "a far end that gave no IP address"}.`,
        hint: "Allow UDP to the agent's candidates, and have it give an address that this machine can reach. No STUN or TURN is used.",
      });
    }
    return new RigError({
      code: "protocol",
      message: "ICE connected, but the DTLS handshake failed.",
      hint: "Check that the far end speaks DTLS 1.2 with SRTP, and that its certificate matches the fingerprint in its SDP.",
    });
  }

  /** The closing of an open data channel is a hang-up. */
  watch(channel: RTCDataChannel): void {
    let opened = channel.readyState === "open";
    channel.stateChanged.subscribe((state) => {
      opened ||= state === "open";
      if (opened && state === "closed") this.farEndHungUp("data channel close");
    });
  }

  /** What came by the data channel. */
  post(input: Extract<WireInput, { type: "text" | "transcript" | "clear" }>): void {
    this.#inputs.post(input);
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
    this.#media?.stop();
    // Deferred, because this can be called from inside werift's handlers.
    this.#closed = Promise.resolve().then(() => this.#release());
    if (last) this.#inputs.post(last);
    this.#inputs.close();
    return this.#closed;
  }

  /** Far ends differ in which goodbye they heed, so each is sent. A step that fails must not leak the sockets. */
  async #release(): Promise<void> {
    const transport = this.#transport;
    const goodbyes = [
      () => sendBye(transport, this.#audio.sender.ssrc),
      async () => this.connection.sctpTransport?.stop(),
      () => sendCloseNotify(transport),
      // Node sends a datagram on a later tick, and not at all if its socket has closed by then.
      () => nextTurn(),
    ];
    // Ends werift's retransmissions of an unfinished handshake, which would keep the thread alive.
    if (transport.dtls) transport.dtls.dtls.flight = Number.POSITIVE_INFINITY;
    for (const step of [...(this.#secured ? goodbyes : []), () => this.connection.close(), () => transport.stop()]) {
      await step().catch(() => {});
    }
  }

  #followHandshake(): Promise<boolean> {
    return new Promise((resolve) => {
      this.connection.connectionStateChange.subscribe((state) => state === "failed" && resolve(false));
      this.#transport.onStateChange.subscribe((state) => {
        if (state === "connecting") {
          this.note("received", `ICE connected to ${this.#ice.nominated?.remoteAddr.join(" port ")}`);
          return;
        }
        if (state === "connected") {
          this.#secured = true;
          this.note(
            "received",
            `DTLS connected: Opus, ${this.#media?.carriesKeys ? "with" : "without"} telephone-event`,
          );
        }
        resolve(this.#secured);
      });
    });
  }

  #noticeGoodbye(datagram: Buffer): void {
    if (!this.#secured) return;
    const alert = closingAlert(this.#transport, datagram);
    if (alert === CLOSE_NOTIFY) this.farEndHungUp("DTLS close_notify");
    else if (alert !== undefined) this.#end({ how: "lost", detail: `The far end sent fatal DTLS alert ${alert}.` });
    // A BYE for a source that is not being heard only retires that source.
    const heard = this.#media?.remoteSsrc;
    if (heard !== undefined && leavingSources(this.#transport, datagram).includes(heard)) this.farEndHungUp("RTCP BYE");
  }
}
