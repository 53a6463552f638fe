// What can be said of a copilot's pack only once all of it has been read.
import { readFileSync } from "node:fs";
import { lengthMs } from "../../audio/clip.ts";
import { decodeWav } from "../../audio/wav.ts";
import { cuesOf } from "../../measure/cards.ts";
import { distinct } from "../../model/collections.ts";
import { checksIn } from "../../model/conditions.ts";
import { type ConversationSpec, isCopilotPack, isCopilotRule } from "../../model/copilot.ts";
import type { CheckRule, Pack, Requirement, Scenario } from "../../model/pack.ts";
import { duration, list, quote } from "../../model/wording.ts";
import { type Fault, InputError, MAX_PROBLEMS, suggest } from "../problems.ts";
import type { Source } from "../yaml/source.ts";
import { type Path, textsIn, valueAt } from "../yaml/tree.ts";
import { clipFault, clipPath } from "./clips.ts";
import { COPILOT_ROWS } from "./copilot-checks.ts";
import { scenarioPaths } from "./references.ts";
import { FACT_QUOTE } from "./steps.ts";

type Placed = Fault & { at: Path };

/** These read neither the agent's speech nor its turns. */
const FOR_EITHER: CheckRule["kind"][] = ["calls", "neverCalls", "order", "state", "module"];
/** The rig stays this long after the last window, to tell a late card from none. */
const AFTER_WINDOW_MS = 1000;
/** Times that were read off a waveform may be rounded up. */
const SLACK_MS = 500;

/** Finds each recording, and has each call outlast the longest window. Throws an `InputError` if the parts do not fit. */
export function settleConversations(pack: Pack, source: Source): void {
  const paths = scenarioPaths(source);
  const faults = pack.requirements.flatMap((requirement) => inRequirement(requirement, pack));
  // A copilot that may take this long over a card that is wanted may take as long over one that is not.
  const tailsMs = pack.requirements
    .flatMap(rulesOf)
    .flatMap((rule) => ("withinMs" in rule ? rule.withinMs + AFTER_WINDOW_MS : []));
  for (const [index, scenario] of isCopilotPack(pack) ? pack.scenarios.entries() : []) {
    const at = paths[index] ?? [];
    const { conversation } = scenario.caller;
    if (!conversation) {
      const cause = `${quote(scenario.id)} phones an agent, and other scenarios here are a copilot's.`;
      faults.push({ at, cause, cure: "Keep the two kinds in separate packs." });
      continue;
    }
    if (conversation.recording) conversation.recording = clipPath(conversation.recording, source.file);
    const own = pack.requirements.filter(({ id, general }) => general || scenario.requires.includes(id));
    conversation.tailMs = Math.max(conversation.tailMs, ...tailsMs);
    faults.push(
      ...cueFaults(scenario, own, at),
      ...factFaults(scenario, source, [...at, "conversation"]),
      ...lengthFaults(conversation, pack).map((fault) => ({ ...fault, at: [...at, "conversation", ...fault.at] })),
    );
  }
  if (faults.length > 0)
    throw new InputError(faults.slice(0, MAX_PROBLEMS).map(({ at, ...fault }) => source.at(at, fault)));
}

const cuesIn = ({ caller }: Scenario) => caller.conversation?.script.flatMap(({ cue }) => cue ?? []) ?? [];
const rulesOf = ({ check }: Requirement) => checksIn(check).filter((each) => isCopilotRule(each));

function inRequirement(requirement: Requirement, pack: Pack): Placed[] {
  const at = ["requirements", requirement.id];
  const forCopilot = isCopilotPack(pack);
  const unfit = checksIn(requirement.check).find(
    (check) => isCopilotRule(check) !== forCopilot && !FOR_EITHER.includes(check.kind),
  );
  if (unfit && !forCopilot) {
    const cause = `${unfit.kind} reads a copilot's cards, and no scenario has a conversation.`;
    return [{ at, cause, cure: "Give the scenarios a conversation in place of a caller, as docs/copilot.md shows." }];
  }
  if (unfit) {
    const cure = `Use ${list([...Object.keys(COPILOT_ROWS), ...FOR_EITHER], "or")}.`;
    return [{ at, cause: `${unfit.kind} is for an agent that talks to the customer, and a copilot does not.`, cure }];
  }
  const known = distinct(pack.scenarios.flatMap(cuesIn));
  return rulesOf(requirement)
    .flatMap(cuesOf)
    .filter((cue) => requirement.general && !known.includes(cue))
    .map((cue) => ({ at, cause: `No conversation has the cue ${quote(cue)}.`, cure: cureFor(cue, known) }));
}

const cureFor = (cue: string, known: string[]) => suggest(cue, known, `Add cue: ${cue} to the line that prompts it.`);

function cueFaults(scenario: Scenario, requirements: Requirement[], path: Path): Placed[] {
  const known = cuesIn(scenario);
  const at = [...path, "requires"];
  return requirements.flatMap((requirement) =>
    rulesOf(requirement).flatMap((rule): Placed[] => {
      const cues = cuesOf(rule);
      const missing = cues.find((cue) => !known.includes(cue));
      if (missing && requirement.general) return [];
      if (missing) {
        const cause = `${quote(requirement.id)} needs the cue ${quote(missing)}, which this conversation lacks.`;
        return [{ at, cause, cure: cureFor(missing, known) }];
      }
      const [from = "", until] = cues;
      if (until === undefined || known.indexOf(from) < known.indexOf(until)) return [];
      const cause = `In ${quote(scenario.id)}, the cue ${quote(until)} does not come after ${quote(from)}.`;
      return [{ at: ["requirements", requirement.id], cause, cure: "Swap the two cues." }];
    }),
  );
}

function factFaults({ caller: { facts } }: Scenario, { tree }: Source, path: Path): Placed[] {
  return ["context", "script"].flatMap((key) =>
    [...textsIn(valueAt(tree, [...path, key]), [...path, key])].flatMap(([text, at]) =>
      [...text.matchAll(FACT_QUOTE)].flatMap(([, name = ""]) => {
        if (Object.hasOwn(facts, name)) return [];
        const cure = suggest(name, Object.keys(facts), "Add it under the conversation's facts.");
        return { at, cause: `There is no fact ${quote(name)}.`, cure };
      }),
    ),
  );
}

function lengthFaults({ recording, script }: ConversationSpec, { limits }: Pack): Placed[] {
  const lastMs = Math.max(...script.map((beat) => (beat.kind === "say" && beat.endMs) || (beat.atMs ?? 0)));
  const fault = recording
    ? clipFault(recording, (clip, file) => {
        if (decodeWav(readFileSync(file)).length !== 2) {
          const cure = "Save it with the customer on the left channel and the representative on the right.";
          return { cause: `${file} is not stereo, so its speakers cannot be told apart.`, cure };
        }
        if (lastMs <= lengthMs(clip) + SLACK_MS) return undefined;
        const cause = `${file} lasts ${duration(lengthMs(clip))}, and the script goes on to ${duration(lastMs)}.`;
        return { cause, cure: "Check the script's times." };
      })
    : undefined;
  if (fault) return [{ ...fault, at: ["recording"] }];
  if (lastMs <= limits.callMs) return [];
  const cause = `The script goes on to ${duration(lastMs)}, and a call may last ${duration(limits.callMs)}.`;
  return [{ at: ["script"], cause, cure: "Raise limits.callLength." }];
}
