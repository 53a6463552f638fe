import type { CheckRule } from "../../../rig/model/pack.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import type { Setting, Spec } from "../setting.ts";
import { edited, type Specimen } from "../specimen.ts";

export interface Damage {
  /** Follows "An agent that", as in "never calls lookup_order". */
  what: string;
  specimen: Specimen;
  /** Present when no caller would put up with it, so that some check has to notice. */
  harm?: Harm;
  /** Why it does no harm here, though its kind often does. */
  excuse?: string;
}

export interface Harm {
  /** A fault of the `voice` is the same in every scenario, so it is enough that one notices. A judge may see one of `words`. */
  of: "voice" | "words" | "deeds";
  /** Requirements that may notice it, the best first. None has been tried yet. */
  catchers: Catcher[];
}

export interface Catcher {
  id: string;
  /** As a pack has it. */
  written: JsonObject;
}

/** The damages that a check of this kind is there to notice. Their size is fixed, and never taken from its limit. */
export type Aim<Kind extends CheckRule["kind"]> = (rule: Spec<Kind>, sound: Specimen, setting: Setting) => Damage[];
export type Aims<Kinds extends CheckRule["kind"]> = { [Kind in Kinds]: Aim<Kind> };

export function damage(what: string, sound: Specimen, edit: (copy: Specimen) => void, harm?: Harm): Damage {
  return { what, specimen: edited(sound, edit), harm };
}

export function catcher(id: string, expect: string, check: JsonObject): Catcher {
  return {
    id: id
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, ""),
    written: { expect, ...check },
  };
}

/** The same text with its last digit changed. */
export function withOtherDigit(text: string): string {
  return text.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 3) % 10));
}
