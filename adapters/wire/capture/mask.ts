import { isIP } from "node:net";
import { MASK } from "../../../rig/inputs/agent/address.ts";
import { RTCP_TYPES, splitRtcp } from "../rtcp/packet.ts";
import type { Packet } from "./recorder.ts";
import { rewriteSip } from "./sip-text.ts";

export interface Secrets {
  /** Changes any text that holds a secret of the agent file's. */
  conceal(text: string): string;
  /** The names of the user's own headers. */
  headers: string[];
}

const MASKED_HOST = "masked.invalid";
/** These hold only numbers and the protocol's own words, which a short secret could match by chance. */
const PLAIN_HEADER =
  /^(?:cseq|content-(?:length|type)|[lckx]|max-forwards|(?:session-|min-)?expires|min-se|rseq|rack|allow|supported|require|accept)$/i;
const PLAIN_SDP = /^(?:[vmtb]=|a=(?:rtpmap|fmtp|(?:max)?ptime|crypto|rtcp-mux|(?:send|recv)only|sendrecv|inactive)\b)/;
const CREDENTIALS_HEADER = /^(?:(?:proxy-)?authorization|authentication-info)$/i;
const SDP_SECRET = /(inline:)[^|\s;]+|^(a=ice-pwd:|a=key-mgmt:\S+ |k=\w+:).+/gi;
/** Parts that must keep their form: a URI, the sender in a Via, an address in SDP or in a parameter, and a port. */
const ADDRESS =
  /(sips?:[^\s<>,"]+|(?<=SIP\/2\.0\/\w{2,4} )[^\s;,]+|(?<=IN IP[46] |received=)[^\s;,]+|(?<=rport=|^a=rtcp:)\d+)/i;

/** Takes secrets out of packets, and leaves each well-formed. An IP address that is one gets a stand-in. */
export class Masker {
  readonly #secrets: Secrets;
  readonly #headers: Set<string>;
  readonly #hosts = new Map<string, string>();
  #standIns = 0;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
    this.#headers = new Set(secrets.headers.map((name) => name.toLowerCase()));
  }

  packet(packet: Packet): Packet {
    const { kind, direction, local, remote, atMs, bytes } = packet;
    return {
      kind,
      direction,
      atMs,
      local: { host: this.#host(local.host), port: local.port },
      remote: { host: this.#host(remote.host), port: remote.port },
      bytes: kind === "sip" ? this.#sip(bytes) : kind === "rtcp" ? this.#rtcp(bytes) : bytes,
    };
  }

  #sip(bytes: Uint8Array): Uint8Array {
    return rewriteSip(bytes, {
      startLine: (line) => line.replace(/^(SIP\/2\.0 \d{3} |\S+ )(.*)/is, (_, lead, rest) => lead + this.#text(rest)),
      header: (name, value) => this.#header(name, value),
      bodyLine: (line) => {
        const keyless = line.replace(SDP_SECRET, `$1$2${MASK}`);
        return PLAIN_SDP.test(line) ? keyless : this.#text(keyless);
      },
    });
  }

  #header(name: string, value: string): string {
    if (this.#headers.has(name.toLowerCase())) return MASK;
    if (PLAIN_HEADER.test(name)) return value;
    if (!CREDENTIALS_HEADER.test(name)) return this.#text(value);
    const digest = value.replace(/\b(response|rspauth)\s*=\s*(?:"[^"]*"?|[^\s,]*)/gi, `$1="${MASK}"`);
    return digest === value ? MASK : this.#text(digest);
  }

  #text(text: string): string {
    return text
      .split(ADDRESS)
      .map((part, index) => (index % 2 === 0 ? this.#words(part) : this.#address(part)))
      .join("");
  }

  #address(text: string): string {
    if (/^\d+$/.test(text)) return text;
    if (isIP(text)) return this.#host(text);
    const [, scheme = "", user, host = "", port = "", rest = ""] =
      /^(sips?:)?(?:(.*)@)?(\[[^\]]*\]|[^:;?]*)(:\d+)?(.*)$/is.exec(text) ?? [];
    const shownHost = host.startsWith("[") ? `[${this.#host(host.slice(1, -1))}]` : this.#host(host);
    const shownUser = user && this.#words(user.replace(/:.*/s, `:${MASK}`));
    const join = (who: string | undefined, where: string, at = port) =>
      `${scheme}${who === undefined ? "" : `${who}@`}${where}${at}${this.#words(rest)}`;
    // The whole address can be one secret. A port that is one stays, since every packet shows it.
    const whole = join(shownUser, shownHost, this.#isSecret(port) ? "" : port);
    return this.#isSecret(whole) ? join(user && MASK, MASKED_HOST) : join(shownUser, shownHost);
  }

  #host(host: string): string {
    let shown = this.#hosts.get(host);
    if (shown !== undefined) return shown;
    if (!this.#isSecret(host)) shown = host;
    else if (!isIP(host)) shown = MASKED_HOST;
    // Both ranges are set aside for documentation (RFC 5737 and RFC 3849).
    else shown = `${isIP(host) === 4 ? "198.51.100." : "2001:db8::"}${(this.#standIns++ % 254) + 1}`;
    this.#hosts.set(host, shown);
    return shown;
  }

  /** A far end's name for itself is often its SIP address. */
  #rtcp(bytes: Uint8Array): Uint8Array {
    const copy = Uint8Array.from(bytes);
    for (const { type, body } of splitRtcp(copy)) {
      for (let at = 4; type === RTCP_TYPES.name && body[at]; at += 2 + (body[at + 1] ?? 0)) {
        const item = body.subarray(at + 2, at + 2 + (body[at + 1] ?? 0));
        if (this.#isSecret(item.toString())) item.fill("*");
      }
    }
    return copy;
  }

  #isSecret(text: string): boolean {
    return this.#secrets.conceal(text) !== text;
  }

  /** Braces are not allowed in most of SIP, so a variable's name is not shown. */
  #words(text: string): string {
    const concealed = this.#secrets.conceal(text);
    return concealed === text ? text : concealed.replace(/\$\{\w+\}/g, MASK);
  }
}
