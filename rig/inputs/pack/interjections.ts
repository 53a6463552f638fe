import { type Interjection, type Interrupt, SOUNDS } from "../../model/injection.ts";
import { either, fields, given, oneOrMore, refuse } from "../schema/shapes.ts";
import { choice, duration, flag, text, words } from "../schema/values.ts";

const INTERRUPT_CURE = "Write a time, such as 2s, or { tool: NAME, after: 200ms }, or { farewell: 400ms }.";
const delay = duration("0ms", "10min");

const cue = fields(
  {
    tool: text.describe("Count from a request to this tool.").optional(),
    after: delay.describe("How long after the cue.").optional(),
    farewell: delay.describe("This long into the agent's answer to the caller's final step.").optional(),
  },
  INTERRUPT_CURE,
).transform(({ tool, after, farewell }, context): Interrupt => {
  if (farewell !== undefined && (tool !== undefined || after !== undefined)) {
    return refuse(context, "An interruption has one cue.", INTERRUPT_CURE, ["farewell"]);
  }
  if (farewell !== undefined) return { from: "farewell", afterMs: farewell };
  if (tool !== undefined) return { from: "tool", tool, afterMs: after ?? 0 };
  return after === undefined ? refuse(context, "This has no cue.", INTERRUPT_CURE) : { afterMs: after };
});

export const interrupt = either([delay.transform((afterMs): Interrupt => ({ afterMs })), cue], INTERRUPT_CURE);
export const sound = choice(SOUNDS, "a sound");
export const pauses = duration("1ms", "10s").describe(
  "A pause between the groups of a number or the letters of a name.",
);

const CURE = "Write one such as { sound: backchannel, interrupt: 1500ms }.";

const interjection = fields(
  {
    say: words.describe("Words that interrupt. {name} quotes a fact.").optional(),
    sound: sound.describe("A sound that says nothing to the agent.").optional(),
    interrupt: interrupt.describe("Its cue: a time into the agent's speech, a tool request, or the farewell."),
    every: flag.describe("At every cue, not only the first.").optional(),
  },
  CURE,
).transform(({ say, sound, interrupt, every }, context): Interjection => {
  if (say !== undefined && sound === undefined) {
    if (!every || interrupt.from) return given({ kind: "say", text: say, interrupt, every });
    return refuse(context, "Words that cut into every turn would let no call finish.", "Remove every.", ["every"]);
  }
  if (sound !== undefined && say === undefined) return given({ kind: "sound", sound, interrupt, every });
  return refuse(context, "An interjection has either say or sound.", CURE);
});

export const interjections = oneOrMore(interjection.meta({ id: "interjection" }), CURE).describe(
  "What the caller does at a cue, whatever step the call has reached.",
);
