// What each kind of check can know of a real call. A kind that has no row here does not compile.
import { NOBODY_KNOWN, type Source } from "../model/imported.ts";
import type { CheckRule } from "../model/pack.ts";
import { duration } from "../model/wording.ts";
import { type Call, type Finding, inconclusive, notApplicable, type Pending } from "./check.ts";
import { isPending } from "./judged/ruling.ts";
import { blind, NO_TOOLS_SHOWN } from "./observable.ts";
import { perhapsFrom } from "./scope.ts";
import { agentTurns, callerTurns } from "./turns.ts";

type Decide = (rule: CheckRule) => Finding | Pending;
/** Decides a check, by calling `decide` or not. */
type Limit = (decide: Decide, rule: CheckRule, source: Source, call: Call) => Finding | Pending;

/** Speech this close to either end of a recording may have gone on beyond it. */
const EDGE_MS = 100;

/** As a condition, it may have held at any time. */
const unknown = (reason: string): Finding => ({ ...inconclusive("setup", reason), heldAt: perhapsFrom([]) });

function doubted(found: Finding, why: string): Finding {
  return {
    ...found,
    outcome: "inconclusive",
    cause: "setup",
    reason: `${found.reason} ${why}`,
    heldAt: perhapsFrom([]),
  };
}

const asItIs: Limit = (decide, rule) => decide(rule);
const never =
  (reason: string): Limit =>
  () =>
    notApplicable(reason);
const needs =
  (has: (source: Source, call: Call) => boolean, lack: Finding) =>
  (next: Limit): Limit =>
  (decide, rule, source, call) =>
    has(source, call) ? next(decide, rule, source, call) : lack;
/** Doubts a finding of that outcome, where `why` has a reason to. */
const doubting =
  (outcome: Finding["outcome"], why: (found: Finding, rule: CheckRule, call: Call) => string | false | undefined) =>
  (next: Limit): Limit =>
  (decide, rule, source, call) => {
    const found = next(decide, rule, source, call);
    if (isPending(found) || found.outcome !== outcome) return found;
    const reason = why(found, rule, call);
    return reason ? doubted(found, reason) : found;
  };

const speakers = needs(({ form }) => form !== "mono", unknown(NOBODY_KNOWN));
const agentHeard = needs(({ unheard }) => unheard !== "agent", unknown("The capture holds no audio from the agent."));
const callerHeard = needs(({ unheard }) => !unheard, unknown("The capture holds no audio from the caller."));
const words = (next: Limit) => speakers(agentHeard(next));
const hasSound = needs(({ form }) => form !== "transcript", notApplicable("A transcript has no sound."));
const sound = (next: Limit) => hasSound(words(next));
const times = needs(
  ({ precisionMs }) => precisionMs !== undefined,
  unknown("The transcript does not say when each turn began and ended."),
);
const packets = needs(({ form }) => form === "pcap", notApplicable("Only a capture has a real call's packets."));
const answer = needs(({ form }) => form === "pcap", unknown("A recording does not show when the call was answered."));
const hangUp = needs((_, { record }) => !!record.ending.by, unknown("The import does not show who hung up, or when."));
const trueLevel = needs(({ form }) => form === "pcap", unknown("A recorder can change the level of what it records."));

/** The words that a check wanted may have been said outside what was kept, or been cut off by the caller. */
const whole = doubting("failed", (found, rule, { record, hearing }) => {
  if (found.evidence.length > 0 && rule.kind === "judge" && !found.unreached) return false;
  const [first, last] = [agentTurns(hearing)[0], hearing.turns.at(-1)];
  const which = "turn" in rule ? rule.turn : undefined;
  const beginsLate = record.source?.form !== "pcap" && first?.acoustics?.cutStart && first.startMs < EDGE_MS;
  if (beginsLate && which !== "last" && which !== "later")
    return "But the recording begins in the middle of the agent's speech.";
  if (!first && !record.ending.by) return "But the agent's side may not have been recorded.";
  if (!found.unreached || record.ending.by === "agent") return false;
  const isOwed = last?.speaker === "caller" && last.expectsAnswer;
  const isCut = last?.speaker === "agent" && last.acoustics?.cutEnd && record.ending.atMs - last.endMs < EDGE_MS;
  if (isOwed || isCut || (record.network && !record.ending.by)) return "But the call stops before the agent is done.";
  return !which && agentTurns(hearing).some(({ talkedOver }) => talkedOver) && "But the caller talked over the agent.";
});

/** A recording can run on after the caller has gone. */
const tillTheEnd = doubting("failed", ({ evidence }, _, { record, hearing }) => {
  const last = callerTurns(hearing).at(-1);
  const isLast = evidence[0]?.turn === last?.index && last?.index === hearing.turns.length - 1;
  return isLast && !record.ending.by && "But the call may have ended meanwhile.";
});

/** A verdict on rounded times stands only if it would whichever way they were rounded. */
const rounded: Limit = (decide, rule, { precisionMs = 0 }) => {
  const found = decide(rule);
  if (isPending(found) || !("limitMs" in rule) || precisionMs === 0) return found;
  const by = { passed: -precisionMs, failed: precisionMs, inconclusive: 0, "not-applicable": 0 }[found.outcome];
  const other = decide({ ...rule, limitMs: rule.limitMs + by });
  if (isPending(other) || other.outcome === found.outcome) return found;
  return doubted(found, `But the transcript's times are good only to ${duration(precisionMs)}.`);
};

const wait = words(callerHeard(times(tillTheEnd(rounded))));
const tools: Limit = () => blind(NO_TOOLS_SHOWN);
const transfers: Limit = () => blind("An import does not show all that became of a transfer.");
const staged = never("It needs a simulated caller, which does this on cue.");
const ownAccount = never("An import has no text of the agent's own to set against the sound.");
const route = never("It needs a call to `sidetone answer`.");
const partOfRoute = packets(
  doubting(
    "passed",
    () => "But a capture shows the route only as far as where it was taken.",
  )(words(callerHeard(asItIs))),
);

const cards = never("A real call holds no cards of a copilot's.");

const LIMITS: Record<CheckRule["kind"], Limit> = {
  says: words(whole(asItIs)),
  neverSays: words(asItIs),
  inventsNothing: words(asItIs),
  judge: words(callerHeard(whole(asItIs))),
  module: words(callerHeard(times(asItIs))),
  neverAsksAgain: () => unknown("It needs the caller's facts, which only a scenario gives."),

  replyWithin: wait,
  answerWithin: wait,
  greetsWithin: sound(answer(asItIs)),
  yieldsWithin: sound(callerHeard(asItIs)),
  neverCutsIn: sound(callerHeard(asItIs)),
  pausesUnder: sound(callerHeard(asItIs)),
  speakingRate: sound(asItIs),
  pitch: sound(asItIs),
  level: sound(trueLevel(asItIs)),
  clippingUnder: sound(trueLevel(asItIs)),
  closesAudibly: sound(callerHeard(hangUp(asItIs))),
  endedBy: hangUp(asItIs),
  hangUpCause: packets(hangUp(asItIs)),

  ...{ calls: tools, neverCalls: tools, order: tools, state: tools, readsBack: tools, validArguments: tools },
  ...{ fires: tools, neverFires: tools },
  ...{ transfers, neverTransfers: transfers, awaitsTransfer: transfers, returnsWithin: transfers },
  ...{ repromptsWithin: staged, ignores: staged, neverAnswersItself: staged, answersHold: staged },
  ...{ survivesChanges: staged, hearsCaller: staged, voicemail: staged, givesUpWithin: staged, neverRedials: staged },
  ...{ wordErrorsUnder: ownAccount, hearsFacts: ownAccount, saysWhatItMeant: ownAccount },
  ...{ routeDelayUnder: route, routeGain: route, clippedStartUnder: route, dropoutsUnder: route },
  ...{ intelligibilityOver: route, keysReadBack: route },
  ...{ suggests: cards, withdraws: cards, cardFacts: cards, withinPermissions: cards },
  ...{ neverDuplicates: cards, staysSilent: cards },

  ringsWithin: packets(asItIs),
  picksUpWithin: packets(asItIs),
  firstAudioWithin: packets(agentHeard(asItIs)),
  codec: packets(asItIs),
  encrypted: packets(doubting("failed", () => "But a capture can have been decrypted before it was saved.")(asItIs)),
  ...{ lossUnder: partOfRoute, jitterUnder: partOfRoute, roundTripUnder: partOfRoute, mosAtLeast: partOfRoute },
  twoWayAudio: partOfRoute,
};

/** The check's own finding, as far as what was imported can bear it. A simulated call bears all. */
export function withinImport<Rule extends CheckRule>(
  rule: Rule,
  call: Call,
  decide: (rule: Rule) => Finding | Pending,
): Finding | Pending {
  const { source } = call.record;
  return source ? LIMITS[rule.kind](decide as Decide, rule, source, call) : decide(rule);
}
