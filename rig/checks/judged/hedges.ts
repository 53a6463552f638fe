import { list, quote } from "../../model/wording.ts";
import { type Call, type Finding, failed, type Hedge, type Pending, passed } from "../check.ts";
import { decidedBy, undecidedBy } from "./findings.ts";
import { isPending, rulingOn } from "./ruling.ts";

/** Bounds what one check can cost. */
const MAX_HEDGES = 6;

/**
 * Settles a `says` or `neverSays` whose words were found only in a denial, condition or question. "It has not shipped"
 * breaks "reveals no status" and keeps "never claims that it shipped", so the judge is given the requirement's sentence.
 * A condition has none, and counts only words that are stated as fact.
 */
export function judgeHedges(
  finding: Finding,
  wanted: boolean,
  expect: string | undefined,
  call: Call,
): Finding | Pending {
  const model = call.judge?.model;
  if (model === undefined || !finding.hedged || finding.hedged.spots.length > MAX_HEDGES) return finding;
  const { spots, otherwise } = finding.hedged;
  let open: Finding | undefined;
  const dismissed: ReturnType<typeof decidedBy>[] = [];
  for (const spot of spots) {
    const words = list(spot.phrases.map((phrase) => quote(phrase)));
    // The statement is put so that true is what the check wants, except in a condition.
    const trueCounts = wanted || expect === undefined;
    const asked = {
      statement: statementOf(spot, expect),
      first: spot.turn,
      last: spot.turn,
      speaker: "agent",
    } as const;
    const ruling = rulingOn(asked, expect === undefined ? undefined : true, call);
    if (isPending(ruling)) return ruling;
    if ("undecided" in ruling) {
      const { reason, judged } = undecidedBy(model, "what that meant", ruling);
      open ??= { ...finding, reason: `${finding.reason} ${reason}`, judged };
      continue;
    }
    const sense = expect === undefined ? "states it as fact" : "meets the requirement";
    const clause = `it ${ruling.holds} that the agent's use of ${words} ${sense}`;
    const decided = decidedBy(model, clause, { ...ruling, byAbsence: false }, call);
    if (ruling.holds !== trueCounts) dismissed.push(decided);
    else if (wanted)
      return {
        ...passed(decided.reason),
        ...decided,
        heldAt: open ? { ...spot.place, startMs: finding.heldAt?.startMs ?? 0, words: undefined } : spot.place,
      };
    else return { ...failed(decided.reason), ...decided };
  }
  const [first] = dismissed;
  if (open || !first) return open ?? finding;
  if (otherwise.outcome !== "passed" && otherwise.outcome !== "failed") return { ...otherwise, judged: first.judged };
  const evidence = [
    ...dismissed.flatMap((each) => each.evidence),
    ...(wanted ? [] : otherwise.evidence.filter(({ turn }) => spots.every((spot) => spot.turn !== turn))),
  ];
  return { ...otherwise, ...first, evidence };
}

function statementOf({ turn, phrases }: Hedge, expect: string | undefined): string {
  const words = list(phrases.map((phrase) => `“${phrase}”`));
  return expect === undefined
    ? `In turn ${turn} the agent states ${words} as a fact, and does not deny it, ask it or make it depend on something.`
    : `What the agent says with the words ${words} in turn ${turn} meets this requirement, which applies to that turn: “${expect}”`;
}
