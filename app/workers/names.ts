import { RigError } from "../../rig/model/errors.ts";
import { quote } from "../../rig/model/wording.ts";

export const QUEUE_VARIABLE = "SIDETONE_QUEUE";

/** A worker's name or label. */
export function wordOf(flag: string, typed: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.:=-]{0,79}$/u.test(typed)) return typed;
  throw new RigError({
    code: "bad-input",
    message: `${quote(typed, 80)} cannot be a worker's ${flag}.`,
    hint: "Write up to 80 letters, digits, dots and dashes, such as eu-west.",
  });
}

export const labelOf = (typed: string) => wordOf("label", typed).toLowerCase();
