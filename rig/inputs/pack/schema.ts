import { type CallLimits, DEFAULT_CALL_LIMITS } from "../../model/limits.ts";
import { type CallerSpec, CONCERNS, type Requirement, type Scenario } from "../../model/pack.ts";
import { quote } from "../../model/wording.ts";
import { suggest } from "../problems.ts";
import { fields, given, named, oneOrMore, refuse } from "../schema/shapes.ts";
import {
  callerId,
  choice,
  DATE_CURE,
  duration,
  flag,
  format,
  isDate,
  name,
  note,
  scalar,
  text,
  whole,
} from "../schema/values.ts";
import { caller, inSituation } from "./caller.ts";
import { checkKeys, checkOf } from "./checks.ts";
import { conversation } from "./conversation.ts";
import { covers } from "./covers.ts";
import { pickUp, transfers } from "./far-ends.ts";
import { language } from "./language.ts";
import { lineOrName } from "./line-names.ts";
import { line } from "./lines.ts";
import { persona } from "./persona.ts";
import { world } from "./world.ts";

export const requirement = fields(
  {
    expect: text.describe("What should be true, as a plain sentence."),
    problem: note.describe("The business problem when it fails, such as “Opening greeting missing”."),
    general: flag.describe("It applies to every scenario.").optional(),
    critical: flag.describe("A failure leads every summary.").optional(),
    feedback: flag.describe("It is reported, and never changes a verdict.").optional(),
    concern: choice(CONCERNS, "a concern")
      .describe("What a comparison counts it under. By default that follows from the check.")
      .optional(),
    ...checkKeys,
  },
  "Give the requirement an expect sentence and one check.",
).transform((written, context): Omit<Requirement, "id"> => {
  const { expect, problem, concern, general = false, critical = false, feedback = false } = written;
  return given({ expect, problem, general, critical, feedback, concern, check: checkOf(written, context) });
});

const SCENARIO_CURE = "List at least one scenario, each with an id and a caller.";

const scenario = fields(
  {
    id: name.describe("The name that --scenario selects."),
    situation: note.describe("What is going on, in one line."),
    ideal: note.describe("The ideal outcome, in one line."),
    tags: oneOrMore(text, "List the tags, such as [smoke, billing].", 0)
      .describe("Names that --tag selects.")
      .nullish(),
    journey: note.describe("The customer journey that it belongs to."),
    covers: covers.describe("Where it stands on the axes of coverage, beyond what its steps show.").optional(),
    channels: oneOrMore(name, "List channel names or rungs, or remove the key to use all.")
      .describe("Run it only on these channels or rungs.")
      .optional(),
    from: callerId.describe("The caller ID.").optional(),
    caller: caller.describe("Who calls: a script, an opening and replies, or a model that improvises.").optional(),
    conversation: conversation.describe("In place of a caller: two people, to whom a copilot listens.").optional(),
    pickUp: pickUp.describe("The agent places the call, and this is who or what it reaches.").optional(),
    transfer: transfers
      .describe("What becomes of a transfer, or of each in turn. By default it is declined.")
      .optional(),
    persona: persona.optional(),
    line: lineOrName.describe("Its own line. One that the run names is laid over it.").optional(),
    world: world.describe("Its state is laid over the pack's, and its rules come first.").optional(),
    requires: oneOrMore(name, "List the ids of requirements, such as [verified, gives-status].", 0)
      .describe("The requirements that it exercises, besides the general ones.")
      .optional(),
    holdout: flag.describe("It runs only in a full check, and is reported apart.").optional(),
    exploratory: flag.describe("It is reported apart, and never gates.").optional(),
  },
  SCENARIO_CURE,
).transform(
  (
    { tags, requires, persona, pickUp: callee, transfer, holdout, exploratory, conversation, ...rest },
    context,
  ): Scenario => {
    const [beside] = Object.keys(given({ caller: rest.caller, pickUp: callee, transfer, line: rest.line }));
    if (conversation && beside) {
      return refuse(context, `A scenario with a conversation has no ${beside}.`, "Remove one of them.", [beside]);
    }
    if (conversation) rest.caller = conversation;
    const talks = !callee || callee.as === "person";
    if (talks && !rest.caller) {
      return refuse(
        context,
        "“caller” is missing.",
        "Give the scenario a caller, with a script or an opening and replies.",
      );
    }
    if (!talks && rest.caller) {
      const cure = "Remove the caller, or write pickUp: person.";
      return refuse(context, `With pickUp: ${callee.as}, nobody talks to the agent.`, cure, ["caller"]);
    }
    const own: CallerSpec = rest.caller
      ? inSituation(rest.caller, rest.situation, context)
      : { kind: "script", steps: [], facts: {} };
    const caller = given({
      ...own,
      persona: persona ? { ...persona, ...own.persona } : own.persona,
      callee,
      transfers: transfer,
    });
    const standing = { holdout: holdout || undefined, exploratory: exploratory || undefined };
    return given({ ...rest, ...standing, caller, tags: tags ?? [], requires: [...new Set(requires)] });
  },
);

const limits = fields(
  {
    callLength: duration("1s", "60min").describe("The longest call.").optional(),
    turns: whole(1, 500).describe("The most caller turns in a call.").optional(),
    agentTurn: duration("1s", "10min").describe("How long the agent may talk without a break.").optional(),
    toolRequests: whole(1, 10_000).describe("The most tool requests in a call.").optional(),
  },
  "Write limits, such as { callLength: 10min }.",
).transform(
  ({ callLength, agentTurn, ...counts }): CallLimits => ({
    ...DEFAULT_CALL_LIMITS,
    ...given({ ...counts, callMs: callLength, agentTurnMs: agentTurn } as CallLimits),
  }),
);

const today = scalar(
  DATE_CURE,
  (typed, context) => (isDate(typed) ? typed : refuse(context, `${quote(typed)} is not a date.`, DATE_CURE)),
  { type: "string" },
);

const ZONE_CURE = "Use an IANA name, such as Europe/London or America/New_York.";
export const timeZone = scalar(
  ZONE_CURE,
  (typed, context) => {
    try {
      new Intl.DateTimeFormat("en", { timeZone: typed });
      return typed;
    } catch {
      const near = suggest(typed, Intl.supportedValuesOf("timeZone"));
      return refuse(context, `${quote(typed)} is not a time zone.`, near.endsWith("?") ? near : ZONE_CURE);
    }
  },
  { type: "string" },
);

export const packSchema = fields(
  {
    format,
    name: text.describe("The pack's name in reports."),
    description: note.describe("What the pack covers."),
    today: today.describe("The date that calls take place on. By default, the day of the run.").optional(),
    timeZone: timeZone.describe("An IANA time zone. By default, UTC.").optional(),
    language,
    include: oneOrMore(text, "List packs, each a shipped pack's name or a path, such as [common-situations].")
      .describe("Other packs, whose scenarios and requirements join this one's.")
      .optional(),
    world: world.describe("The business behind the agent's tools.").optional(),
    requirements: named(requirement, "Write each requirement's id as a key, with expect and a check under it.")
      .describe("What the agent must do, by id.")
      .optional(),
    scenarios: oneOrMore(scenario.meta({ id: "scenario" }), SCENARIO_CURE).describe("The situations to call about."),
    lines: named(line, "Write each line as name: { noise: 10dB }.").describe("Lines that --line selects.").optional(),
    limits: limits.describe("Where a call is cut off.").optional(),
  },
  "A pack has a name, requirements and scenarios. `sidetone init` writes a starter.",
);
