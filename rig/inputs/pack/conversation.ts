import type { z } from "zod";
import { type Beat, ROLES } from "../../model/copilot.ts";
import type { CallerSpec } from "../../model/pack.ts";
import { list, quote, duration as timeInWords } from "../../model/wording.ts";
import { type Context, fields, given, listOf, refuse } from "../schema/shapes.ts";
import { dataMap, duration, name, text, words } from "../schema/values.ts";
import { namedFacts } from "./caller.ts";

/** Long enough for a card that was not wanted to show itself. */
const TAIL_MS = 4000;
const KINDS = [...ROLES, "context", "pause"] as const;
const BEAT_CURE = `Write one of ${list(KINDS, "or")}, as in { customer: My lamp is broken., cue: damage }.`;

const workspace = dataMap.transform((context, issues) => {
  const { permissions = [] } = context;
  if (Array.isArray(permissions) && permissions.every((each) => typeof each === "string")) return context;
  return refuse(issues, "permissions is not a list of names.", "Write it as in [refund, see-address].", [
    "permissions",
  ]);
});

const beatFields = fields(
  {
    customer: words.describe("What the customer says.").optional(),
    representative: words.describe("What the representative says.").optional(),
    context: workspace.describe("A change to the workspace context.").optional(),
    pause: duration("100ms", "10min").describe("Nobody speaks for this long.").optional(),
    at: duration("0ms", "60min").describe("When it begins. By default, after the one before.").optional(),
    end: duration("0ms", "60min").describe("When a line of the recording ends.").optional(),
    cue: name.describe("The name by which checks refer to it.").optional(),
  },
  BEAT_CURE,
);

function beatOf(written: z.output<typeof beatFields>, issues: Context): Beat {
  const { at: atMs, end: endMs, cue, context, pause } = written;
  const [kind, second] = KINDS.filter((each) => written[each] !== undefined);
  if (!kind) return refuse(issues, "Nothing happens here.", BEAT_CURE);
  if (second) return refuse(issues, `This has both ${kind} and ${second}.`, "Start each with a dash.", [second]);
  if (kind === "customer" || kind === "representative") {
    return given({ kind: "say", role: kind, text: written[kind] ?? "", atMs, endMs, cue });
  }
  if (endMs !== undefined) return refuse(issues, "Only a spoken line has an end.", "Remove end.", ["end"]);
  if (context) return given({ kind: "context", context, atMs, cue });
  if (cue) return refuse(issues, "The copilot is told nothing of a pause.", "Put the cue on a line.", ["cue"]);
  return given({ kind: "pause", lengthMs: pause ?? 0, atMs });
}

const SCRIPT_CURE = "List what is said, as in - customer: My lamp is broken.";

export const conversation = fields(
  {
    facts: namedFacts.describe("{name} quotes one in a line or in the context.").optional(),
    context: workspace.describe("The representative's workspace as the call begins, with its permissions.").optional(),
    recording: text.describe("A stereo WAV file of the conversation, customer left.").optional(),
    script: listOf(beatFields.transform(beatOf).meta({ id: "beat" }), SCRIPT_CURE).describe("What happens, in order."),
  },
  "Give the conversation a script, with lines of the customer and the representative.",
).transform(({ facts = {}, context = {}, recording, script }, issues): CallerSpec => {
  if (!script.some(({ kind }) => kind === "say")) refuse(issues, "Nobody speaks.", SCRIPT_CURE, ["script"]);
  const cues = new Set<string>();
  let latestMs = 0;
  for (const [index, beat] of script.entries()) {
    const fault = (cause: string, cure: string, key?: string) =>
      refuse(issues, cause, cure, ["script", index, ...(key ? [key] : [])]);
    const { atMs, cue } = beat;
    if (cue && cues.has(cue)) fault(`The cue ${quote(cue)} is here twice.`, "Rename one of them.", "cue");
    if (cue) cues.add(cue);
    if (atMs !== undefined && atMs < latestMs) {
      fault(`This comes before the one above, at ${timeInWords(latestMs)}.`, "List them in order of time.", "at");
    }
    latestMs = atMs ?? latestMs;
    if (beat.kind !== "say") continue;
    const { endMs } = beat;
    if (!recording && endMs !== undefined) fault("Only a line of a recording has an end.", "Remove end.", "end");
    else if (recording && (atMs === undefined || endMs === undefined)) {
      fault("This line has no place in the recording.", "Give it both times, as in at: 4.2s and end: 6s.");
    } else if (endMs !== undefined && endMs <= latestMs) fault("It ends before it begins.", "Check at and end.", "end");
  }
  return { kind: "script", steps: [], facts, conversation: given({ context, script, recording, tailMs: TAIL_MS }) };
});
