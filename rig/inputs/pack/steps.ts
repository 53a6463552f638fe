import { z } from "zod";
import { type Interrupt, KEY_QUIRKS, type KeyQuirk, type Sound } from "../../model/injection.ts";
import type { LineSpec } from "../../model/line.ts";
import type { Step } from "../../model/pack.ts";
import type { HangUpCause } from "../../model/telephony.ts";
import { list, quote } from "../../model/wording.ts";
import { fold } from "../problems.ts";
import { type Context, either, fields, given, oneOrMore, refuse } from "../schema/shapes.ts";
import { choice, duration, flag, scalar, text, words } from "../schema/values.ts";
import { CHANGE_KEYS, changeKeys, changesOf, hangUpCause, type WrittenChanges } from "./changes.ts";
import { interrupt, pauses, sound } from "./interjections.ts";
import { lineOrName } from "./line-names.ts";

export const FACT_QUOTE = /\{([^{}]*)\}/g;
export const KEYPAD = /^[0-9*#A-D]*$/;
export const KEYS_CURE = 'Use 0 to 9, *, # and A to D, in quotes: "1234#".';

const keys = scalar(KEYS_CURE, (typed, context) => {
  const compact = typed.replace(/\s/g, "");
  if (KEYPAD.test(compact.replace(FACT_QUOTE, ""))) return compact;
  return refuse(context, `${quote(typed)} has keys that a phone lacks.`, KEYS_CURE);
});

const said = words.transform((typed): Step => ({ kind: "say", text: typed }));

/** One row for each kind of step: its key, and how that key's value becomes the step. */
const STEPS = {
  say: said.describe("Words to speak. {name} quotes a fact."),
  silence: duration("1ms", "10min")
    .transform((lengthMs): Step => ({ kind: "silence", lengthMs }))
    .describe("Keep quiet for this long, or until the agent speaks."),
  keys: keys
    .transform((typed): Step => ({ kind: "keys", keys: typed }))
    .describe("Keys to press. With say, the words follow them."),
  play: text.transform((file): Step => ({ kind: "play", file })).describe("A WAV file, relative to the pack."),
  hangUp: flag
    .transform((yes, context): Step => (yes ? { kind: "hangUp" } : refuse(context, "This does nothing.", "Remove it.")))
    .describe("Hang up at once."),
};

type Kind = keyof typeof STEPS;
export const STEP_KINDS = Object.keys(STEPS) as Kind[];

const stepKeys = {
  ...(Object.fromEntries(STEP_KINDS.map((kind) => [kind, STEPS[kind].optional()])) as {
    [K in Kind]: z.ZodOptional<(typeof STEPS)[K]>;
  }),
  interrupt: interrupt.describe("Cut in this long after the agent starts to speak.").optional(),
  pauses: pauses.optional(),
  sound: sound.describe("With silence: a sound that the caller makes first, such as a mumble.").optional(),
  quirk: choice(KEY_QUIRKS, "a quirk").describe("With keys: send them as some phones and gateways do.").optional(),
  line: lineOrName.describe("A line to lay over the call's, from this step until the next.").optional(),
  cause: hangUpCause.describe("With hangUp: the cause to give.").optional(),
  ...changeKeys,
};

/** In a reply, a list under `say` gives successive answers. */
export const answerKeys = {
  ...stepKeys,
  say: oneOrMore(said, "Write what the caller says, or a list of successive answers.")
    .describe("Words to speak, or a list of successive answers. {name} quotes a fact.")
    .optional(),
};

export type WrittenStep = Partial<Record<Kind, Step | Step[]>> &
  WrittenChanges & {
    cause?: HangUpCause;
    interrupt?: Interrupt;
    pauses?: number;
    sound?: Sound;
    quirk?: KeyQuirk;
    line?: LineSpec;
  };

/** The kinds of step that each of the other keys goes with. */
const GOES_WITH: [key: "interrupt" | "pauses" | "sound" | "quirk" | "cause", kinds: Kind[]][] = [
  ["interrupt", ["say", "play"]],
  ["pauses", ["say"]],
  ["sound", ["silence"]],
  ["quirk", ["keys"]],
  ["cause", ["hangUp"]],
];
const AS_INTERJECTION = "Move it to the caller's interjections, which fire at their cue whatever the step.";

export function stepsOf(written: WrittenStep, context: Context): Step[] {
  const { keys, quirk, ...spoken } = written;
  const [pressed] = [keys ?? []].flat();
  if (pressed?.kind !== "keys" || !written.say) return stepsOfOneKind(written, context);
  if (written.interrupt)
    return refuse(context, "A step with keys cannot interrupt.", "Remove one of them.", ["interrupt"]);
  const steps = stepsOfOneKind(spoken, context);
  return steps === z.NEVER ? steps : steps.map((step) => ({ ...step, keysFirst: given({ ...pressed, quirk }) }));
}

function stepsOfOneKind(written: WrittenStep, context: Context): Step[] {
  const [kind, second] = STEP_KINDS.filter((one) => written[one] !== undefined);
  if (!kind && written.sound)
    return refuse(context, "A sound is no step by itself.", `${AS_INTERJECTION} Or add silence.`);
  const changing = CHANGE_KEYS.find((key) => written[key] !== undefined);
  if (!kind && changing) {
    return refuse(context, `${changing} is no step by itself.`, "Add what the caller does next, such as say: WORDS.");
  }
  if (!kind) return refuse(context, "This has no step.", `Add ${list(STEP_KINDS, "or")}.`);
  if (second) {
    return refuse(context, `One step cannot both ${kind} and ${second}.`, "Give each an item of its own.", [second]);
  }
  for (const [key, kinds] of GOES_WITH) {
    if (written[key] === undefined || kinds.includes(kind)) continue;
    const cause = key === "interrupt" ? `A ${kind} step cannot interrupt.` : `A ${kind} step cannot have ${key}.`;
    return refuse(context, cause, `Use ${key} with ${list(kinds, "or")}.`, [key]);
  }
  const { interrupt, pauses: pausesMs, sound, quirk, line, cause } = written;
  if (interrupt && changing) {
    const cure = `Move ${changing} to another step: it waits for the end of the agent's turn.`;
    return refuse(context, `A step that interrupts cannot have ${changing}.`, cure, [changing]);
  }
  if (interrupt?.from)
    return refuse(context, "A step can only interrupt the agent's next turn.", AS_INTERJECTION, ["interrupt"]);
  return [written[kind] ?? []].flat().map((one, index) => {
    const changes = index === 0 ? changesOf(written) : undefined;
    return { ...one, ...given({ interrupt, pausesMs, sound, quirk, line, cause, changes }) };
  });
}

export const stepAsText = words.transform((typed, context): Step => {
  // "Hang up" is something that a caller might say, so only the key's own spellings are the step.
  if (fold(typed) === "hangup" && !typed.includes(" ")) return { kind: "hangUp" };
  const key = fold(/^([\w-]+):\S/.exec(typed)?.[1] ?? "");
  const kind = [...STEP_KINDS, ...CHANGE_KEYS].find((one) => fold(one) === key);
  if (!kind) return { kind: "say", text: typed };
  return refuse(context, "With no space after its colon, this step would be read aloud.", `Put a space after ${kind}:`);
});

export const STEP_CURE = `Write what the caller says, or a step: ${list(STEP_KINDS, "or")}.`;

export const step = either(
  [stepAsText, fields(stepKeys, STEP_CURE).transform((written, context) => stepsOf(written, context)[0] as Step)],
  STEP_CURE,
).meta({ id: "step" });
