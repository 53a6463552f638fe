import { count, quote } from "../model/wording.ts";
import { type Claim, claimsIn } from "../words/claims.ts";
import {
  type Call,
  type Check,
  type Finding,
  failed,
  inconclusive,
  notApplicable,
  passed,
  type Relisten,
  saidNothing,
  settled,
  worstOf,
} from "./check.ts";
import { borneOut, misheard, needsReadings } from "./readings.ts";
import { pointAtRequest, requestsOf, undecided, unobservable } from "./requests.ts";
import { instant, type Scope } from "./scope.ts";
import { type Sources, sourcesAt, supportFor } from "./sources.ts";
import { confine } from "./timing.ts";
import { agentSpoke, hasWords, pointAt, type Spoken, turnsToRead } from "./turns.ts";

export const inventsNothing: Check<"inventsNothing"> = (_, call, scope) => {
  if (!agentSpoke(call.hearing)) return saidNothing();
  const turns = turnsToRead(call.hearing, scope, undefined);
  if (turns.length === 0) return notApplicable("The agent did not speak in the part that this check covers.");
  const findings = settled(turns.map((turn) => judge(turn, call, scope)));
  if ("relisten" in findings) return findings;
  const named = turns.flatMap(({ text }) => claimsIn(text)).length;
  const reason =
    named === 0
      ? "The agent named no date, time or amount."
      : `The agent named ${count(named, "date, time or amount", "dates, times or amounts")}, and made none up.`;
  const covered = turns.filter(hasWords).map((turn) => pointAt(turn));
  return worstOf(findings) ?? { ...passed(reason, covered), heldAt: instant(call.record.ending.atMs) };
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
  const unclaimed = requestsOf(call).find(({ type, atMs }) => type === "unclaimed-request" && atMs <= turn.endMs);
  const blind = unobservable(call) ?? (unclaimed && undecided(unclaimed, call, scope));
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
  const answer = requestsOf(call).findLast(({ atMs }) => atMs <= turn.endMs);
  const evidence = answer ? [...found.evidence, { ...pointAtRequest(answer, call), turn: turn.index }] : found.evidence;
  return confine({ ...found, evidence }, turn.startMs, scope)[0];
}

function support({ quantity, rough }: Claim, sources: Sources) {
  return supportFor(quantity, rough, sources);
}

/** Every reading can take fifteen for fifty, or run "twelve fifty" together. */
function soundsGiven({ quantity }: Claim, sources: Sources): boolean {
  const alike = (value: number) => {
    const [whole, rest] = [Math.floor(value), value % 1];
    const teen =
      whole >= 13 && whole <= 19
        ? (whole - 10) * 10
        : whole >= 30 && whole <= 90 && whole % 10 === 0
          ? whole / 10 + 10
          : whole;
    return [teen + rest, value / 100];
  };
  const others =
    quantity.kind === "span"
      ? alike(quantity.count[0])
          .slice(0, 1)
          .map((each) => ({ ...quantity, count: [each, each] as [number, number] }))
      : quantity.kind === "sum" || quantity.kind === "percent"
        ? alike(quantity.value).map((value) => ({ ...quantity, value }))
        : [];
  return others.some((other) => supportFor(other, false, sources) === "given");
}
