import { RigError } from "../../rig/model/errors.ts";
import { list } from "../../rig/model/wording.ts";

/** Faults that real copilots have. docs/copilot.md says what each does. */
const DEFECTS = [
  "late",
  "duplicates",
  "wrong-facts",
  "unwanted",
  "ignores-permissions",
  "never-withdraws",
  "deaf",
] as const;

export type CopilotDefect = (typeof DEFECTS)[number];

export function parseCopilotDefects(names: string[]): CopilotDefect[] {
  return names.map((name) => {
    const defect = DEFECTS.find((each) => each === name);
    if (defect) return defect;
    throw new RigError({
      code: "bad-input",
      message: `The reference copilot has no defect named ${JSON.stringify(name)}.`,
      hint: `Choose from ${list(DEFECTS, "or")}.`,
    });
  });
}
