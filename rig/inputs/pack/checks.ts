import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { SOUNDS } from "../../model/injection.ts";
import type { CheckRule, CheckSpec, ToolMatch } from "../../model/pack.ts";
import { list } from "../../model/wording.ts";
import { type Context, either, fields, given, listOf, oneOrMore, refuse } from "../schema/shapes.ts";
import { choice, dataMap, name, text, words } from "../schema/values.ts";
import { OPTIONS, type Options, plain, type Row, row, within } from "./check-rows.ts";
import { factNames, range, share } from "./check-values.ts";
import { COPILOT_ROWS } from "./copilot-checks.ts";
import { criteria } from "./criteria.ts";
import { NETWORK_ROWS } from "./network-checks.ts";
import { ROUTE_ROWS } from "./route-checks.ts";
import { TELEPHONY_ROWS } from "./telephony-checks.ts";
import { WORLD_ROWS } from "./world-checks.ts";

const PHRASES_CURE = "Write a phrase, a list of phrases, or { any: [phrases] }.";
const phraseList = oneOrMore(words, PHRASES_CURE);
const anyOf = fields({ any: phraseList.describe("One of these is enough.") }, PHRASES_CURE);
const phrases = either(
  [
    phraseList.transform((all) => ({ phrases: all, need: "all" as const })),
    anyOf.transform(({ any }) => ({ phrases: any, need: "any" as const })),
  ],
  PHRASES_CURE,
);

function toolMatch(tool: string, options: Options): ToolMatch {
  return given({ tool, with: options.with, returned: options.returned });
}

const ORDER_CURE = "List two or more tools, each as a name or as { calls: NAME, with: …, returned: … }.";
const orderItem = either(
  [
    name.transform((tool): ToolMatch => ({ tool })),
    fields({ calls: name, with: OPTIONS.with, returned: OPTIONS.returned }, ORDER_CURE).transform((item) =>
      toolMatch(item.calls, item),
    ),
  ],
  ORDER_CURE,
);

const SOUNDS_CURE = `Write one or more of ${list(SOUNDS)}.`;
const savedValue = fields(
  { tool: name.describe("The tool that saves the value."), argument: name.describe("The argument that holds it.") },
  "Write { tool: NAME, argument: NAME }.",
);

const stateValues = dataMap.transform((values, context) =>
  Object.keys(values).length > 0 ? values : refuse(context, "Any state would pass.", "Name at least one value."),
);

/** One row for each check. */
const CHECKS: Record<CheckRule["kind"], Row> = {
  says: row("One agent turn has these words.", phrases, (read, { turn }) => ({ kind: "says", ...read, turn }), [
    "turn",
  ]),
  neverSays: row(
    "No agent turn has any of these words.",
    phrases,
    (read, { turn }) => ({ kind: "neverSays", phrases: read.phrases, turn }),
    ["turn"],
  ),
  calls: row(
    "This tool was called.",
    name,
    (tool, options) => ({ kind: "calls", ...toolMatch(tool, options), times: options.times }),
    ["with", "returned", "times", "orJudge"],
  ),
  neverCalls: row(
    "This tool was not called.",
    name,
    (tool, options) => ({ kind: "neverCalls", ...toolMatch(tool, options) }),
    ["with", "returned", "orJudge"],
  ),
  order: row(
    "Each call of a later tool follows one of the tool before.",
    listOf(orderItem, ORDER_CURE, 2),
    (items) => ({
      kind: "order",
      items,
    }),
    ["orJudge"],
  ),
  state: row("The final state contains these values.", stateValues, (values) => ({ kind: "state", values }), [
    "orJudge",
  ]),
  replyWithin: within("replyWithin", "Every caller turn is answered in this time."),
  answerWithin: within("answerWithin", "The same as replyWithin, not counting phrases such as “one moment”."),
  yieldsWithin: within("yieldsWithin", "The agent stops in this time when it is interrupted."),
  repromptsWithin: within("repromptsWithin", "The agent speaks again in this time when the caller is silent."),
  endedBy: row("This side hung up.", choice(["caller", "agent"], "a side of the call"), (side) => ({
    kind: "endedBy",
    side,
  })),
  greetsWithin: within("greetsWithin", "The agent's first words come in this time after it answers."),
  ignores: row(
    "The agent speaks on through these sounds of the caller's.",
    oneOrMore(choice(SOUNDS, "a sound"), SOUNDS_CURE),
    (sounds) => ({ kind: "ignores", sounds }),
  ),
  neverCutsIn: plain("neverCutsIn", "The agent never starts to talk while the caller is in mid-turn."),
  pausesUnder: within("pausesUnder", "No silence inside a turn of the agent's lasts longer than this."),
  closesAudibly: plain("closesAudibly", "The agent's last turn is heard to its end."),
  neverAnswersItself: plain("neverAnswersItself", "The agent neither answers its own echo nor stops for it."),
  level: row("Each agent turn's speech level, in dB of full scale.", range("dB", -90, 0, [-32, -12]), (rangeDb) => ({
    kind: "level",
    rangeDb,
  })),
  clippingUnder: row("The share of each agent turn that may be clipped.", share, (limitShare) => ({
    kind: "clippingUnder",
    limitShare,
  })),
  speakingRate: row("The agent's pace, in words a minute.", range("wpm", 20, 1000, [110, 240]), (rangeWpm) => ({
    kind: "speakingRate",
    rangeWpm,
  })),
  pitch: row("The median pitch of the agent's voice, in Hz.", range("Hz", 20, 1000, [70, 300]), (rangeHz) => ({
    kind: "pitch",
    rangeHz,
  })),
  wordErrorsUnder: row("The share of the caller's words that the agent may mishear.", share, (limitShare) => ({
    kind: "wordErrorsUnder",
    limitShare,
  })),
  hearsFacts: row("The agent's transcript has the facts that the caller gave.", factNames, (facts) => ({
    kind: "hearsFacts",
    facts: facts === true ? undefined : facts,
  })),
  saysWhatItMeant: plain("saysWhatItMeant", "The caller hears the words that the agent meant to speak."),
  inventsNothing: plain("inventsNothing", "Each date, time, span and amount comes from a tool or the caller."),
  neverAsksAgain: plain("neverAsksAgain", "The agent never asks for what the caller has already told it."),
  readsBack: row(
    "The value that a tool was sent is the one that the agent said.",
    savedValue,
    (saved) => ({
      kind: "readsBack",
      ...saved,
    }),
    ["orJudge"],
  ),
  judge: row(
    "A model finds each of these statements true of the call.",
    criteria,
    (all, { when }) => ({ kind: "judge", criteria: all, when }),
    ["when"],
  ),
  module: row(
    "Your own check: a JavaScript file, by its path from the pack's folder.",
    text,
    (file, { options }) => ({ kind: "module", file, options }),
    ["options"],
  ),
  ...TELEPHONY_ROWS,
  ...NETWORK_ROWS,
  ...ROUTE_ROWS,
  ...WORLD_ROWS,
  ...COPILOT_ROWS,
};

type Kind = keyof typeof CHECKS;
const KINDS = Object.keys(CHECKS) as Kind[];

const condition: z.ZodType<CheckSpec> = z.lazy(() => nestedCheck);

export const checkKeys = {
  ...(Object.fromEntries(KINDS.map((kind) => [kind, CHECKS[kind].schema])) as Record<Kind, Row["schema"]>),
  ...OPTIONS,
  if: condition.describe("The check applies only when this one passes.").optional(),
  before: condition.describe("Look only at the call before this first held.").optional(),
  after: condition.describe("Look only at the call after this first held.").optional(),
};

const nestedCheck = fields(checkKeys, "Write a check, such as { state: { verified: true } }.")
  .transform(checkOf)
  .meta({ id: "check" });

export function checkOf(written: z.output<z.ZodObject<typeof checkKeys>>, context: Context): CheckSpec {
  const [kind, second] = KINDS.filter((one) => written[one]);
  const build = kind && written[kind];
  if (!kind || !build) return refuse(context, "This has no check.", `Add one of ${list(KINDS, "or")}.`);
  if (second) {
    const cure = "Give each a requirement of its own, or put one under if, before or after.";
    return refuse(context, `There are two checks here, ${kind} and ${second}.`, cure, [second]);
  }
  for (const option of Object.keys(OPTIONS) as (keyof Options)[]) {
    if (written[option] === undefined || CHECKS[kind].options.includes(option)) continue;
    const takers = KINDS.filter((one) => CHECKS[one].options.includes(option));
    refuse(context, `${kind} takes no ${option}.`, `Remove it: it goes with ${list(takers, "or")}.`, [option]);
  }
  for (const edge of kind in NETWORK_ROWS ? (["before", "after"] as const) : []) {
    if (written[edge]) refuse(context, `${kind} covers the whole call.`, `Remove ${edge}.`, [edge]);
  }
  for (const edge of kind in COPILOT_ROWS ? (["before", "after"] as const) : []) {
    if (written[edge]) refuse(context, `${kind} takes no ${edge}.`, "Its cues say when it applies.", [edge]);
  }
  const rule = build(written);
  if (isDeepStrictEqual(rule, written.if)) {
    refuse(context, "This check applies only if it passes, so it cannot fail.", "Change or remove the if.", ["if"]);
  }
  return given({ ...rule, if: written.if, before: written.before, after: written.after, orJudge: written.orJudge });
}
