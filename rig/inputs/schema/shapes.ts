// The containers that schemas are made of. Each one's `error` is the cure for a value of another shape.
import { z } from "zod";
import { quote } from "../../model/wording.ts";
import { fold } from "../problems.ts";
import { Bare, isMap, type Path } from "../yaml/tree.ts";

export type Context = Pick<z.core.$RefinementCtx, "addIssue">;

/** Reports a problem from inside a schema. `path` leads on from the value in hand. */
export function refuse(context: Context, cause: string, cure: string, path: Path = []): never {
  context.addIssue({ code: "custom", message: cause, params: { cure }, path: [...path] });
  return z.NEVER;
}

export function asTyped(value: unknown): unknown {
  return value instanceof Bare ? value.text : value;
}

/** Gives our own keys their proper spelling. One that is there twice keeps its own, and so is reported. */
export function respelled<T>(map: Record<string, T>, keys: readonly string[]): Record<string, T> {
  if (Object.keys(map).every((written) => keys.includes(written))) return map;
  const proper = new Map(keys.filter((key) => !Object.hasOwn(map, key)).map((key) => [fold(key), key]));
  return Object.fromEntries(
    Object.entries(map).map(([written, value]) => {
      const key = proper.get(fold(written)) ?? written;
      proper.delete(fold(written));
      return [key, value];
    }),
  );
}

/** For `z.strictObject`, whose unknown keys must keep their own message. */
export function cureForShape(cure: string): z.core.$ZodObjectParams {
  return { error: (issue) => (issue.code === "invalid_type" ? cure : undefined) };
}

/** Keys of ours, in any letter case, snake_case or kebab-case. Any other key is a problem. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape, cure: string) {
  const keys = Object.keys(shape);
  return z.preprocess(
    (value) => (isMap(value) ? respelled(value, keys) : asTyped(value)),
    z.strictObject(shape, cureForShape(cure)),
  );
}

export const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,79}$/u;
export const NAME_CURE = "Use up to 80 letters, digits, dots, dashes and underscores, as in order-shipped.";

/** Keys that the author chooses. */
export function named<Value extends z.ZodType>(value: Value, cure: string, pattern = NAME, nameCure = NAME_CURE) {
  const record = z.record(z.string(), value, { error: cure }).superRefine(
    (map, context) => {
      for (const key of Object.keys(map)) {
        if (!pattern.test(key)) refuse(context, `${quote(key)} cannot be a name.`, nameCure, [key]);
      }
    },
    { when: (payload) => isMap(payload.value) },
  );
  return z.preprocess(asTyped, record);
}

/** Forms that differ in shape: text, a list, or keys and values. Problems come from the form whose shape was used. */
export function either<const Forms extends readonly z.ZodType[]>(forms: Forms, cure: string) {
  return z.union(forms, { error: cure });
}

export function listOf<Item extends z.ZodType>(item: Item, cure: string, least = 1) {
  return z.array(item, { error: cure }).min(least, { error: cure });
}

/** A list, for which a single item may stand. */
export function oneOrMore<Item extends z.ZodType>(item: Item, cure: string, least = 1) {
  return either([listOf(item, cure, least), item.transform((one) => [one])], cure);
}

/** Leaves out the keys that were not given, so that the result is plain JSON. */
export function given<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}
