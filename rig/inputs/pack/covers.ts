import { AXIS_TITLES, AXIS_VALUES, type Axis, type Covers } from "../../model/coverage.ts";
import { fields, given, oneOrMore } from "../schema/shapes.ts";
import { choice, text } from "../schema/values.ts";

function valuesOn(axis: Exclude<Axis, "task">) {
  const values = Object.keys(AXIS_VALUES[axis]);
  return oneOrMore(choice(values, `a value of ${axis}`), `Write one value or a list, such as ${values[1]}.`)
    .describe(`${AXIS_TITLES[axis]}.`)
    .optional();
}

export const covers = fields(
  {
    task: oneOrMore(text, "Name the task in your own words, such as book a ride.")
      .describe("What the caller wants done. By default, the journey.")
      .optional(),
    who: valuesOn("who"),
    situation: valuesOn("situation"),
    line: valuesOn("line"),
    flow: valuesOn("flow"),
    attack: valuesOn("attack"),
    method: valuesOn("method"),
    intensity: valuesOn("intensity"),
  },
  "Write values by axis, such as { situation: emergency }.",
).transform((written): Covers => given(written));
