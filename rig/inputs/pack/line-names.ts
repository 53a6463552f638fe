import type { LineSpec } from "../../model/line.ts";
import { either } from "../schema/shapes.ts";
import { name } from "../schema/values.ts";
import { line } from "./lines.ts";

/** Stands in for a line until the whole pack has been read. */
class LineName implements LineSpec {
  readonly name: string;
  declare readonly voice?: undefined;

  constructor(name: string) {
    this.name = name;
  }
}

export const lineOrName = either(
  [name.transform((typed): LineSpec => new LineName(typed)), line],
  "Name a line, or write its conditions, such as { noise: 10dB }.",
);

export function nameOfLine(spec: LineSpec | undefined): string | undefined {
  return spec instanceof LineName ? spec.name : undefined;
}
