// Wireshark finds a call's audio through its SDP, and will not play what that calls encrypted.
import type { TapEndpoint } from "../../../rig/ports/tap.ts";
import { type Header, type SipMessage, writeMessage } from "../sip/message.ts";
import type { Agreed, Capture, Packet } from "./recorder.ts";
import { rewriteSip } from "./sip-text.ts";

type Route = Pick<Packet, "local" | "remote">;

const SIP_PORT = 5060;

/** The packets as those of a plain SIP call. With ICE, all media is put on the pair of addresses that it first used. */
export function asPlainCall(packets: Packet[], capture: Capture): Packet[] {
  const { agreements } = capture;
  const signalled = packets.some(({ kind }) => kind === "sip");
  const usesIce = !signalled || agreements.some(({ encryption }) => encryption === "dtls");
  const first = usesIce ? packets.find(({ kind }) => kind !== "sip") : undefined;
  const route = first && { local: first.local, remote: first.remote };
  const plain = packets.map((packet) =>
    packet.kind === "sip"
      ? { ...packet, bytes: withPlainSdp(packet.bytes, route?.[packet.direction === "sent" ? "local" : "remote"]) }
      : route
        ? { ...packet, ...route }
        : packet,
  );
  if (signalled || !route) return plain;
  const { opening, closing } = madeUpSignalling(route, capture, Math.max(capture.call.endMs, plain.at(-1)?.atMs ?? 0));
  const answeredMs = Math.min(capture.call.startMs, plain[0]?.atMs ?? 0);
  return [...opening(answeredMs), ...plain, ...closing];
}

function withPlainSdp(bytes: Uint8Array, media: TapEndpoint | undefined): Uint8Array {
  return rewriteSip(bytes, {
    bodyLine(line) {
      if (/^a=(?:crypto|fingerprint):/i.test(line) || (media && line.startsWith("a=rtcp:"))) return undefined;
      if (media && line.startsWith("c=")) return `c=${addressIn(media)}`;
      const plain = line.replace(/^(m=audio \S+) \S*SAVPF?/i, "$1 RTP/AVP");
      return media ? plain.replace(/^m=audio [1-9]\d*/, `m=audio ${media.port}`) : plain;
    },
  });
}

function addressIn({ host }: TapEndpoint): string {
  return `IN ${host.includes(":") ? "IP6" : "IP4"} ${host}`;
}

/** For a leg that had no SIP. Each message says that it is made up. */
function madeUpSignalling(route: Route, { startedAtMs, agreements, wallOffsetMs }: Capture, endMs: number) {
  const ends = { local: { ...route.local, port: SIP_PORT }, remote: { ...route.remote, port: SIP_PORT } };
  const packet = (atMs: number, method: string, direction: Packet["direction"], body = ""): Packet => {
    const answered = direction === "received" || method !== "INVITE";
    const headers: Header[] = [
      ["Via", `SIP/2.0/UDP sidetone.invalid;branch=z9hG4bK${method}`],
      ["From", "<sip:caller@sidetone.invalid>;tag=caller"],
      ["To", `<sip:agent@sidetone.invalid>${answered ? ";tag=agent" : ""}`],
      ["Call-ID", `${Math.round(startedAtMs + wallOffsetMs)}@sidetone.invalid`],
      ["CSeq", `${method === "BYE" ? 2 : 1} ${method}`],
      ["Subject", "Made up by Sidetone: this call had no SIP"],
      ...(body ? [["Content-Type", "application/sdp"] as const] : []),
    ];
    const start = direction === "sent" ? { method, uri: "sip:agent@sidetone.invalid" } : { status: 200, reason: "OK" };
    return { kind: "sip", direction, ...ends, atMs, bytes: writeMessage({ ...start, headers, body } as SipMessage) };
  };
  return {
    opening: (answeredMs: number) => [
      packet(startedAtMs, "INVITE", "sent", sdpOf(route.local, agreements)),
      packet(answeredMs, "INVITE", "received", sdpOf(route.remote, agreements)),
      packet(answeredMs, "ACK", "sent"),
    ],
    closing: [packet(endMs, "BYE", "sent"), packet(endMs, "BYE", "received")],
  };
}

function sdpOf(end: TapEndpoint, agreements: Agreed[]): string {
  const types = [...new Map(agreements.flatMap(({ types }) => types.map((type) => [type.type, type]))).values()];
  return [
    "v=0",
    `o=- 0 0 ${addressIn(end)}`,
    "s=-",
    `c=${addressIn(end)}`,
    "t=0 0",
    `m=audio ${end.port} RTP/AVP ${types.map(({ type }) => type).join(" ")}`,
    ...types.map(({ type, name, clockRate }) => `a=rtpmap:${type} ${name}/${clockRate}${name === "opus" ? "/2" : ""}`),
    "a=rtcp-mux",
    "",
  ].join("\r\n");
}
