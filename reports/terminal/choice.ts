import { shortList } from "../../rig/model/wording.ts";
import type { ChoiceView } from "../views/choice.ts";
import { type Screen, shorten } from "./screen.ts";

const MAX_CHOSEN = 40;
const MAX_SCENARIO_CHARS = 32;
const MAX_LEFT_OUT = 30;

export function printChoice(screen: Screen, { extent, chosen, leftOut, notes }: ChoiceView): void {
  screen.heading("Quick check", `${extent}; only --full checks the whole pack`);
  const shown = chosen
    .slice(0, MAX_CHOSEN)
    .map((each) => ({ ...each, name: shorten(each.scenario, MAX_SCENARIO_CHARS) }));
  const width = Math.max(...shown.map(({ name }) => name.length));
  for (const { name, why } of shown) screen.wrap([`  ${name.padEnd(width)}  `], ["quiet", why]);
  if (chosen.length > MAX_CHOSEN)
    screen.line(["quiet", `  and ${chosen.length - MAX_CHOSEN} more, which the HTML and JSON reports list`]);
  if (leftOut.length > 0) screen.wrap(["  Left out: "], ["quiet", shortList(leftOut, MAX_LEFT_OUT)]);
  for (const note of notes) screen.wrap(["  "], note);
}
