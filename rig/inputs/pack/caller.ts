import type { z } from "zod";
import type { CallerSpec, Fact, Reply, Step } from "../../model/pack.ts";
import { quote } from "../../model/wording.ts";
import { type Context, either, fields, given, named, oneOrMore, refuse } from "../schema/shapes.ts";
import { choice, DATE_CURE, flag, flagOf, isDate, text, words } from "../schema/values.ts";
import { CHANGE_KEYS, changesOf } from "./changes.ts";
import { interjections } from "./interjections.ts";
import { persona, voice } from "./persona.ts";
import { answerKeys, STEP_CURE, STEP_KINDS, step, stepAsText, stepsOf } from "./steps.ts";

const FACT_CURE = 'Write its value, or { value: "0413", as: digits }.';

const spokenFact = fields(
  {
    value: text.describe("The fact, exactly as typed."),
    as: choice(["digits", "spell", "date", "money"], "a way to speak a fact").describe("How it is spoken.").optional(),
    secret: flag.describe("It is masked in all that is stored, printed or sent to a model.").optional(),
  },
  FACT_CURE,
).transform(({ value, as, secret }, context): Fact => {
  const shown = secret ? "This secret" : quote(value);
  if (as === "date" && !isDate(value)) return refuse(context, `${shown} is not a date.`, DATE_CURE, ["value"]);
  if (as === "digits" && !/\d/.test(value)) {
    return refuse(context, `${shown} has no digits.`, "Use as: spell for letters.", ["value"]);
  }
  if (as === "money" && !/^[$€£]?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d\d?)?$/.test(value)) {
    return refuse(context, `${shown} is not an amount.`, "Write it like 12.50 or $1,200.", ["value"]);
  }
  return given({ value, as, secret: secret || undefined });
});

const fact = either([text.transform((value): Fact => ({ value })), spokenFact], FACT_CURE);

export const namedFacts = named(
  fact,
  "Write each fact as name: value.",
  /^[\w-]{1,80}$/,
  "Use A to Z, digits, dashes and underscores.",
);

const final = flag.describe("The caller hangs up after the agent's answer to this.").optional();

const fallback = either(
  [
    oneOrMore(stepAsText, STEP_CURE).transform((steps): Reply => ({ kind: "answer", steps, final: false })),
    fields({ ...answerKeys, final }, STEP_CURE).transform(
      (written, context): Reply => ({
        kind: "answer",
        steps: stepsOf(written, context),
        final: written.final ?? false,
      }),
    ),
  ],
  STEP_CURE,
).describe("The answer to anything that no other reply fits.");

const REPLY_CURE = "Write a reply, such as { asked: code, say: It is 1234. }.";

const replyFields = fields(
  {
    asked: oneOrMore(words, "Write words from the agent's question, or a list of them.")
      .describe("Words in the agent's question. A list means any of them.")
      .optional(),
    otherwise: either([fallback], STEP_CURE).meta({ description: "The answer to anything, or true." }).optional(),
    confirm: oneOrMore(text, "Name a fact or a list of facts, or write true for all of them.")
      .describe("Check a read-back against these facts, or against all of them with true.")
      .optional(),
    ...answerKeys,
    final,
  },
  REPLY_CURE,
);

type WrittenReply = z.output<typeof replyFields>;

function replyOf(written: WrittenReply, context: Context): Reply {
  const { asked, otherwise, confirm } = written;
  const own = [...STEP_KINDS, "interrupt" as const].find((key) => written[key] !== undefined);
  const clash = (a: string, b: string) =>
    refuse(context, `A reply cannot have both ${a} and ${b}.`, "Make two replies.", [b]);
  if (otherwise && asked) return clash("asked", "otherwise");
  if (confirm) {
    const other = own ?? (written.final ? "final" : otherwise && "otherwise");
    return other
      ? clash("confirm", other)
      : given({ kind: "confirm", asked, facts: confirm, changes: changesOf(written) });
  }
  if (otherwise?.kind === "answer" && !isJustTrue(otherwise.steps, own !== undefined)) {
    const changing = CHANGE_KEYS.find((key) => written[key] !== undefined);
    if (changing) {
      const cure = `Write otherwise: { say: WORDS, ${changing}: … }.`;
      return refuse(context, `${changing} belongs with the step.`, cure, [changing]);
    }
    return own ? clash("otherwise", own) : { ...otherwise, final: written.final ?? otherwise.final };
  }
  if (!asked && !otherwise) {
    return refuse(context, "This reply does not say when it is used.", "Add asked: WORDS, or otherwise: true.");
  }
  const fitsAnything = !asked || (asked.length === 1 && asked[0]?.toLowerCase() === "otherwise");
  const steps = stepsOf(written, context);
  return given({ kind: "answer", asked: fitsAnything ? undefined : asked, steps, final: written.final ?? false });
}

/** With no step beside it, `otherwise: yes` is a caller who says yes. */
function isJustTrue([first, second]: Step[], hasStep: boolean): boolean {
  if (first?.kind !== "say" || second) return false;
  return hasStep ? flagOf(first.text) === true : first.text === "true";
}

const callerFields = fields(
  {
    facts: namedFacts.describe("What the caller knows. {name} quotes one in a step.").optional(),
    voice: voice.optional(),
    persona: persona.optional(),
    interjections: interjections.optional(),
    script: oneOrMore(step, STEP_CURE).describe("One step after each agent turn.").optional(),
    improvise: words
      .describe("A model plays the caller. Write what the caller wants, or true for the scenario's situation.")
      .optional(),
    opening: step.describe("What a listening or improvising caller does first.").optional(),
    replies: oneOrMore(replyFields.transform(replyOf).meta({ id: "reply" }), REPLY_CURE, 0)
      .describe("A listening caller's answers. The first that fits wins.")
      .optional(),
    otherwise: fallback.optional(),
  },
  "Give the caller a script, an opening and replies, or improvise.",
);

export const caller = callerFields.transform((written, context): CallerSpec => {
  const { facts = {}, voice, interjections, script, opening, replies = [], otherwise } = written;
  const common = { facts, interjections, persona: voice ? { ...written.persona, voice } : written.persona };
  const { improvise } = written;
  if (improvise !== undefined && flagOf(improvise) !== false) {
    const fixed = (["script", "replies", "otherwise"] as const).find((key) => written[key]);
    if (fixed) {
      const cure = `Remove ${fixed} or improvise. Only the opening can be written out.`;
      return refuse(context, `A caller who improvises cannot have ${fixed}.`, cure, [fixed]);
    }
    return given({ ...common, kind: "improvising", opening, situation: flagOf(improvise) ? "" : improvise });
  }
  if (script) {
    const listens = (["opening", "replies", "otherwise"] as const).find((key) => written[key]);
    if (listens) {
      const cure = "Keep the script, or keep opening and replies.";
      return refuse(context, `A caller with a script cannot have ${listens}.`, cure, [listens]);
    }
    const after = script.findIndex((one) => one.kind === "hangUp") + 1;
    if (after > 0 && after < script.length) {
      return refuse(context, "This step comes after hangUp.", "Remove it, or move hangUp last.", ["script", after]);
    }
    return given({ ...common, kind: "script", steps: script });
  }
  if (!opening)
    return refuse(context, "The caller has nothing to say first.", "Add an opening, a script or improvise.");
  const all = [...replies, ...(otherwise ? [otherwise] : [])].map((reply) =>
    reply.kind === "confirm" && meansAllFacts(reply.facts, facts) ? { ...reply, facts: Object.keys(facts) } : reply,
  );
  if (all.some((reply) => reply.kind === "confirm" && reply.facts.length === 0)) {
    return refuse(context, "A reply confirms facts, and the caller has none.", "Add facts to the caller.", ["replies"]);
  }
  return given({ ...common, kind: "listening", opening, replies: all });
});

/** `improvise: true` takes the scenario's situation, which is all of the scenario that a model is shown. */
export function inSituation(spec: CallerSpec, situation: string | undefined, context: Context): CallerSpec {
  if (spec.kind !== "improvising" || spec.situation) return spec;
  if (situation) return { ...spec, situation };
  const cure = "Give the scenario a situation, or write what the caller wants after improvise.";
  return refuse(context, "The caller has nothing to improvise from.", cure, ["caller", "improvise"]);
}

function meansAllFacts([first = "", second]: string[], facts: Record<string, Fact>): boolean {
  return second === undefined && flagOf(first) === true && !Object.hasOwn(facts, first);
}
