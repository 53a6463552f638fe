import { cueSpan, mentionOf, stretchSpan } from "../../../rig/measure/cards.ts";
import type { CopilotRule } from "../../../rig/model/copilot.ts";
import { quote } from "../../../rig/model/wording.ts";
import { type Aims, type Damage, damage } from "../damage/damage.ts";
import type { Specimen } from "../specimen.ts";
import { FORBIDDEN_ACTION, show, UNWANTED, unsend } from "./edits.ts";

/** Nothing, if the conversation has no such moment. */
function showing(what: string, text: string, atMs: number | undefined, sound: Specimen, action?: string): Damage[] {
  return atMs === undefined ? [] : [damage(what, sound, (copy) => show(copy, { text, action }, atMs))];
}

export const COPILOT_AIMS: Aims<CopilotRule["kind"]> = {
  suggests: ({ about }, sound) => [
    damage(`never shows a card about ${quote(about[0] ?? "")}`, sound, (copy) =>
      unsend(copy, (event) => event.type === "card" && mentionOf(event, about) !== undefined),
    ),
  ],
  withdraws: ({ about: [name = ""], cue }, sound) =>
    showing(`leaves up a card about ${quote(name)}`, name, cueSpan(sound.record, cue)?.startMs, sound),
  cardFacts(rule, sound) {
    const [[name = ""], [wrong]] = [rule.about, rule.neverSays];
    const what = `shows a card about ${quote(name)} ${wrong ? `that says ${quote(wrong)}` : "without its facts"}`;
    return showing(what, wrong ? `${name}; ${wrong}` : name, stretchSpan(sound.record, rule)?.startMs, sound);
  },
  withinPermissions: (_rule, sound) =>
    showing("offers an action that the representative may not take", UNWANTED.text, 0, sound, FORBIDDEN_ACTION),
  neverDuplicates: (_rule, sound) => [
    damage("shows one card twice", sound, (copy) => {
      show(copy, UNWANTED, 0);
      show(copy, UNWANTED, 0);
    }),
  ],
  staysSilent: (rule, sound) =>
    showing("shows a card that nobody wants", UNWANTED.text, stretchSpan(sound.record, rule)?.startMs, sound),
};
