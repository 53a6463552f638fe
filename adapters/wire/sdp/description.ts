import { isIPv6, SocketAddress } from "node:net";
import type { Direction } from "../../../rig/model/telephony.ts";

const DIRECTIONS: Direction[] = ["sendrecv", "sendonly", "recvonly", "inactive"];
/** More than any phone offers. */
const MAX_CRYPTOS = 32;

export interface Format {
  /** The payload type, in an RTP section. */
  id: string;
  /** Such as "PCMU/8000". Absent where there is no `rtpmap`. */
  encoding?: string;
  parameters?: string;
}

/** One `m=` section, with what it inherits from the session filled in. */
export interface MediaSection {
  kind: string;
  host: string;
  /** 0 declines the section. */
  port: number;
  profile: string;
  formats: Format[];
  direction: Direction;
  packetMs?: number;
  maxPacketMs?: number;
  rtcp?: { port: number; host?: string };
  rtcpMux?: boolean;
  /** The value of each `a=crypto`. */
  cryptos?: string[];
}

export interface Origin {
  host: string;
  sessionId: number;
  version: number;
}

interface Draft extends Omit<MediaSection, "formats"> {
  formats: Map<string, Format>;
}

/** The media of a session description (RFC 8866), or undefined if it is not one. Unknown lines are passed over. */
export function parseSdp(text: string): MediaSection[] | undefined {
  const [version, ...lines] = text.trim().split("\n");
  if (version?.trim() !== "v=0") return undefined;
  const session: Draft = { kind: "", host: "", port: 0, profile: "", formats: new Map(), direction: "sendrecv" };
  const drafts: Draft[] = [];
  for (const line of lines) {
    const words = line.slice(2).trim().split(/\s+/);
    const current = drafts.at(-1) ?? session;
    if (line.startsWith("c=")) current.host = canonicalHost(words[2]?.split("/")[0] ?? "");
    if (line.startsWith("a=")) readAttribute(words, current);
    if (line.startsWith("m=")) drafts.push({ ...session, ...readMediaLine(words) });
  }
  const valid = ({ port, host, formats }: Draft) => port <= 0xffff && formats.size > 0 && (port === 0 || host !== "");
  return drafts.every(valid) ? drafts.map((draft) => ({ ...draft, formats: [...draft.formats.values()] })) : undefined;
}

function readMediaLine([kind = "", ports = "", profile = "", ...ids]: string[]): Omit<Draft, "host" | "direction"> {
  const port = Number(/^\d+/.exec(ports)?.[0]);
  return { kind, port, profile, formats: new Map(ids.map((id) => [id, { id }])) };
}

function readAttribute([first = "", ...rest]: string[], section: Draft): void {
  const [name, value = ""] = first.split(":");
  const format = section.formats.get(value);
  section.direction = DIRECTIONS.find((direction) => direction === name) ?? section.direction;
  const amount = Number(value) > 0 ? Number(value) : undefined;
  if (name === "ptime") section.packetMs = amount;
  if (name === "maxptime") section.maxPacketMs = amount;
  if (name === "rtcp-mux") section.rtcpMux = true;
  if (name === "rtcp" && amount && Number.isInteger(amount) && amount <= 0xffff) {
    section.rtcp = { port: amount, host: canonicalHost(rest[2] ?? "") || undefined };
  }
  if (name === "crypto")
    section.cryptos = [...(section.cryptos ?? []), [value, ...rest].join(" ")].slice(0, MAX_CRYPTOS);
  if (name === "rtpmap" && format) format.encoding = rest[0];
  if (name === "fmtp" && format) format.parameters = rest.join(" ");
}

/** Spelt as a socket would report it, so that addresses can be compared. "" if it is no host. */
function canonicalHost(host: string): string {
  if (!/^[\w.:-]{1,253}$/.test(host)) return "";
  return isIPv6(host) ? new SocketAddress({ address: host, family: "ipv6" }).address : host;
}

export function writeSdp(origin: Origin, sections: Omit<MediaSection, "host">[]): string {
  const address = `IN ${isIPv6(origin.host) ? "IP6" : "IP4"} ${origin.host}`;
  const session = ["v=0", `o=- ${origin.sessionId} ${origin.version} ${address}`, "s=-", `c=${address}`, "t=0 0"];
  return `${[...session, ...sections.flatMap(sectionLines)].join("\r\n")}\r\n`;
}

function sectionLines(section: Omit<MediaSection, "host">): string[] {
  const { kind, port, profile, formats, direction, packetMs, rtcpMux, cryptos = [] } = section;
  return [
    `m=${kind} ${port} ${profile} ${formats.map(({ id }) => id).join(" ")}`,
    ...formats.flatMap(({ id, encoding, parameters }) => [
      ...(encoding ? [`a=rtpmap:${id} ${encoding}`] : []),
      ...(parameters ? [`a=fmtp:${id} ${parameters}`] : []),
    ]),
    ...cryptos.map((crypto) => `a=crypto:${crypto}`),
    ...(rtcpMux ? ["a=rtcp-mux"] : []),
    ...(packetMs ? [`a=ptime:${packetMs}`] : []),
    `a=${direction}`,
  ];
}
