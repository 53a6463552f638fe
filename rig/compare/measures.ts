import { lossShare } from "../measure/network.ts";
import { groupBy, sum } from "../model/collections.ts";
import type { Change, ChannelChange, Margins, MeasureChange, MeasureName } from "../model/comparison.ts";
import type { Quality } from "../model/network.ts";
import type { Attempt, CallResult } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import { quantile } from "../model/statistics.ts";
import type { Codec } from "../model/telephony.ts";
import { isPlanned } from "./cells.ts";
import type { Pair } from "./pairs.ts";
import { shiftOf, withoutHighest } from "./statistics/shift.ts";

/** The chance of a false alarm that one channel's measures share, were the margins nothing. */
const ALPHA = 0.01;
/** A call in which the rig ran later than this says little about times. */
const MAX_LATE_MS = 100;

interface Measure {
  of(attempt: Attempt): number | undefined;
  margin(baseline: number, margins: Margins): number;
}

const repliesIn = ({ hearing }: Attempt) =>
  hearing.turns.map((turn) => (turn.speaker === "agent" ? turn.replyMs : undefined)).filter((ms) => ms !== undefined);
const meanOf = (values: number[]) => (values.length > 0 ? sum(values, (value) => value) / values.length : undefined);
const lossIn = (quality: Quality | undefined) => quality && lossShare(quality);
const orATenth = (leastMs: number) => (baselineMs: number) => Math.max(leastMs, baselineMs / 10);
const replyMargin: Measure["margin"] = (baselineMs, { replyMs }) => replyMs ?? orATenth(100)(baselineMs);

/** The turns of one call rise and fall together, so a call gives one value. */
const MEASURES: Record<MeasureName, Measure> = {
  replyMs: { of: (attempt) => meanOf(repliesIn(attempt)), margin: replyMargin },
  slowestReplyMs: { of: (attempt) => quantile(repliesIn(attempt), 1), margin: (...from) => 2.5 * replyMargin(...from) },
  postDialMs: { of: ({ log }) => log.network?.postDialMs, margin: orATenth(300) },
  roundTripMs: { of: ({ log }) => log.network?.roundTripMs, margin: orATenth(50) },
  lossFromAgent: { of: ({ log }) => lossIn(log.network?.fromAgent.quality), margin: () => 0.01 },
  lossToAgent: { of: ({ log }) => lossIn(log.network?.toAgent.quality), margin: () => 0.01 },
  jitterFromAgentMs: { of: ({ log }) => log.network?.fromAgent.quality?.jitterMs, margin: orATenth(10) },
  jitterToAgentMs: { of: ({ log }) => log.network?.toAgent.quality?.jitterMs, margin: orATenth(10) },
};

/** For the cells of one channel. */
export function measureChanges(pairs: Pair[], margins: Margins): MeasureChange[] {
  const timely = (calls: CallResult[]) =>
    calls
      .filter(isPlanned)
      .map(lastAttempt)
      .filter((each): each is Attempt => each !== undefined && each.log.health.maxLateMs <= MAX_LATE_MS);
  const attempts = pairs.map(({ baseline, candidate }) => ({ before: timely(baseline), after: timely(candidate) }));
  const measured = (Object.keys(MEASURES) as MeasureName[]).flatMap((measure) => {
    const valuesOf = (some: Attempt[]) => some.map(MEASURES[measure].of).filter((value) => value !== undefined);
    const samples = attempts
      .map(({ before, after }) => ({ before: valuesOf(before), after: valuesOf(after) }))
      .filter(({ before, after }) => before.length > 0 && after.length > 0);
    return samples.length > 0 ? [{ measure, samples }] : [];
  });
  return measured.map(({ measure, samples }) => {
    const sizeOf = (attempt: Attempt) => MEASURES[measure].of(attempt) ?? -1;
    const highest = attempts.flatMap(({ after }) => after).reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
    const { level, estimate, reach } = shiftOf(samples);
    const baseline = { mean: level, calls: sum(samples, ({ before }) => before.length) };
    const candidate = { mean: level + estimate, calls: sum(samples, ({ after }) => after.length) };
    const margin = MEASURES[measure].margin(baseline.mean, margins);
    const usual = reach(0.95);
    // One slow call is no finding. And runs on different nights always differ a little, so some shift is not enough.
    const trimmed = shiftOf(withoutHighest(samples, estimate > 0 ? "after" : "before"));
    const least =
      Math.sign(estimate) * trimmed.estimate - (trimmed.reach(1 - ALPHA / measured.length) ?? Number.POSITIVE_INFINITY);
    const isSure = Math.abs(estimate) > margin && least > margin / 2;
    const isWithin = usual !== undefined && Math.abs(estimate) + usual <= margin;
    const moved = estimate > 0 ? "regressed" : "improved";
    return {
      measure,
      change: isSure ? moved : isWithin ? "unchanged" : "uncertain",
      baseline,
      candidate,
      difference: usual === undefined ? null : { estimate, low: estimate - usual, high: estimate + usual },
      margin,
      suspect: !isSure && estimate > margin && estimate > (usual ?? 0),
      callId: highest.log.job.id,
    };
  });
}

const BANDS: Record<Codec, number> = { PCMU: 0, PCMA: 0, G722: 1, opus: 1 };

/** Negotiation does not vary by chance, so any call that got less than all of the baseline's did is a regression. */
export function mediaChange(pairs: Pair[]): ChannelChange["media"] {
  const agreed = (calls: CallResult[]) => calls.flatMap((call) => lastAttempt(call)?.log.network?.media[0] ?? []);
  const cells = pairs
    .map(({ baseline, candidate }) => ({ before: agreed(baseline), after: agreed(candidate) }))
    .filter(({ before, after }) => before.length > 0 && after.length > 0);
  if (cells.length === 0) return undefined;
  const [before, after] = [cells.flatMap((cell) => cell.before), cells.flatMap((cell) => cell.after)];
  const floors = (media: typeof before) => [
    Number(media.every(({ codec }) => BANDS[codec] > 0)),
    Number(media.every(({ encryption }) => encryption !== "none")),
  ];
  const steps = floors(after).map((floor, index) => floor - (floors(before)[index] ?? 0));
  const change: Change = steps.includes(-1) ? "regressed" : steps.includes(1) ? "improved" : "unchanged";
  const names = (media: typeof before) =>
    [...groupBy(media, ({ codec, encryption }) => (encryption === "none" ? codec : `${codec} encrypted`))]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([name]) => name);
  return { change, baseline: names(before), candidate: names(after) };
}
