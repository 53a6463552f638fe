// Checks on how the agent's voice sounded.
import { speakingRate as rateOf } from "../measure/pace.ts";
import type { Range } from "../model/pack.ts";
import { quantile } from "../model/statistics.ts";
import type { Call, Check, Finding } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, saidNothing } from "./check.ts";
import { needsReadings, readingsOf } from "./readings.ts";
import { instant, type Scope } from "./scope.ts";
import { lostIn } from "./timing.ts";
import { agentSpoke, hasWords, pointAt, type Spoken, turnsToRead } from "./turns.ts";

/** The scrap that an interruption leaves has no level of its own. */
const MIN_TURN_MS = 500;

interface Quality {
  /** Follows "The agent's". */
  name: string;
  of(turn: Spoken): number | undefined;
  shown(value: number): string;
  /** Whether every turn must be in range, or the median of them. */
  over: "each" | "median";
}

const LEVEL: Quality = {
  name: "speech level",
  of: (turn) => turn.acoustics?.levelDb,
  shown: (db) => `${Number(db.toFixed(1))} dB`,
  over: "each",
};
const CLIPPING: Quality = {
  name: "share of clipped speech",
  of: (turn) => turn.acoustics?.clippedShare,
  shown: (share) => `${Number((share * 100).toFixed(2))}%`,
  over: "each",
};
const PITCH: Quality = {
  name: "pitch",
  of: (turn) => turn.acoustics?.pitchHz,
  shown: (hz) => `${Math.round(hz)} Hz`,
  over: "median",
};
const PACE: Quality = { name: "pace", of: rateOf, shown: (wpm) => `${Math.round(wpm)} words a minute`, over: "median" };

export const level: Check<"level"> = ({ rangeDb }, call, scope) => inRange(LEVEL, rangeDb, call, scope);

export const clippingUnder: Check<"clippingUnder"> = ({ limitShare }, call, scope) =>
  inRange(CLIPPING, { max: limitShare }, call, scope);

export const pitch: Check<"pitch"> = ({ rangeHz }, call, scope) => inRange(PITCH, rangeHz, call, scope);

/** The pace rests on the recogniser's count of words, and on speech that came without holes. */
export const speakingRate: Check<"speakingRate"> = ({ rangeWpm }, call, scope) => {
  const finding = inRange(PACE, rangeWpm, call, scope);
  if (finding.outcome !== "failed") return finding;
  const timed = turnsOf(call, scope).filter((turn) => rateOf(turn) !== undefined);
  const again = timed.map((turn) => needsReadings(turn, call)).find(Boolean);
  if (again) return again;
  const fits = (of: Quality["of"]) => inRange({ ...PACE, of }, rangeWpm, call, scope).outcome === "passed";
  if (
    fits(
      (turn) =>
        rateOf(turn) &&
        quantile(
          readingsOf(turn).flatMap((text) => rateAs(turn, text) ?? []),
          0.5,
        ),
    )
  )
    return inconclusive("rig", `${finding.reason} But further readings count other words.`, finding.evidence);
  const unhindered = (turn: Spoken) => {
    const [rate, lengthMs] = [rateOf(turn), turn.endMs - turn.startMs];
    const { record } = call;
    // Audio that has been made plays at its own pace on a busy machine, so only the rig's stalls count.
    const { lostMs } = lostIn(turn, { ...call, record: { ...record, health: { ...record.health, host: undefined } } });
    return rate && Math.min(rangeWpm.max ?? Infinity, (rate * lengthMs) / Math.max(1, lengthMs - lostMs));
  };
  const tooSlow = inRange(PACE, { min: rangeWpm.min }, call, scope).outcome === "failed";
  return tooSlow && fits(unhindered)
    ? inconclusive("rig", `${finding.reason} But the rig stalled for long enough to explain it.`, finding.evidence)
    : finding;
};

/** The turn's pace if these were its words. */
function rateAs(turn: Spoken, text: string): number | undefined {
  const worded = turn.segments.filter((segment) => segment.text);
  return rateOf({
    ...turn,
    segments: worded.map((segment, index) => ({ ...segment, text: index === 0 ? text : "…" })),
  });
}

function turnsOf(call: Call, scope: Scope): Spoken[] {
  return turnsToRead(call.hearing, scope, undefined).filter(
    (turn) => hasWords(turn) && turn.endMs - turn.startMs >= MIN_TURN_MS,
  );
}

function inRange(quality: Quality, { min = -Infinity, max = Infinity }: Range, call: Call, scope: Scope): Finding {
  if (call.record.job.channel.rung === "text") return notApplicable("Text has no voice.");
  if (!agentSpoke(call.hearing)) return saidNothing();
  const { name, shown, over } = quality;
  const measured = turnsOf(call, scope).flatMap((turn) => {
    const value = quality.of(turn);
    return value === undefined ? [] : { value, evidence: { ...pointAt(turn), note: shown(value) } };
  });
  const values = measured.map(({ value }) => value);
  const median = quantile(values, 0.5);
  if (median === undefined)
    return inconclusive("setup", `No turn of the agent's had enough speech to measure its ${name}.`);
  const [low, high] = over === "each" ? [Math.min(...values), Math.max(...values)] : [median, median];
  const outside = measured.filter(({ value }) => value < min || value > max).map(({ evidence }) => evidence);
  if (low < min) return failed(`The agent's ${name} was ${shown(low)}; the least allowed is ${shown(min)}.`, outside);
  if (high > max) return failed(`The agent's ${name} was ${shown(high)}; the most allowed is ${shown(max)}.`, outside);
  const figure = shown(low) === shown(high) ? shown(low) : `from ${shown(low)} to ${shown(high)}`;
  const covered = measured.map(({ evidence }) => evidence);
  return { ...passed(`The agent's ${name} was ${figure}.`, covered), heldAt: instant(call.record.ending.atMs) };
}
