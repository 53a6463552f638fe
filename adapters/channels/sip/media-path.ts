import type { Cancel, Clock } from "../../../rig/ports/clock.ts";
import type { Tap, TappedPacket } from "../../../rig/ports/tap.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { parseRtcp } from "../../wire/rtcp/packet.ts";
import { isRtcp, parseRtp, type RtpPacket, writeRtp } from "../../wire/rtp/packet.ts";
import { Srtp } from "../../wire/rtp/srtp.ts";
import { type Agreement, isAddress } from "../../wire/sdp/agreement.ts";
import { type DatagramSocket, type Endpoint, sameEndpoint } from "../../wire/sip/network.ts";
import type { MediaPorts, PortPair } from "./media-ports.ts";
import { SourceLatch } from "./source-latch.ts";

/** Half a second of G.711. */
const MAX_PACKET_BYTES = 4096;
const MAX_OVERTAKING_PACKETS = 50;
/** An agent may close its media port just before it hangs up or moves, so its BYE or INVITE gets time for three tries. */
const CLOSED_PORT_MS = 2000;

interface PathOptions {
  ports: MediaPorts;
  clock: Clock;
  tap: Tap | undefined;
  onRtp(packet: RtpPacket): void;
  onRtcp(bytes: Uint8Array): void;
  /** The far end's port has closed, and stayed closed. */
  onLost(): void;
}

interface Datagram {
  bytes: Uint8Array;
  socket: DatagramSocket;
  source: Endpoint;
}

interface Arrival extends Datagram {
  packet: RtpPacket;
}

/** Between a call's sockets and its plain packets: where they go, whose are let in, and their encryption. */
export class MediaPath {
  readonly #options: PathOptions;
  #route: { agreement: Agreement; latch: SourceLatch<Arrival> } | undefined;
  #srtp: { ours: Srtp; theirs: Srtp } | undefined;
  /** The first packets can overtake the answer, since they come by another socket. */
  #overtaking: (Datagram & { atMs: number })[] = [];
  #heard: { ssrc: number; host: string } | undefined;
  #rtcpSource: Endpoint | undefined;
  #stopWatching: Cancel | undefined;
  #refusedSinceMs: number | undefined;
  #closed = false;

  constructor(options: PathOptions) {
    this.#options = options;
    this.listenAt(options.ports.current);
  }

  listenAt(pair: PortPair): void {
    for (const socket of [pair.rtp, pair.rtcp]) {
      socket.listen((bytes, source) => {
        if (this.#closed || bytes.length > MAX_PACKET_BYTES || !this.#options.ports.hears(pair)) return;
        if (socket === pair.rtcp && !isRtcp(bytes)) return;
        this.#receive({ bytes, socket, source });
      });
    }
  }

  /** `afresh` forgets whoever was heard until now, as when another machine played the ringing. */
  follow(agreement: Agreement, signallingHost: string, afresh: boolean): void {
    this.#unwatch();
    const latch = (afresh ? undefined : this.#route?.latch) ?? new SourceLatch<Arrival>(signallingHost);
    latch.announce(agreement.remote);
    this.#route = { agreement, latch };
    const { srtp } = agreement;
    this.#srtp = srtp && {
      ours: this.#srtp?.ours.withKey(srtp.ours) ?? new Srtp(srtp.ours),
      theirs: this.#srtp?.theirs.withKey(srtp.theirs) ?? new Srtp(srtp.theirs),
    };
    const sinceMs = this.#options.clock.nowMs() - FRAME_MS;
    for (const datagram of this.#overtaking.splice(0)) if (datagram.atMs >= sinceMs) this.#receive(datagram);
  }

  sendRtp(packet: RtpPacket): void {
    if (!this.#route || this.#closed) return;
    const { agreement, latch } = this.#route;
    const socket = this.#options.ports.current.rtp;
    const to = latch.beyondNat ?? agreement.remote;
    const bytes = writeRtp(packet);
    socket.send(this.#srtp?.ours.sealRtp(bytes) ?? bytes, to);
    this.#show("rtp", "sent", { bytes, socket, source: to });
  }

  sendRtcp(bytes: Buffer): void {
    if (!this.#route || this.#closed) return;
    const { agreement, latch } = this.#route;
    const { rtp, rtcp } = this.#options.ports.current;
    const socket = agreement.rtcpMux ? rtp : rtcp;
    const to = latch.beyondNat ? (agreement.rtcpMux ? latch.beyondNat : this.#rtcpSource) : agreement.remoteRtcp;
    if (!to || !isAddress(to.host)) return;
    socket.send(this.#srtp?.ours.sealRtcp(bytes) ?? bytes, to);
    this.#show("rtcp", "sent", { bytes, socket, source: to });
  }

  close(): void {
    this.#unwatch();
    this.#closed = true;
  }

  #receive(datagram: Datagram): void {
    if (!this.#route) {
      this.#overtaking.push({ ...datagram, atMs: this.#options.clock.nowMs() });
      this.#overtaking.splice(0, this.#overtaking.length - MAX_OVERTAKING_PACKETS);
    } else if (isRtcp(datagram.bytes)) this.#receiveRtcp(datagram, this.#route.agreement);
    else this.#receiveRtp(datagram, this.#route.agreement, this.#route.latch);
  }

  #receiveRtp(datagram: Datagram, agreement: Agreement, latch: SourceLatch<Arrival>): void {
    const { socket, source } = datagram;
    const bytes = this.#srtp ? this.#srtp.theirs.openRtp(Buffer.from(datagram.bytes)) : datagram.bytes;
    const packet = bytes && parseRtp(bytes);
    if (!packet) return;
    if (agreement.sending && sameEndpoint(source, agreement.remote)) {
      this.#refusedSinceMs = undefined;
      this.#stopWatching ??= this.#watch(source);
    }
    for (const admitted of latch.admit({ packet, bytes, socket, source }, source, this.#srtp !== undefined)) {
      this.#heard = { ssrc: admitted.packet.ssrc, host: source.host };
      this.#show("rtp", "received", admitted);
      this.#options.onRtp(admitted.packet);
    }
  }

  /** From where the SDP said, or from the host and source whose audio is being heard. */
  #receiveRtcp(datagram: Datagram, { remoteRtcp }: Agreement): void {
    const { source } = datagram;
    const sealed = Buffer.from(datagram.bytes);
    const bytes = this.#srtp ? this.#srtp.theirs.openRtcp(sealed) : sealed;
    if (!bytes || bytes.length < 8 || parseRtcp(bytes).length === 0) return;
    const isHeard = source.host === this.#heard?.host && bytes.readUInt32BE(4) === this.#heard.ssrc;
    if (!isHeard && !sameEndpoint(source, remoteRtcp)) return;
    this.#rtcpSource = source;
    this.#show("rtcp", "received", { ...datagram, bytes });
    this.#options.onRtcp(bytes);
  }

  #show(kind: TappedPacket["kind"], direction: TappedPacket["direction"], { bytes, socket, source }: Datagram): void {
    this.#options.tap?.packet({ kind, direction, local: socket.local, remote: source, bytes });
  }

  /** UDP has no connection to break: an agent that has died shows only in the ICMP errors from its port. */
  #watch(remote: Endpoint): Cancel {
    const { ports, clock, onLost } = this.#options;
    return ports.current.rtp.watch(remote, () => {
      this.#refusedSinceMs ??= clock.nowMs();
      if (clock.nowMs() - this.#refusedSinceMs >= CLOSED_PORT_MS) onLost();
    });
  }

  #unwatch(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
  }
}
