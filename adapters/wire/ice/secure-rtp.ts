import { isMedia, isRtcp, type RTCDtlsTransport, RtpHeader } from "werift";
import type { Tap, TappedPacket } from "../../../rig/ports/tap.ts";
import { parseRtp, type RtpPacket, writeRtp } from "../rtp/packet.ts";
import { authentic } from "./goodbyes.ts";

/**
 * RTP and RTCP over a DTLS transport, with every packet shown to the tap in the clear. Make it before the handshake
 * ends. It takes the place of werift's own receiver, which hides the bytes and sends reports with wrong times.
 */
export class SecureRtp {
  onRtp: (packet: RtpPacket) => void = () => {};
  onRtcp: (bytes: Buffer) => void = () => {};
  readonly #transport: RTCDtlsTransport;
  readonly #tap: Tap | undefined;

  constructor(transport: RTCDtlsTransport, tap?: Tap) {
    this.#transport = transport;
    this.#tap = tap;
    transport.srtpStarted = true;
    transport.onStateChange.subscribe((state) => {
      if (state === "connected" && transport.dtls?.srtp.srtpProfile) transport.updateSrtpSession();
    });
    transport.iceTransport.connection.onData.subscribe((datagram) => this.#receive(datagram));
  }

  get #isKeyed(): boolean {
    return this.#transport.srtp !== undefined;
  }

  sendRtp(packet: RtpPacket): void {
    if (!this.#isKeyed) return;
    const { payloadType, ssrc, sequence, timestamp, marker, payload } = packet;
    if (this.#tap) this.#show("rtp", "sent", writeRtp(packet));
    const header = new RtpHeader({ payloadType, ssrc, sequenceNumber: sequence, timestamp, marker });
    void this.#transport.sendRtp(Buffer.from(payload), header);
  }

  /** It never rejects. */
  async sendRtcp(bytes: Uint8Array): Promise<void> {
    if (!this.#isKeyed) return;
    this.#show("rtcp", "sent", bytes);
    const { srtcp, iceTransport } = this.#transport;
    await iceTransport.connection.send(srtcp.encrypt(Buffer.from(bytes))).catch(() => {});
  }

  #receive(datagram: Buffer): void {
    if (!this.#isKeyed || !isMedia(datagram)) return;
    const kind = isRtcp(datagram) ? "rtcp" : "rtp";
    const bytes = authentic(() => this.#transport[kind === "rtcp" ? "srtcp" : "srtp"].decrypt(datagram));
    if (bytes.length === 0) return;
    this.#show(kind, "received", bytes);
    const packet = kind === "rtp" ? parseRtp(bytes) : undefined;
    if (packet) this.onRtp(packet);
    if (kind === "rtcp") this.onRtcp(bytes);
  }

  /** The addresses are those of the ICE pair in use, so ours is the relay's if there is one. */
  #show(kind: TappedPacket["kind"], direction: TappedPacket["direction"], bytes: Uint8Array): void {
    const pair = this.#transport.iceTransport.connection.nominated;
    if (!this.#tap || !pair) return;
    const [local, remote] = [pair.localCandidate, pair.remoteCandidate];
    this.#tap.packet({
      kind,
      direction,
      local: { host: local.host, port: local.port },
      remote: { host: remote.host, port: remote.port },
      bytes,
    });
  }
}
