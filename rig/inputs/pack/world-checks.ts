import type { WorldRule } from "../../model/world.ts";
import { text } from "../schema/values.ts";
import { plain, type Row, row } from "./check-rows.ts";

export const WORLD_ROWS: Record<WorldRule["kind"], Row> = {
  fires: row(
    "The agent reports that this guard, route or fallback fired.",
    text,
    (name, { times }) => ({ kind: "fires", name, times }),
    ["times", "orJudge"],
  ),
  neverFires: row("The agent reports no firing of this one.", text, (name) => ({ kind: "neverFires", name }), [
    "orJudge",
  ]),
  validArguments: plain("validArguments", "Each tool's arguments fit its parameters."),
};
