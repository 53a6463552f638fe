// Plays a call into a recorder, packet by packet, with no socket.
import { RtcpReporter } from "../rtcp/reporter.ts";
import { writeRtp } from "../rtp/packet.ts";
import { evidenceOf } from "./evidence.ts";
import { Recorder } from "./recorder.ts";

export const NO_SECRETS = { conceal: (text) => text, headers: [] };
export const TYPES = [
  { type: 0, name: "PCMU", clockRate: 8000 },
  { type: 13, name: "CN", clockRate: 8000 },
  { type: 101, name: "telephone-event", clockRate: 8000 },
];
const PORTS = { sip: [5062, 5060], rtp: [4000, 6000], rtcp: [4001, 6001] };

export function sipText(startLine, { cseq = "1 INVITE", headers = [], body = "" } = {}) {
  return [
    startLine,
    `Via: SIP/2.0/UDP 10.0.0.1:5062;branch=z9hG4bK${cseq.replace(" ", "")}`,
    "From: <sip:+15550100@10.0.0.1>;tag=a",
    `To: <sip:agent@10.0.0.2>${startLine.startsWith("INVITE") ? "" : ";tag=b"}`,
    "Call-ID: call-1",
    `CSeq: ${cseq}`,
    ...headers,
    ...(body ? ["Content-Type: application/sdp"] : []),
    `Content-Length: ${Buffer.byteLength(body)}`,
    "",
    body,
  ].join("\r\n");
}

export function sdpText(host, port, { profile = "RTP/AVP", lines = [] } = {}) {
  const address = `IN ${host.includes(":") ? "IP6" : "IP4"} ${host}`;
  const media = [`m=audio ${port} ${profile} 0 101`, "a=rtpmap:101 telephone-event/8000"];
  return ["v=0", `o=- 1 1 ${address}`, "s=-", `c=${address}`, "t=0 0", ...media, ...lines, ""].join("\r\n");
}

export class ScriptedCall {
  nowMs = 1000;
  #timers = [];
  #clock = {
    nowMs: () => this.nowMs,
    at: (atMs, action) => {
      this.#timers.push({ atMs, action });
      return () => {};
    },
  };
  #answeredMs;
  #frame = 0;
  #sequences = { sent: 65_400, received: 100 };

  /** `oneWayMs` is the route's delay. With `rtcp: false` the far end sends none. */
  constructor({ oneWayMs = 15, rtcp = true, room, hosts = ["10.0.0.1", "10.0.0.2"], ports = {} } = {}) {
    Object.assign(this, { oneWayMs, hosts, ports: { ...PORTS, ...ports }, tap: new Recorder(this.#clock, room) });
    const reporter = (ssrc, send) => new RtcpReporter({ clock: this.#clock, ssrc, random: () => 0.5, send });
    this.ours = reporter(1, (bytes) => {
      this.show("rtcp", "sent", bytes);
      this.#later(oneWayMs, () => this.theirs.receivedRtcp(bytes));
    });
    this.theirs = reporter(2, (bytes) => rtcp && this.#later(oneWayMs, () => this.show("rtcp", "received", bytes)));
  }

  show(kind, direction, bytes) {
    const [local, remote] = this.hosts.map((host, side) => ({ host, port: this.ports[kind][side] }));
    this.tap.packet({ kind, direction, local, remote, bytes: Buffer.from(bytes) });
    return this;
  }

  sip(direction, startLine, parts) {
    return this.show("sip", direction, sipText(startLine, parts));
  }

  wait(ms) {
    const untilMs = this.nowMs + ms;
    for (;;) {
      const [next] = this.#timers.sort((a, b) => a.atMs - b.atMs);
      if (!next || next.atMs > untilMs) break;
      this.nowMs = this.#timers.shift().atMs;
      next.action();
    }
    this.nowMs = untilMs;
    return this;
  }

  agree(changes = {}) {
    const media = { codec: "PCMU", types: TYPES, packetMs: 20, encryption: "none", sending: true, receiving: true };
    this.tap.media({ ...media, ...changes });
    return this;
  }

  answer(media = {}) {
    this.#answeredMs = this.nowMs;
    this.ours.start();
    this.theirs.start();
    return this.agree(media);
  }

  /** It rings after 300 ms, and is answered after 1 s. */
  dial({ media, offer = sdpText(this.hosts[0], 4000), answer = sdpText(this.hosts[1], 6000) } = {}) {
    this.sip("sent", "INVITE sip:agent@10.0.0.2 SIP/2.0", { body: offer }).wait(300);
    this.sip("received", "SIP/2.0 180 Ringing").wait(700);
    this.sip("received", "SIP/2.0 200 OK", { body: answer }).answer(media);
    return this.sip("sent", "ACK sip:agent@10.0.0.2 SIP/2.0", { cseq: "1 ACK" });
  }

  /**
   * `sent` and `received` give the fate of each frame of this stretch: `quiet` has no packet, `dropped` is numbered and
   * never sent, `lost` is lost on the route, and an object changes the packet or makes it `lateMs` late.
   */
  talk(ms, fates = {}) {
    for (let n = 0; n < ms / 20; n++, this.#frame++) {
      for (const way of ["sent", "received"]) this.#send(way, fates[way]?.(n) || {});
      this.wait(20);
    }
    return this;
  }

  #send(way, fate) {
    if (fate === "quiet") return;
    const sequence = this.#sequences[way]++ & 0xffff;
    if (fate === "dropped") return;
    const usual = {
      ssrc: way === "sent" ? 1 : 2,
      payloadType: 0,
      marker: false,
      payload: new Uint8Array(160).fill(0xff),
    };
    const packet = { ...usual, sequence, timestamp: this.#frame * 160, ...(fate === "lost" ? {} : fate) };
    const [from, to] = way === "sent" ? [this.ours, this.theirs] : [this.theirs, this.ours];
    const clockRate = packet.payloadType === 0 ? 8000 : undefined;
    from.sent(packet, clockRate);
    if (way === "sent") this.show("rtp", way, writeRtp(packet));
    if (fate === "lost") return;
    this.#later(this.oneWayMs + (fate.lateMs ?? 0), () => {
      to.received(packet, clockRate);
      if (way === "received") this.show("rtp", way, writeRtp(packet));
    });
  }

  #later(ms, action) {
    this.#clock.at(this.nowMs + ms, action);
  }

  hangUp() {
    this.sip("sent", "BYE sip:agent@10.0.0.2 SIP/2.0", { cseq: "2 BYE" });
    return this.sip("received", "SIP/2.0 200 OK", { cseq: "2 BYE" });
  }

  evidence(secrets = NO_SECRETS) {
    const call = this.#answeredMs === undefined ? undefined : { startMs: this.#answeredMs, endMs: this.nowMs };
    return evidenceOf(this.tap.finish(call), secrets);
  }
}
