import { isIP } from "node:net";

export const MAX_SDP_CHARS = 64 * 1024;
/** Each is paired with every local candidate. */
export const MAX_CANDIDATES = 64;
export const END_OF_CANDIDATES = "a=end-of-candidates";

const REQUIRED: [RegExp, string][] = [
  [/^v=0/, "it is not SDP"],
  [/^m=audio [1-9]/m, "it has no audio"],
  [/^a=ice-pwd:/m, "it has no ICE credentials"],
  [/^a=fingerprint:/m, "it has no DTLS fingerprint"],
];
const CANDIDATE = /^a=candidate:\S{1,64} \d{1,3} \w+ \d{1,10} (\S+) (\d{1,5}) typ \w+(?: .{0,256})?$/;

export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host) || (isIP(host) === 4 && host.startsWith("127."));
}

const linesOf = (sdp: string) => sdp.split(/\r?\n/).filter((line) => line !== "");
const textOf = (lines: string[]) => `${lines.join("\r\n")}\r\n`;
const isCandidate = (line: string) => line.startsWith("a=candidate:");
const hostOf = (candidate: string) => candidate.split(" ")[4] ?? "";

/** The session's lines, and then each `m=` section. */
export const sectionsOf = (sdp: string) => sdp.split(/^(?=m=)/m);
export const candidatesIn = (sdp: string) => linesOf(sdp).filter(isCandidate);
/** The value of the first attribute with this name. */
export const attributeIn = (sdp: string, name: string) => new RegExp(`^a=${name}:(.*)`, "m").exec(sdp)?.[1]?.trim();

/** A name would be looked up, over multicast. Its owner is found anyway, by the checks that it sends. */
export function isUsableCandidate(line: string): boolean {
  const [, host = "", port] = CANDIDATE.exec(line) ?? [];
  return isIP(host) !== 0 && Number(port) > 0 && Number(port) <= 0xffff;
}

/** The distinct addresses of a description's candidates. */
export function candidateHosts(sdp: string): string[] {
  return [...new Set(candidatesIn(sdp).map(hostOf))];
}

/** The description with these lines in place of the candidates of each section. */
export function withCandidates(sdp: string, lines: string[]): string {
  const bare = (section: string) => linesOf(section).filter((line) => !isCandidate(line) && line !== END_OF_CANDIDATES);
  return sectionsOf(sdp)
    .map((section, index) => textOf([...bare(section), ...(index === 0 ? [] : lines)]))
    .join("");
}

/** The far end's description as werift should see it, with no candidates. Throws if it cannot make a call. */
export function usableDescription(sdp: string): string {
  if (sdp.length > MAX_SDP_CHARS) throw new Error(`it is longer than ${MAX_SDP_CHARS / 1024} KiB`);
  for (const [pattern, lack] of REQUIRED) if (!pattern.test(sdp)) throw new Error(lack);
  // werift cannot read a declined data channel, and does without one that is not mentioned.
  const declined = (section: string) => section.startsWith("m=application 0 ") && !section.includes("a=bundle-only");
  return sectionsOf(withCandidates(sdp, []))
    .filter((section) => !declined(section))
    .map(withoutUnreadable)
    .join("");
}

/** werift throws on an `a=rtcp` with no address, and on the `a=fmtp` of a static type. Neither is needed. */
function withoutUnreadable(section: string): string {
  const mapped = new Set(section.match(/(?<=^a=rtpmap:)\d+/gm));
  return section
    .replace(/^a=rtcp:.*\r\n/gm, "")
    .replace(/^a=fmtp:(\d+).*\r\n/gm, (line, type) => (mapped.has(type) ? line : ""));
}
