import type { KeyQuirk } from "../../../rig/model/injection.ts";
import type { Codec, Direction } from "../../../rig/model/telephony.ts";
import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { type Encoders, newEncoders } from "../../wire/codecs/coders.ts";
import { RtcpReporter } from "../../wire/rtcp/reporter.ts";
import { Incoming } from "../../wire/rtp/incoming.ts";
import { Outgoing } from "../../wire/rtp/outgoing.ts";
import type { RtpPacket } from "../../wire/rtp/packet.ts";
import type { Agreement } from "../../wire/sdp/agreement.ts";
import { Negotiator } from "../../wire/sdp/negotiator.ts";
import { isAudio } from "../../wire/sdp/payloads.ts";
import { codecRate, codecsOf, type MediaSettings, sampleRate } from "../../wire/sdp/settings.ts";
import type { Endpoint, Network } from "../../wire/sip/network.ts";
import { MediaPath } from "./media-path.ts";
import { bindPair, closePair, MediaPorts, type PortPair } from "./media-ports.ts";

/** Far more than any jitter buffer holds, and no whole number of packets. */
const TIMESTAMP_JUMP_MS = 600_005;

export interface MediaOptions {
  network: Pick<Network, "bind">;
  host: string;
  /** For the SDP, where the far end cannot reach `host`. */
  publicHost?: string;
  signallingHost: string;
  clock: Clock;
  tap?: Tap;
  /** Without any, it takes every codec, and runs at the rate of the first that is agreed. */
  settings?: MediaSettings;
}

export type Agreed = Pick<Agreement, "direction" | "held"> & { codec: Codec };

/** The audio of one SIP call at either end: its SDP, its sockets, and its RTP and RTCP both ways. */
export class MediaSession {
  signallingHost: string;
  readonly #options: MediaOptions;
  readonly #negotiator: Negotiator;
  readonly #ports: MediaPorts;
  readonly #path: MediaPath;
  readonly #encoders: Encoders;
  readonly #outgoing: Outgoing;
  readonly #incoming: Incoming;
  readonly #rtcp: RtcpReporter;
  readonly #inputs = new Mailbox<WireInput>();
  #onLost = () => {};
  #agreement: Agreement | undefined;
  #sampleRate: number | undefined;
  #paced: { packet: RtpPacket; cancel: Cancel } | undefined;
  #closed: Promise<void> | undefined;

  static async open(options: MediaOptions): Promise<MediaSession> {
    const pair = await bindPair(options.network, options.host);
    return new MediaSession(options, pair, await newEncoders(), await Incoming.open(options.clock));
  }

  private constructor(options: MediaOptions, pair: PortPair, encoders: Encoders, incoming: Incoming) {
    const { clock, tap, settings } = options;
    this.signallingHost = options.signallingHost;
    this.#options = options;
    this.#sampleRate = settings && sampleRate(settings);
    this.#negotiator = new Negotiator(this.#addressOf(pair), settings);
    this.#ports = new MediaPorts(pair, clock);
    this.#encoders = encoders;
    this.#outgoing = new Outgoing(encoders, settings ?? {});
    this.#incoming = incoming;
    const { ssrc } = this.#outgoing.sender;
    this.#rtcp = new RtcpReporter({ clock, ssrc, send: (bytes) => this.#path.sendRtcp(bytes) });
    this.#path = new MediaPath({
      ports: this.#ports,
      clock,
      tap,
      onRtp: (packet) => this.#receive(packet),
      onRtcp: (bytes) => this.#rtcp.receivedRtcp(bytes),
      onLost: () => this.#onLost(),
    });
  }

  /** `onLost` means that the far end's port has closed, and stayed closed. */
  listen({ onInput, onLost }: { onInput(input: WireInput): void; onLost(): void }): void {
    this.#onLost = onLost;
    this.#inputs.listen(onInput);
  }

  get agreed(): Agreed | undefined {
    const agreement = this.#agreement;
    return agreement && { codec: agreement.audio.name, direction: agreement.direction, held: agreement.held };
  }

  /** Why the last description could not be used, as a clause with no secret in it. */
  get problem(): string {
    return this.#negotiator.problem;
  }

  get sampleRate(): number {
    return this.#sampleRate ?? codecRate("PCMU");
  }

  get sendDelayMs(): number {
    return this.#outgoing.delayMs;
  }

  get carriesKeys(): boolean {
    return this.#options.settings?.keys === "tones" || this.#agreement?.keys !== undefined;
  }

  /** One that the far end has named, and that is not in use. */
  otherCodec(): Codec | undefined {
    return [...this.#negotiator.named].find((codec) => codec !== this.#agreement?.audio.name);
  }

  /** A change lasts once it is accepted. With none, the offer repeats how things stand. */
  offer(change: { direction?: Direction; codec?: Codec } = {}): string {
    const { offered } = this.#ports;
    return this.#negotiator.offer({ ...change, local: offered && this.#addressOf(offered) });
  }

  /** The answer in a provisional response. What it lets in is shown to the tap, and is never heard. */
  early(answer: string): void {
    const agreement = this.#agreement ? undefined : this.#negotiator.preview(answer);
    if (!agreement || this.#closed) return;
    this.#show({ ...agreement, sending: false });
    this.#path.follow(agreement, this.signallingHost, false);
  }

  accept(answer: string): Agreed | undefined {
    const agreement = this.#negotiator.accept(answer);
    if (!agreement) return undefined;
    this.#ports.commit();
    this.#follow(agreement);
    return this.agreed;
  }

  /** Undefined, with nothing changed, if the offer cannot be used. */
  answer(offer: string): string | undefined {
    const answer = this.#negotiator.answer(offer);
    if (answer) this.#follow(answer.agreement);
    return answer?.sdp;
  }

  /** Takes back an offer that was refused, and the port that it named. */
  rollback(): void {
    this.#negotiator.rollback();
    this.#ports.rollback();
  }

  /** Binds the ports for the next offer to name. */
  async movePort(): Promise<void> {
    const pair = await bindPair(this.#options.network, this.#options.host);
    if (this.#closed) return closePair(pair);
    this.#ports.offer(pair);
    this.#path.listenAt(pair);
  }

  newSsrc(): void {
    this.#outgoing.sender.restart();
  }

  jumpTimestamp(): void {
    this.#outgoing.sender.jump(TIMESTAMP_JUMP_MS);
  }

  pressKey(key: string, lengthMs: number, quirk?: KeyQuirk): void {
    this.#outgoing.pressKey(key, lengthMs, quirk);
  }

  /** A key that came by INFO. It is reported unless it also came in the media. */
  takeKey(key: string): void {
    for (const input of this.#incoming.key(key, "info")) this.#inputs.post(input);
  }

  pack(frame: Int16Array, index: number): () => void {
    const due = this.#agreement?.sending && !this.#closed ? this.#outgoing.pack(frame, index) : [];
    return () => {
      for (const { packet, afterMs } of due) {
        // After a stall, frames come in a rush, and must not overtake a packet that is waiting for its moment.
        this.#sendPaced();
        if (afterMs === 0) this.#send(packet);
        else if (!this.#closed)
          this.#paced = { packet, cancel: after(this.#options.clock, afterMs, () => this.#sendPaced()) };
      }
    };
  }

  /** Repeatable. */
  close(): Promise<void> {
    if (this.#closed) return this.#closed;
    this.#rtcp.close();
    this.#path.close();
    this.#paced?.cancel();
    this.#inputs.close();
    this.#encoders.free();
    this.#incoming.close();
    this.#closed = this.#ports.close();
    return this.#closed;
  }

  #addressOf({ rtp }: PortPair): Endpoint {
    return { host: this.#options.publicHost ?? rtp.local.host, port: rtp.local.port };
  }

  #follow(agreement: Agreement): void {
    if (this.#closed) return;
    const { settings } = this.#options;
    const isFirst = !this.#agreement;
    this.#agreement = agreement;
    this.#sampleRate ??= codecRate(agreement.audio.name);
    this.#outgoing.follow(agreement, this.#sampleRate, settings ? codecsOf(settings) : []);
    this.#show({ ...agreement, packetMs: this.#outgoing.packetMs });
    this.#path.follow(agreement, this.signallingHost, isFirst);
    this.#rtcp.start();
  }

  #show({ audio, packetMs, srtp, sending, receiving }: Agreement): void {
    const types = [...this.#negotiator.inbound.values()];
    const encryption = srtp ? "sdes" : "none";
    this.#options.tap?.media({ codec: audio.name, types, packetMs, encryption, sending, receiving });
  }

  #sendPaced(): void {
    const paced = this.#paced;
    this.#paced = undefined;
    paced?.cancel();
    if (paced) this.#send(paced.packet);
  }

  #send(packet: RtpPacket): void {
    if (!this.#agreement?.sending || this.#closed) return;
    this.#path.sendRtp(packet);
    this.#rtcp.sent(packet, this.#audioClockRate(packet));
  }

  #receive(packet: RtpPacket): void {
    this.#rtcp.received(packet, this.#audioClockRate(packet));
    if (!this.#agreement || this.#closed) return;
    const meaning = this.#negotiator.inbound.get(packet.payloadType);
    const inputs = this.#incoming.inputsOf(packet, meaning, this.#agreement.audio.name, this.sampleRate);
    for (const input of inputs) this.#inputs.post(input);
  }

  #audioClockRate({ payloadType }: RtpPacket): number | undefined {
    const meaning = this.#negotiator.inbound.get(payloadType);
    return meaning && isAudio(meaning) ? meaning.clockRate : undefined;
  }
}
