// How often reviewers found a result wrong. A result counts once, however many people reviewed it.
import { exactInterval } from "../measure/pass-k.ts";
import type { CallVerdict, CheckOutcome } from "../model/assessment.ts";
import { groupBy } from "../model/collections.ts";
import { disputeStateOf, isConfirmedByCall, isContested, type Review } from "../model/review.ts";

export interface ReviewedCheck {
  requirement: string;
  outcome: CheckOutcome;
  judged: boolean;
  feedback: boolean;
}

/** An assessment, with what was said of it. */
export interface Reviewed {
  callId: string;
  pack: string;
  verdict: CallVerdict;
  /** The way that the call ended was itself a failure. */
  endingFailed: boolean;
  checks: ReviewedCheck[];
  reviews: Pick<Review, "kind" | "requirement" | "state" | "attempt" | "turn">[];
}

/** What reviewers made of a result. Where they differ, the earlier of these stands. */
const STANCES = ["upheld", "open", "rejected", "agreed"] as const;
type Stance = (typeof STANCES)[number];

export interface Stances extends Record<Stance, number> {
  /** All but the open disputes, which are neither right nor wrong yet. */
  settled: number;
  /** Of the share of the settled that were upheld, at 90%. It is exact, since approximations hold too seldom on few reviews. */
  interval: { low: number; high: number } | null;
}

export interface Sides {
  /** An upheld dispute of one is a false failure. */
  failures: Stances;
  /** And of one of these, a false pass. */
  passes: Stances;
  /** Inconclusive, not applicable or in error. */
  undecided: Stances;
}

export interface Agreement {
  reviewedCalls: number;
  verdicts: Sides;
  /** These two count calls. One click confirms many checks of a call, so they are not independent evidence. */
  checks: Sides;
  judge: Sides;
  requirements: (Sides & { pack: string; requirement: string; judged: boolean })[];
  /** What no check covered. */
  misses: { turns: number; calls: number; passedCalls: number };
}

interface Opinion {
  callId: string;
  outcome: CheckOutcome | CallVerdict;
  stance: Stance;
}

export function agreementOf(reviewed: Reviewed[]): Agreement {
  const opinions = reviewed.flatMap(checkOpinions);
  const flagged = reviewed.flatMap(({ callId, verdict, reviews }) =>
    reviews.flatMap(({ kind, attempt, turn }) => (kind === "flag" ? { callId, verdict, attempt, turn } : [])),
  );
  const callsIn = (items: { callId: string }[]) => new Set(items.map(({ callId }) => callId)).size;
  const requirements = [...groupBy(opinions, ({ requirement }) => requirement).values()]
    .flatMap((own) => [...groupBy(own, ({ pack }) => pack).values()])
    .flatMap((own) => [...groupBy(own, ({ judged }) => judged).values()])
    .map((own) => ({ pack: own[0].pack, requirement: own[0].requirement, judged: own[0].judged, ...sidesOf(own) }));
  const weigh = ({ failures, passes }: Sides, stance: Stance) => failures[stance] + passes[stance];
  return {
    reviewedCalls: callsIn(reviewed),
    verdicts: sidesOf(reviewed.flatMap(verdictOpinion)),
    checks: sidesOf(opinions.filter(({ judged }) => !judged)),
    judge: sidesOf(opinions.filter(({ judged }) => judged)),
    requirements: requirements.sort(
      (a, b) =>
        weigh(b, "upheld") - weigh(a, "upheld") ||
        weigh(b, "open") - weigh(a, "open") ||
        a.requirement.localeCompare(b.requirement),
    ),
    misses: {
      turns: new Set(flagged.map(({ callId, attempt, turn }) => `${callId} ${attempt} ${turn}`)).size,
      calls: callsIn(flagged),
      passedCalls: callsIn(flagged.filter(({ verdict }) => verdict === "passed")),
    },
  };
}

/** From the reviews that name this check, or with null, the whole call. */
function stanceOn({ reviews }: Reviewed, requirement: string | null): Stance | undefined {
  const state = disputeStateOf(reviews, requirement);
  if (state && state !== "withdrawn") return state;
  return reviews.some((each) => each.kind === "agree" && each.requirement === requirement) ? "agreed" : undefined;
}

function checkOpinions(of: Reviewed) {
  const { callId, pack, verdict, checks, reviews } = of;
  // A dispute of the whole call does not say which check is at fault, so it blames none and clears none.
  const isEndorsed =
    !isContested(disputeStateOf(reviews, null)) &&
    reviews.some(({ kind, requirement }) => kind === "agree" && requirement === null);
  const named = new Set(reviews.map(({ requirement }) => requirement));
  return checks.flatMap((check) => {
    const { requirement, outcome, judged } = check;
    const own = named.has(requirement) ? stanceOn(of, requirement) : undefined;
    const stance = own ?? (isEndorsed && isConfirmedByCall(verdict, check) ? "agreed" : undefined);
    return stance ? { callId, pack, requirement, outcome, judged, stance } : [];
  });
}

/** A pass falls with any check that it rests on. A failure stands while one of its grounds does. */
function verdictOpinion(of: Reviewed): Opinion[] {
  const grounds = of.checks
    .filter((check) => isConfirmedByCall(of.verdict, check))
    .map(({ requirement }) => stanceOn(of, requirement));
  const contested = grounds.filter((stance) => stance === "upheld" || stance === "open");
  const stances = [stanceOn(of, null)];
  if (of.verdict === "passed") stances.push(...contested);
  else if (contested.length < grounds.length)
    stances.push(...grounds.filter((each) => each === "rejected" || each === "agreed"));
  else if (contested.length > 0 && !of.endingFailed) stances.push(contested.includes("open") ? "open" : "upheld");
  const stance = STANCES.find((each) => stances.includes(each));
  return stance ? [{ callId: of.callId, outcome: of.verdict, stance }] : [];
}

function sidesOf(opinions: Opinion[]): Sides {
  return {
    failures: stancesOf(opinions.filter(({ outcome }) => outcome === "failed")),
    passes: stancesOf(opinions.filter(({ outcome }) => outcome === "passed")),
    undecided: stancesOf(opinions.filter(({ outcome }) => outcome !== "failed" && outcome !== "passed")),
  };
}

function stancesOf(opinions: Opinion[]): Stances {
  const byCall = new Map<string, Stance>();
  for (const { callId, stance } of opinions) {
    if (STANCES.indexOf(stance) <= STANCES.indexOf(byCall.get(callId) ?? stance)) byCall.set(callId, stance);
  }
  const counts = { upheld: 0, open: 0, rejected: 0, agreed: 0 };
  for (const stance of byCall.values()) counts[stance]++;
  const settled = byCall.size - counts.open;
  return { ...counts, settled, interval: settled > 0 ? exactInterval({ count: counts.upheld, of: settled }) : null };
}
