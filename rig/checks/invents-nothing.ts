import { count, quote } from "../model/wording.ts";
import { type Claim, claimsIn } from "../words/claims.ts";
import { type Quantity, quantitiesIn } from "../words/quantities.ts";
import type { Call, Check, Finding, Relisten } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, saidNothing, settled, worstOf } from "./check.ts";
import { byItsOwnReport } from "./observable.ts";
import { borneOut, misheard, needsReadings } from "./readings.ts";
import {
  arrivalOf,
  attributed,
  pointAtRequest,
  type Request,
  requestsOf,
  undecided,
  unobservable,
} from "./requests.ts";
import { instant, type Scope } from "./scope.ts";
import { type Sources, sourcesAt } from "./sources.ts";
import { supportFor } from "./support.ts";
import { confine } from "./timing.ts";
import { agentSpoke, hasWords, pointAt, type Spoken, turnsToRead } from "./turns.ts";

/** Bounds the work that an agent can cause. */
const MAX_FIGURES = 500;

export const inventsNothing: Check<"inventsNothing"> = (_, call, scope) => {
  if (!agentSpoke(call.hearing)) return saidNothing();
  const turns = turnsToRead(call.hearing, scope, undefined);
  if (turns.length === 0) return notApplicable("The agent did not speak in the part that this check covers.");
  if (turns.flatMap(({ text, intended }) => quantitiesIn(intended ?? text)).length > MAX_FIGURES)
    return inconclusive("assessment", `The agent named more than ${MAX_FIGURES} figures, too many to trace.`);
  const findings = settled(turns.map((turn) => judge(turn, call, scope)));
  if ("relisten" in findings) return findings;
  const named = turns.flatMap(({ text }) => claimsIn(text)).length;
  const reason =
    named === 0
      ? "The agent named no date, time or amount."
      : `The agent named ${count(named, "date, time or amount", "dates, times or amounts")}, and made none up.`;
  const covered = turns.filter(hasWords).map((turn) => pointAt(turn));
  const told = requestsOf(call).some((one) => one.type === "claim" && one.result !== undefined);
  const pass = named > 0 && told ? byItsOwnReport(passed(reason, covered)) : passed(reason, covered);
  return worstOf(findings) ?? { ...pass, heldAt: instant(call.record.ending.atMs) };
};

function judge(turn: Spoken, call: Call, scope: Scope): Finding | Relisten | undefined {
  const sources = sourcesAt(turn.endMs, call);
  const unsupported = (text: string) => claimsIn(text).filter((claim) => support(claim, sources) !== "given");
  const isInvented = (claim: Claim) => !claim.hedged && support(claim, sources) === "none";
  // Speech in which the first reading found no words could hold anything.
  if (turn.segments.some(({ text }) => !text) && needsReadings(turn, call)) return needsReadings(turn, call);
  // The agent's own text settles which figure it meant.
  const texts = turn.intended === undefined ? [turn.text, ...(turn.readings ?? [])] : [turn.intended];
  const suspects = texts.flatMap(unsupported);
  const claim = suspects.find(isInvented) ?? suspects[0];
  if (!claim) return undefined;
  const reason = `The agent said ${quote(claim.words)}, which no tool and no caller had given: ${quote(claim.sentence)}.`;
  const shows = (text: string) => unsupported(text).some(({ quantity }) => quantity.kind === claim.quantity.kind);
  const found = borneOut(failed(reason, [pointAt(turn)]), turn, call, shows);
  if (!found || "relisten" in found || found.outcome !== "failed") return found;
  if (call.hearing.engine !== "text" && turn.intended === undefined && soundsGiven(claim, sources))
    return misheard(reason, turn);
  const earlier = requestsOf(call).filter((request) => arrivalOf(request).startMs <= turn.endMs);
  const blind = unobservable(call) ?? unknownResult(earlier, call, scope);
  if (blind)
    return inconclusive(
      "setup",
      `The agent said ${quote(claim.words)}, and its source cannot be told. ${blind.reason}`,
      found.evidence,
    );
  if (claim.hedged)
    return inconclusive("assessment", `${reason} But it was in a denial, condition or question.`, found.evidence);
  if (!isInvented(claim))
    return inconclusive("assessment", `${reason} But it may have worked that out by its own clock.`, found.evidence);
  const answer = earlier.at(-1);
  const evidence = answer ? [...found.evidence, { ...pointAtRequest(answer, call), turn: turn.index }] : found.evidence;
  return confine(attributed({ ...found, evidence }, earlier, call), turn.startMs, scope)[0];
}

function unknownResult(requests: Request[], call: Call, scope: Scope): Finding | undefined {
  const unclaimed = requests.find(({ type }) => type === "unclaimed-request");
  if (unclaimed) return undecided(unclaimed, call, scope);
  const silent = requests.find((one) => one.type === "claim" && one.result === undefined && one.stage !== "cancelled");
  return silent && inconclusive("setup", `The agent reported a call of ${silent.tool ?? "a tool"} without its result.`);
}

function support({ quantity, fit }: Claim, sources: Sources) {
  return supportFor(quantity, fit, sources);
}

/** Every reading can take fifteen for fifty, or run "twelve fifty" together. */
function soundsGiven({ quantity }: Claim, sources: Sources): boolean {
  const isGiven = (other: Quantity) => supportFor(other, "exact", sources) === "given";
  if (quantity.kind === "span")
    return soundalikes(quantity.count[0]).some((n) => isGiven({ ...quantity, count: [n, n] }));
  if (quantity.kind !== "sum" && quantity.kind !== "percent") return false;
  return [...soundalikes(quantity.value), quantity.value / 100].some((value) => isGiven({ ...quantity, value }));
}

function soundalikes(value: number): number[] {
  const whole = Math.floor(value);
  if (whole >= 13 && whole <= 19) return [(whole - 10) * 10 + (value % 1)];
  return whole >= 30 && whole <= 90 && whole % 10 === 0 ? [whole / 10 + 10 + (value % 1)] : [];
}
