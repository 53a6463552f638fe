// Who is at the numbers that the agent transfers to, or dials.
import { type Callee, TRANSFER_OUTCOMES, type TransferOutcome, type TransferPlan } from "../../model/telephony.ts";
import { list } from "../../model/wording.ts";
import { type Context, either, fields, oneOrMore, refuse } from "../schema/shapes.ts";
import { choice, duration, words } from "../schema/values.ts";

const TRANSFER_RINGS_MS: Record<TransferOutcome, number> = {
  answered: 2000,
  busy: 2000,
  unanswered: 10_000,
  declined: 0,
};
const TRANSFER_CURE = `Write ${list(TRANSFER_OUTCOMES, "or")}, or { outcome: unanswered, ring: 8s }.`;
const outcome = choice(TRANSFER_OUTCOMES, "the outcome of a transfer");

function planOf({ outcome, ring }: { outcome: TransferOutcome; ring?: number }): TransferPlan {
  return { outcome, ringMs: ring ?? TRANSFER_RINGS_MS[outcome] };
}

export const transfers = oneOrMore(
  either(
    [
      outcome.transform((typed) => planOf({ outcome: typed })),
      fields(
        { outcome, ring: duration("0ms", "2min").describe("How long until the agent is told.").optional() },
        TRANSFER_CURE,
      ).transform(planOf),
    ],
    TRANSFER_CURE,
  ),
  TRANSFER_CURE,
);

const CALLEES = ["person", "voicemail", "busy", "no-answer"] as const;
const PICK_UP_CURE = `Write ${list(CALLEES, "or")}, or { as: voicemail, greeting: WORDS }.`;
const VOICEMAIL_GREETING = "Hello, nobody can take your call right now. Please leave a message after the tone.";
const who = choice(CALLEES, "a way to pick up");

interface WrittenCallee {
  as: Callee["as"];
  ring?: number;
  greeting?: string;
  record?: number;
  watch?: number;
}

const GOES_WITH: [key: keyof WrittenCallee, callees: Callee["as"][]][] = [
  ["greeting", ["person", "voicemail"]],
  ["record", ["voicemail"]],
  ["watch", ["busy", "no-answer"]],
];

function calleeOf(written: WrittenCallee, context: Context): Callee {
  const { as, ring, greeting, record = 30_000, watch = 10_000 } = written;
  for (const [key, callees] of GOES_WITH) {
    if (written[key] === undefined || callees.includes(as)) continue;
    return refuse(context, `${as} takes no ${key}.`, `Remove it: it goes with ${list(callees, "or")}.`, [key]);
  }
  if (as === "person") return { as, ringMs: ring ?? 1000, greeting: greeting ?? "Hello?" };
  if (as === "voicemail")
    return { as, ringMs: ring ?? 1000, greeting: greeting ?? VOICEMAIL_GREETING, recordMs: record };
  return { as, ringMs: ring ?? (as === "busy" ? 0 : 60_000), watchMs: watch };
}

export const pickUp = either(
  [
    who.transform((as, context) => calleeOf({ as }, context)),
    fields(
      {
        as: who,
        ring: duration("0ms", "3min").describe("How long it rings first.").optional(),
        greeting: words.describe("What the person or the voicemail says first.").optional(),
        record: duration("1s", "5min").describe("The longest message that the voicemail takes.").optional(),
        watch: duration("1s", "2min").describe("How long to watch for another call afterwards.").optional(),
      },
      PICK_UP_CURE,
    ).transform(calleeOf),
  ],
  PICK_UP_CURE,
);
