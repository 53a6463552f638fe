import { after } from "../../../rig/ports/clock.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { writeRtp } from "../../wire/rtp/packet.ts";
import { hostPort, sameEndpoint } from "../../wire/sip/network.ts";
import { dialOver } from "./dial.ts";

export const RIG = "192.0.2.1";
export const AGENT = { host: "192.0.2.9", port: 5060 };
export const AGENT_RTP = { ...AGENT, port: 4000 };
const DELAY_MS = 5;

/** UDP in memory and in virtual time. `copies` says how many of a datagram arrive. */
export class MemoryNetwork {
  clock = new VirtualClock();
  sockets = new Map();
  copies = (_bytes) => 1;
  #nextPort = 20_000;

  resolve = async (host) => (host === "agent.test" ? AGENT.host : host);
  addressFacing = async () => RIG;
  bind = async (host, port = (this.#nextPort += 2)) => {
    if (this.sockets.has(hostPort({ host, port }))) throw Object.assign(new Error("taken"), { code: "EADDRINUSE" });
    return this.open({ host, port });
  };

  open(local) {
    const socket = {
      local,
      listen: (listener) => (socket.listener = listener),
      close: async () => void this.sockets.delete(hostPort(local)),
      watch(peer, onRefused) {
        socket.watched = { peer, onRefused };
        return () => (socket.watched = undefined);
      },
      send: (bytes, to) => {
        if (!this.sockets.has(hostPort(local))) return;
        if (!sameEndpoint(to, socket.watched?.peer)) socket.watched = undefined;
        const copies = this.copies(bytes);
        for (let copy = 1; copy <= copies; copy++)
          after(this.clock, copy * DELAY_MS, () => this.#arrive(bytes, socket, to));
      },
    };
    this.sockets.set(hostPort(local), socket);
    return socket;
  }

  #arrive(bytes, sender, to) {
    const receiver = this.sockets.get(hostPort(to));
    if (!receiver) sender.watched?.onRefused();
    else if (!receiver.watched || sameEndpoint(sender.local, receiver.watched.peer))
      receiver.listener?.(bytes, sender.local);
  }

  /** A socket that keeps what it receives. */
  tap(local) {
    const socket = this.open(local);
    const received = [];
    socket.listen((bytes, from) => received.push({ bytes, text: String(bytes), from, atMs: this.clock.nowMs() }));
    const all = (start) => received.filter(({ text }) => text.startsWith(start));
    return { ...socket, received, all, last: (start) => all(start).at(-1)?.text };
  }

  /** `outcome` is the wire, or the error. */
  dial({ settings, ...target } = {}) {
    const interrupt = new AbortController();
    const call = { inputs: [], abort: () => interrupt.abort() };
    const whole = {
      rung: "sip",
      callId: "c-1",
      from: "+15550100",
      settings: { uri: "sip:orders@agent.test", ...settings },
    };
    call.outcome = dialOver(this, { ...whole, ...target }, { clock: this.clock, signal: interrupt.signal }).then(
      (wire) => {
        wire.listen((input) => call.inputs.push(input));
        return (call.wire = wire);
      },
      (error) => error,
    );
    call.of = (type) => call.inputs.filter((input) => input.type === type);
    return call;
  }
}

export function sdp(media = "4000 RTP/AVP 0 101", ...lines) {
  const session = ["v=0", `o=- 1 1 IN IP4 ${AGENT.host}`, "s=-", `c=IN IP4 ${AGENT.host}`, "t=0 0"];
  return [...session, `m=audio ${media}`, "a=rtpmap:101 telephone-event/8000", ...lines, ""].join("\r\n");
}

export function field(text, name) {
  return new RegExp(`^${name}: (.*)`, "m").exec(text)?.[1];
}

export function sip(lines, body = "") {
  return Buffer.from([...lines, `Content-Length: ${body.length}`, "", body].join("\r\n"));
}

export function rtp(sequence, { payloadType = 0, ssrc = 7, payload = Buffer.alloc(160, 0x80) } = {}) {
  return writeRtp({ payloadType, ssrc, sequence, timestamp: 160 * sequence, marker: false, payload });
}

/** Dials a far end that is played by hand, in plain text, and stops once it has the INVITE. */
export async function dialByHand(target) {
  const network = new MemoryNetwork();
  const [far, media] = [network.tap(AGENT), network.tap(AGENT_RTP)];
  const call = network.dial(target);
  const wait = (ms = 4 * DELAY_MS) => network.clock.advance(ms);
  await wait();
  const [{ text: invite, from: rig }] = far.received;
  const rigRtp = { host: RIG, port: Number(/m=audio (\d+)/.exec(invite)[1]) };
  const reply = (request, status, { headers = [], body, tag = "far" } = {}) => {
    const copied = ["Via", "From", "Call-ID", "CSeq"].map((name) => `${name}: ${field(request, name)}`);
    far.send(sip([`SIP/2.0 ${status}`, ...copied, `To: ${field(invite, "To")};tag=${tag}`, ...headers], body), rig);
    return wait();
  };
  const request = (method, sequence, { headers = [], body, tag = "far", via = far } = {}) => {
    const lines = [
      `${method} sip:sidetone@${hostPort(rig)} SIP/2.0`,
      `Via: SIP/2.0/UDP ${hostPort(via.local)};branch=z9hG4bK${method}${sequence}${tag}`,
      `From: ${field(invite, "To")};tag=${tag}`,
      `To: ${field(invite, "From")}`,
      `Call-ID: ${field(invite, "Call-ID")}`,
      `CSeq: ${sequence} ${method}`,
    ];
    via.send(sip([...lines, ...headers], body), rig);
    return wait();
  };
  return { network, far, media, call, invite, rig, rigRtp, wait, reply, request };
}

export async function answerByHand({ body = sdp(), headers } = {}) {
  const scene = await dialByHand();
  await scene.reply(scene.invite, "200 OK", { body, headers });
  return scene;
}
