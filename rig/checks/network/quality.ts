import { lossShare, oneWayAudio, percent, WAY_NAMES } from "../../measure/network.ts";
import { type NetworkEvidence, type Quality, WAYS, type Way, type WayLimits } from "../../model/network.ts";
import { count, duration } from "../../model/wording.ts";
import { type Call, type Finding, inconclusive, passed, worstOf } from "../check.ts";
import { onPackets, routeFailed } from "./on-packets.ts";

/** One second of packets. A share of fewer says little. */
const MIN_PACKETS = 50;
/** Of the packets sent. The last few seconds of a call are never reported on. */
const MIN_REPORTED_SHARE = 0.4;
/** A stall this long can fill a socket's buffer, so that the rig itself loses packets. */
const MIN_LOSSY_STALL_MS = 1000;
const NO_RTCP = "The rig has no RTCP report from the far end on its packets";

export const lossUnder = onPackets<"lossUnder">(
  ({ limitShares }, network, call) =>
    outageIn(limitShares, call) ??
    eachWay(limitShares, network, (way, quality, limit) => {
      const { lost, expected } = quality;
      const dropped = way === "toAgent" ? network.toAgent.droppedByLine : 0;
      const apart = dropped > 0 ? `, apart from ${dropped} that the line dropped on purpose` : "";
      const reason = `${WAY_NAMES[way]}, ${lost} of ${count(expected, "packet")} were lost (${percent(lossShare(quality))})${apart}`;
      if (lossShare(quality) <= limit) return passed(`${reason}.`);
      return unlessStalled(`${reason}; the limit is ${percent(limit)}.`, call);
    }),
);

export const jitterUnder = onPackets<"jitterUnder">(({ limitsMs }, network, call) =>
  eachWay(limitsMs, network, (way, { jitterMs }, limitMs) => {
    if (jitterMs === undefined)
      return inconclusive("agent", `${WAY_NAMES[way]}, too little audio came to show jitter.`);
    const reason = `${WAY_NAMES[way]}, the mean jitter was ${duration(jitterMs)}`;
    if (jitterMs <= limitMs) return passed(`${reason}.`);
    const beyond = `${reason}; the limit is ${duration(limitMs)}.`;
    const { sentJitterMs = 0 } = network.toAgent;
    // The thread that sent unevenly also read unevenly, but never by more than it ran late.
    const ownMs = way === "toAgent" ? sentJitterMs : Math.min(sentJitterMs, call.record.health.maxLateMs);
    if (jitterMs - ownMs > limitMs) return unlessStarved(beyond, call);
    const lines = [
      call.record.job.line,
      ...call.record.events.flatMap((event) => (event.type === "line" ? event.line : [])),
    ];
    return way === "toAgent" && lines.some((line) => line.jitterMs || line.reorderShare)
      ? inconclusive("setup", `${beyond} But the line added ${duration(ownMs)} on purpose.`)
      : inconclusive("rig", `${beyond} But the rig's own timing varied by ${duration(ownMs)}.`);
  }),
);

export const mosAtLeast = onPackets<"mosAtLeast">(
  ({ least }, network, call) =>
    outageIn(least, call) ??
    eachWay(least, network, (way, { estimatedMos }, limit) => {
      const basis = network.roundTripMs === undefined ? ", with no round trip known" : "";
      const reason = `${WAY_NAMES[way]}, the estimated MOS was ${estimatedMos.toFixed(2)}${basis}`;
      if (estimatedMos >= limit) return passed(`${reason}.`);
      return unlessStalled(`${reason}; the least allowed is ${limit}.`, call);
    }),
);

export const roundTripUnder = onPackets<"roundTripUnder">(({ limitMs }, { roundTripMs }, call) => {
  if (roundTripMs === undefined) return inconclusive("setup", `${NO_RTCP} that gives a round trip.`);
  const reason = `The round trip was ${duration(roundTripMs)}`;
  if (roundTripMs <= limitMs) return passed(`${reason}.`);
  const beyond = `${reason}; the limit is ${duration(limitMs)}.`;
  const { maxLateMs } = call.record.health;
  if (roundTripMs - maxLateMs > limitMs) return unlessStarved(beyond, call);
  return inconclusive("rig", `${beyond} But the rig ran up to ${duration(maxLateMs)} late.`);
});

function eachWay(
  limits: WayLimits,
  network: NetworkEvidence,
  decide: (way: Way, quality: Quality, limit: number) => Finding,
): Finding {
  const findings = WAYS.flatMap((way) => {
    const [limit, { quality }] = [limits[way], network[way]];
    if (limit === undefined) return [];
    const enough = Math.max(MIN_PACKETS, way === "toAgent" ? network.toAgent.packets * MIN_REPORTED_SHARE : 0);
    if (quality && quality.expected >= enough) return decide(way, quality, limit);
    if (way === "fromAgent")
      return inconclusive("agent", `Only ${count(network.fromAgent.packets, "packet")} came from the agent.`);
    const why = quality
      ? `The far end's RTCP covers only ${quality.expected} of ${count(network.toAgent.packets, "packet")}`
      : NO_RTCP;
    return inconclusive("setup", `${why}. To check only the other way, give the limit as { fromAgent: … }.`);
  });
  const worst = worstOf(findings) ?? inconclusive("setup", "The check names no way.");
  const alike = findings.filter(({ outcome }) => outcome === worst.outcome);
  return { ...worst, reason: alike.map(({ reason }) => reason).join(" ") };
}

/** Sequence numbers cannot show a loss that lasted to the end. */
function outageIn(limits: WayLimits, call: Call): Finding | undefined {
  const outage = oneWayAudio(call.record).find(({ way, sent }) => sent && limits[way] !== undefined);
  return outage && unlessStalled(outage.sentence, call);
}

function unlessStalled(reason: string, call: Call): Finding {
  const stall = call.record.health.stalls.find(({ startMs, endMs }) => endMs - startMs >= MIN_LOSSY_STALL_MS);
  if (!stall) return routeFailed(reason);
  return inconclusive("rig", `${reason} But the rig stalled for ${duration(stall.endMs - stall.startMs)}.`, [stall]);
}

/** A far end that waits for the processor sends and answers unevenly, through no fault of the route. */
function unlessStarved(reason: string, { record }: Call): Finding {
  const saturated = record.job.channel.local ? (record.health.host?.saturated ?? []) : [];
  const busyMs = saturated.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, 0);
  if (busyMs < record.ending.atMs / 2) return routeFailed(reason);
  return inconclusive(
    "rig",
    `${reason} But the machine, which the agent shares, had no processor free for ${duration(busyMs)}.`,
  );
}
