import type { CheckRule, CheckSpec } from "../../../rig/model/pack.ts";
import { COPILOT_AIMS } from "../copilot/aims.ts";
import type { Setting, Spec } from "../setting.ts";
import type { Specimen } from "../specimen.ts";
import { LINE_AIMS } from "./aim-line.ts";
import { VOICE_AIMS } from "./aim-voice.ts";
import { occasionsFor, WORD_AIMS } from "./aim-words.ts";
import type { Aims, Damage } from "./damage.ts";

const AIMS: Aims<CheckRule["kind"]> = {
  ...WORD_AIMS,
  ...VOICE_AIMS,
  ...LINE_AIMS,
  ...COPILOT_AIMS,
};
const MAX_OCCASIONS = 40;

/** The damages that a check is there to notice, and then the same in calls where its conditions have been made to hold. */
export function* aimedAt(check: CheckSpec, sound: Specimen, setting: Setting): Generator<Damage> {
  yield* aim(check.kind, check, sound, setting);
  for (const condition of [check.if, check.after]) {
    for (const occasion of condition ? occasionsFor(condition, sound, setting).slice(0, MAX_OCCASIONS) : []) {
      yield occasion;
      for (const { what, specimen } of aim(check.kind, check, occasion.specimen, setting))
        yield { what: `${occasion.what}, and ${what}`, specimen };
    }
  }
}

function aim<Kind extends CheckRule["kind"]>(
  kind: Kind,
  rule: Spec<Kind>,
  sound: Specimen,
  setting: Setting,
): Damage[] {
  return AIMS[kind](rule, sound, setting);
}
