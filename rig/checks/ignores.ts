import type { Injection } from "../model/hearing.ts";
import type { Sound } from "../model/injection.ts";
import { count, duration, list } from "../model/wording.ts";
import { type Call, type Check, type Finding, failed, inconclusive, notApplicable, passed, worstOf } from "./check.ts";
import { breaksOff, clearedIn, saysMoreElsewhere, signOfCut, startsOver } from "./cuts.ts";
import { instant, type Scope } from "./scope.ts";
import { confine, lostIn } from "./timing.ts";
import { agentTurns, callerTurns, pointAt, type Spoken, segmentsOf, spanOf } from "./turns.ts";

/** An agent that is still talking this long after the sound has ended did not stop for it. */
const SPEAKS_ON_MS = 1000;
/** Less lost time than this cannot open a gap that is taken for a stop. */
const MIN_LOST_MS = 300;
const NAMES: Record<Sound, string> = {
  backchannel: "an “mm-hmm”",
  cough: "a cough",
  aside: "a remark to someone else",
  mumble: "a mumble",
};

export const ignores: Check<"ignores"> = ({ sounds }, call, scope) => {
  const tried = reactionsTo(sounds, call, scope);
  // A turn that may have been ending anyway says nothing, so the others decide.
  const telling = tried.filter(({ cause }) => cause !== "setup");
  const worst = worstOf(telling) ?? worstOf(tried);
  if (!worst) return notApplicable(`The caller made no ${list(sounds, "or")} while the agent spoke.`);
  if (worst.outcome !== "passed" || telling.length === 1) return worst;
  return { ...worst, reason: `The agent spoke on through ${count(telling.length, "sound")}.` };
};

/** A finding for each of these sounds that was aimed at the agent's speech. */
export function reactionsTo(sounds: Sound[], call: Call, scope: Scope): Finding[] {
  return (call.hearing.injections ?? []).flatMap((injection) => {
    const sound = sounds.find((each) => each === injection.kind);
    // A sound that was meant for a silence or a tool request has no speech to stop.
    if (!sound || (injection.landed && injection.turn === undefined)) return [];
    return confine(reaction(injection, NAMES[sound], call), injection.startMs, scope);
  });
}

function reaction(injection: Injection, name: string, call: Call): Finding {
  const { startMs, endMs, spokeOnMs = 0 } = injection;
  const turn = agentTurns(call.hearing).find(({ index }) => index === injection.turn);
  if (!turn)
    return inconclusive("caller", `The caller's sound, ${name}, missed the agent's speech.`, [spanOf(injection)]);
  const window = { startMs, endMs: endMs + SPEAKS_ON_MS };
  const stopMs = startMs + spokeOnMs;
  const evidence = [pointAt(turn, { startMs, endMs: Math.max(endMs, Math.min(stopMs, window.endMs)) })];
  const dropped = call.record.events.some(
    (event) => event.type === "clear" && event.droppedMs > 0 && event.atMs >= startMs && event.atMs <= window.endMs,
  );
  if (stopMs > window.endMs && !dropped)
    return { ...passed(`The agent spoke on through ${name}.`, evidence), heldAt: instant(window.endMs) };
  if (
    callerTurns(call.hearing).some((asked) => asked.startMs <= Math.min(stopMs, window.endMs) && asked.endMs >= startMs)
  )
    return inconclusive("setup", `The caller spoke as well as making ${name}, which is a reason to stop.`, evidence);
  if (dropped || clearedIn({ startMs, endMs: stopMs }, call))
    return failed(`The agent stopped for ${name}, and cleared its audio.`, evidence);
  const stopped = `The agent fell silent ${duration(spokeOnMs)} after ${name}`;
  const sign = signOfStop(turn, stopMs, injection.cutEnd === true, call);
  if (!sign) return inconclusive("setup", `${stopped}, but may have done so anyway. Make the sound earlier.`, evidence);
  const resumedMs = segmentsOf(turn).find((segment) => segment.startMs > stopMs)?.startMs ?? stopMs;
  const { lostMs, why } = lostIn({ startMs: stopMs, endMs: resumedMs }, call);
  // Lost time can leave a hole in speech, but cannot make it start over.
  if (sign !== STARTED_OVER && lostMs >= MIN_LOST_MS)
    return inconclusive("rig", `${stopped}. ${why} just then.`, evidence);
  return failed(`${stopped}, and ${sign}.`, evidence);
}

const STARTED_OVER = "then started over";

function signOfStop(turn: Spoken, stopMs: number, midWord: boolean, call: Call): string | undefined {
  const textOf = (later: boolean) =>
    segmentsOf(turn)
      .flatMap(({ text, startMs }) => (text && startMs > stopMs === later ? text : []))
      .join(" ");
  const [before, after] = [textOf(false), textOf(true)];
  if (after === "" && turn.endMs - stopMs < SPEAKS_ON_MS) return signOfCut(turn, stopMs, call);
  if (startsOver(before, after)) return STARTED_OVER;
  if (midWord) return "stopped in the middle of a word";
  // The stop lies inside a segment, so the words on each side of it are not known.
  if (after === "") return undefined;
  const wentOn = call.run.wholeTurns.some((whole) => startsOver(whole, after));
  if (!wentOn && saysMoreElsewhere(before, call)) return "says more in other calls";
  return breaksOff(before) ? "broke off its sentence" : undefined;
}
