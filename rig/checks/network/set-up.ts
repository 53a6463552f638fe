import type { NetworkEvidence } from "../../model/network.ts";
import { duration, list } from "../../model/wording.ts";
import { type Finding, failed, inconclusive, notApplicable, passed } from "../check.ts";
import { instant } from "../scope.ts";
import { ranLate } from "../timing.ts";
import { onPackets, routeFailed } from "./on-packets.ts";

const AGENT_DIALLED = "The agent placed this call.";
const NOTHING_AGREED = "No audio was agreed.";

export const ringsWithin = onPackets<"ringsWithin">(({ limitMs }, network) => {
  if (network.placedBy === "agent") return notApplicable(AGENT_DIALLED);
  if (network.sip.length === 0) return notApplicable("This channel does not ring.");
  return afterDialling("The first ringing or answer", network.postDialMs, limitMs, network, routeFailed);
});

export const picksUpWithin = onPackets<"picksUpWithin">(({ limitMs }, network) => {
  if (network.placedBy === "agent") return notApplicable(AGENT_DIALLED);
  // The agent cannot pick up a call that the route has yet to bring it.
  const { postDialMs = 0, answerMs = 0 } = network;
  const fail =
    postDialMs > limitMs && answerMs - postDialMs > 0 && answerMs - postDialMs <= limitMs ? routeFailed : failed;
  return afterDialling("The answer", network.answerMs, limitMs, network, fail);
});

function afterDialling(
  what: string,
  waitedMs: number | undefined,
  limitMs: number,
  { dialStallMs }: NetworkEvidence,
  fail: (reason: string) => Finding,
): Finding {
  if (waitedMs === undefined) return inconclusive("rig", `${what} is not among the packets.`);
  const came = `${what} came ${duration(waitedMs)} after dialling`;
  if (waitedMs <= limitMs) return { ...passed(`${came}.`), heldAt: instant(0) };
  const reason = `${came}; the limit is ${duration(limitMs)}.`;
  if (waitedMs - dialStallMs > limitMs) return fail(reason);
  return inconclusive("rig", `${reason} But the rig stalled for ${duration(dialStallMs)} meanwhile.`);
}

export const firstAudioWithin = onPackets<"firstAudioWithin">(({ limitMs }, { firstPacketMs, media }, call) => {
  if (media.length === 0) return inconclusive("rig", NOTHING_AGREED);
  const span = { startMs: 0, endMs: firstPacketMs ?? call.record.ending.atMs };
  const reason =
    firstPacketMs === undefined
      ? `No packet of audio came in the ${duration(span.endMs)} after the answer`
      : `The first packet of audio came ${duration(firstPacketMs)} after the answer`;
  const beyond = `${reason}; the limit is ${duration(limitMs)}.`;
  if (span.endMs > limitMs) return ranLate(span, limitMs, call, [span]) ?? failed(beyond, [span]);
  if (firstPacketMs === undefined) return inconclusive(call.record.ending.by ?? "rig", beyond, [span]);
  return { ...passed(`${reason}.`, [span]), heldAt: instant(firstPacketMs) };
});

export const codec = onPackets<"codec">(({ codecs }, network, { record }) => {
  const media = inUse(network);
  if (media.length === 0) return inconclusive("rig", NOTHING_AGREED);
  const other = media.find((agreed) => !codecs.includes(agreed.codec));
  if (!other) return passed(`The call used ${list([...new Set(media.map((agreed) => agreed.codec))])}.`);
  const reason = `The call used ${other.codec}, not ${list(codecs, "or")}.`;
  const asked = record.events.some(
    (event) => event.type === "change" && event.change.kind === "codec" && event.atMs <= other.atMs,
  );
  const evidence = [instant(Math.max(0, other.atMs))];
  return asked
    ? inconclusive("setup", `${reason} But the scenario changed the codec.`, evidence)
    : failed(reason, evidence);
});

export const encrypted = onPackets<"encrypted">((_, network) => {
  const media = inUse(network);
  const [first] = media;
  if (!first) return inconclusive("rig", NOTHING_AGREED);
  const plain = media.find(({ encryption }) => encryption === "none");
  if (!plain) return passed(`The audio went by SRTP, with keys from ${first.encryption.toUpperCase()}.`);
  const from = plain === first ? "" : ` from ${duration(plain.atMs)} on`;
  return failed(`The audio was not encrypted${from}.`, [instant(Math.max(0, plain.atMs))]);
});

/** What was agreed for early media, and replaced at the answer, carried none of the conversation. */
function inUse({ media }: NetworkEvidence) {
  const atAnswer = media.findLastIndex(({ atMs }) => atMs <= 0);
  return media.slice(Math.max(0, atAnswer));
}
