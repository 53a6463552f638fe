import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { parsePack } from "./load-pack.ts";
import { InputError } from "./problems.ts";

export const OPTIONS = { now: new Date("2031-03-14T23:30:00Z"), voices: ["amy", "joe"] };

export const read = (text: string, file = "pack.yaml") => parsePack(text, file, OPTIONS);

const indented = (text: string, spaces: number) => text.replaceAll("\n", `\n${" ".repeat(spaces)}`);

/** A pack whose caller starts on line 8, column 7. */
export const withCaller = (caller: string) => `name: p
requirements:
  r: { expect: e, general: true, says: hello }
scenarios:
  - id: a
    caller:
      facts: { code: 0413, surname: Lee }
      ${indented(caller, 6)}
`;

/** A pack whose steps start on line 9, column 9. */
export const withSteps = (steps: string) => withCaller(`script:\n  ${indented(steps, 2)}`);

/** A pack whose check starts on line 7, column 5. */
export const withCheck = (check: string) => `name: p
world: { state: { ok: false }, tools: { look: { returns: 1 }, book: { returns: 2 } } }
requirements:
  r:
    expect: e
    general: true
    ${indented(check, 4)}
scenarios: [{ id: a, caller: { script: Hi } }]
`;

/** A pack with these keys from line 1. */
export const withKeys = (keys: string) => `${keys}\n${withSteps("- Hi")}`;

/** Each as `line:column cause cure`. */
export function problemsOf(load: () => unknown): string[] {
  try {
    load();
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems.map(({ line, column, cause, cure }) => `${line}:${column} ${cause} ${cure}`);
  }
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "sidetone-inputs-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
