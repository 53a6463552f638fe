import { isIPv6 } from "node:net";
import { CODECS, type Direction } from "../../../rig/model/telephony.ts";
import { type Agreement, FORMATS } from "../../wire/ice/agreement.ts";
import { attributeIn, candidatesIn } from "../../wire/ice/description.ts";

/** RFC 8445 §5.1.4: the likeliest to work comes first. */
const CANDIDATE_TYPES = ["relay", "srflx", "host"];

/** A browser names one of its candidates in `m=` and `c=`. Some PBXs read werift's 0.0.0.0 there as a hold. */
export function withDefaultAddress(sdp: string): string {
  const candidates = candidatesIn(sdp).map((line) => line.split(" "));
  const [, , , , host, port] =
    CANDIDATE_TYPES.flatMap((type) => candidates.filter((words) => words[7] === type))[0] ?? [];
  if (!host) return sdp;
  return sdp
    .replace(/^m=audio \d+/m, `m=audio ${port}`)
    .replace(/^c=.*/gm, `c=IN ${isIPv6(host) ? "IP6" : "IP4"} ${host}`)
    .replace(/^a=rtcp:.*\r\n/m, "");
}

/** Adds what a PBX may leave out of its one audio section, and werift cannot do without. */
export function spelledOut(sdp: string): string {
  const unmapped = CODECS.filter((codec) => codec !== "opus" && !sdp.includes(`a=rtpmap:${FORMATS[codec].type} `));
  return sdp.replace(/^m=audio \S+ \S+ (.*)/m, (line, types: string) =>
    [
      line,
      ...(attributeIn(sdp, "mid") === undefined ? ["a=mid:0"] : []),
      ...unmapped
        .filter((codec) => types.split(" ").includes(String(FORMATS[codec].type)))
        .map((codec) => `a=rtpmap:${FORMATS[codec].type} ${codec}/${FORMATS[codec].clockRate}`),
    ].join("\r\n"),
  );
}

/** What a new ICE or DTLS session would change. */
export function transportIn(sdp: string): string {
  return [
    attributeIn(sdp, "ice-ufrag"),
    attributeIn(sdp, "ice-pwd"),
    attributeIn(sdp, "fingerprint")?.toUpperCase(),
  ].join();
}

interface Revision {
  /** Counts from the first description's. */
  version: number;
  direction: Direction;
  setup: string;
  agreement: Agreement;
}

/** Our first description again, with only the codec that is in use. */
export function revised(first: string, { version, direction, setup, agreement }: Revision): string {
  const { codec, audioType, keys } = agreement;
  const formats = [
    `a=rtpmap:${audioType} ${codec}/${FORMATS[codec].clockRate}${codec === "opus" ? "/2" : ""}`,
    ...(keys ? [`a=rtpmap:${keys.type} telephone-event/${keys.clockRate}`, `a=fmtp:${keys.type} 0-15`] : []),
  ];
  return first
    .replace(/^(o=\S+ \S+) (\d+)/m, (_, session, firstVersion) => `${session} ${Number(firstVersion) + version}`)
    .replace(/^(m=audio \S+ \S+) .*/m, `$1 ${audioType}${keys ? ` ${keys.type}` : ""}`)
    .replace(/^a=(?:rtpmap|fmtp|rtcp-fb):.*\r\n/gm, "")
    .replace(/^a=setup:.*/m, `a=setup:${setup}`)
    .replace(/^a=(?:sendrecv|sendonly|recvonly|inactive)$/m, [...formats, `a=${direction}`].join("\r\n"));
}
