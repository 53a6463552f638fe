import { fieldsOf } from "../../rig/model/errors.ts";

/** A `warning` stops no run. A `problem` does. */
export type Finding =
  | { state: "ok"; subject: string; detail: string }
  | { state: "warning" | "problem"; subject: string; detail: string; cure: string };

/** The finding for an error. `cure` stands in where the error names none. */
export function problemFrom(subject: string, error: unknown, cure: string): Finding {
  const { message, hint } = fieldsOf(error);
  return { state: "problem", subject, detail: message, cure: hint ?? cure };
}
