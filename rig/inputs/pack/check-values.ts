// The values that only checks take.
import type { Range } from "../../model/pack.ts";
import { quote } from "../../model/wording.ts";
import { either, fields, given, listOf, NAME, refuse } from "../schema/shapes.ts";
import { flagOf, name, scalar } from "../schema/values.ts";

const ON_CURE = "Write true, or remove the requirement.";

/** `false` could mean the opposite or no check at all, so it is refused. */
export const switchedOn = scalar(
  ON_CURE,
  (typed, context) => flagOf(typed) || refuse(context, `${quote(typed)} does not fit here.`, ON_CURE),
  { type: "boolean", const: true },
);

const FACTS_CURE = "Write true for all of the caller's facts, or a list of their names.";

export const factNames = either(
  [
    listOf(name, FACTS_CURE),
    scalar(FACTS_CURE, (typed, context) => {
      const read = flagOf(typed) ?? (NAME.test(typed) && [typed]);
      return read || refuse(context, `${quote(typed)} does not fit here.`, FACTS_CURE);
    }),
  ],
  FACTS_CURE,
);

const SHARE_CURE = "Write a percentage above 0% and below 100%, such as 5%.";

/** From 0 to 1. */
export const share = scalar(
  SHARE_CURE,
  (typed, context) => {
    if (/^[\d.]+$/.test(typed)) return refuse(context, `${quote(typed)} has no unit.`, SHARE_CURE);
    const percent = Number(/^(\d*\.?\d+)\s?(?:%|per ?cent)$/i.exec(typed)?.[1]);
    return percent > 0 && percent < 100
      ? percent / 100
      : refuse(context, `${quote(typed)} does not fit here.`, SHARE_CURE);
  },
  { type: "string", pattern: "^[0-9.]+ ?%$" },
);

/** `{ min, max }`, each with or without its unit. */
export function range(unit: string, least: number, most: number, [low, high]: [number, number]) {
  const cure = `Write { min: ${low}, max: ${high} }, in ${unit}; either may be left out.`;
  const boundCure = `Write a number from ${least} to ${most}, in ${unit}.`;
  const pattern = new RegExp(`^([-+]?\\d+(?:\\.\\d+)?)\\s?(?:${unit}(?:FS)?)?$`, "i");
  const bound = scalar(
    boundCure,
    (typed, context) => {
      const value = Number(pattern.exec(typed.replace("−", "-"))?.[1]);
      return value >= least && value <= most ? value : refuse(context, `${quote(typed)} does not fit here.`, boundCure);
    },
    { type: ["number", "string"] },
  ).optional();
  return fields({ min: bound, max: bound }, cure).transform(({ min, max }, context): Range => {
    if (min === undefined && max === undefined) return refuse(context, "Any value would pass.", cure);
    if (min !== undefined && max !== undefined && min > max) {
      return refuse(context, `min ${min} is more than max ${max}.`, "Swap them.");
    }
    return given({ min, max });
  });
}
