import { isIP } from "node:net";

export const MAX_SDP_CHARS = 64 * 1024;
/** Each is paired with every local candidate. */
export const MAX_CANDIDATES = 64;

const REQUIRED: [RegExp, string][] = [
  [/^v=0/, "it is not SDP"],
  [/^m=audio [1-9]/m, "it has no audio"],
  [/^a=rtpmap:\d+ opus\/48000/im, "it has no Opus"],
  [/^a=ice-pwd:/m, "it has no ICE credentials"],
  [/^a=fingerprint:/m, "it has no DTLS fingerprint"],
];

export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host) || (isIP(host) === 4 && host.startsWith("127."));
}

const isCandidate = (line: string) => line.startsWith("a=candidate:");
const hostOf = (candidate: string) => candidate.split(" ")[4] ?? "";

/** The distinct addresses of a description's candidates. */
export function candidateHosts(sdp: string): string[] {
  return [...new Set(sdp.split(/\r?\n/).filter(isCandidate).map(hostOf))];
}

/** The far end's description as werift should see it. Throws if it cannot make a call, or is past a limit. */
export function usableDescription(sdp: string): string {
  if (sdp.length > MAX_SDP_CHARS) throw new Error(`it is longer than ${MAX_SDP_CHARS / 1024} KiB`);
  for (const [pattern, lack] of REQUIRED) if (!pattern.test(sdp)) throw new Error(lack);
  const lines = sdp
    .split(/\r?\n/)
    // A name would be looked up, over multicast. Its owner is found anyway, by the checks that it sends.
    .filter((line) => (isCandidate(line) ? isIP(hostOf(line)) !== 0 : line !== "" && line !== "a=end-of-candidates"));
  if (new Set(lines.filter(isCandidate)).size > MAX_CANDIDATES) {
    throw new Error(`it has more than ${MAX_CANDIDATES} candidates`);
  }
  // werift cannot read a declined data channel, and does without one that is not mentioned.
  const declined = (section: string) => section.startsWith("m=application 0 ") && !section.includes("a=bundle-only");
  return `${lines.join("\r\n")}\r\n`
    .split(/^(?=m=)/m)
    .filter((section) => !declined(section))
    .join("");
}
