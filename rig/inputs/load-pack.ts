import { DEFAULT_CALL_LIMITS } from "../model/limits.ts";
import { PRESET_LINES } from "../model/line.ts";
import type { Pack } from "../model/pack.ts";
import { stepsIn } from "../model/steps.ts";
import { clipPath } from "./pack/clips.ts";
import { settleConversations } from "./pack/copilot-pack.ts";
import { guestsOf, type Nesting, withGuests } from "./pack/include.ts";
import { nameOfLine } from "./pack/line-names.ts";
import { pinModules } from "./pack/modules.ts";
import { referenceProblems } from "./pack/references.ts";
import { packSchema } from "./pack/schema.ts";
import { packWarnings } from "./pack/warnings.ts";
import { parseFile } from "./parse-file.ts";
import { InputError, inFileOrder, type Problem } from "./problems.ts";
import { readInput } from "./read-file.ts";
import { given } from "./schema/shapes.ts";
import { readSource } from "./yaml/source.ts";
import { valueAt } from "./yaml/tree.ts";

export interface PackOptions {
  /** Settles `today` for a pack that gives none. */
  now: Date;
  /** The voices that a caller may ask for. */
  voices: readonly string[];
  /** The folder of the shipped packs, which `include` may name. */
  shipped?: string;
}

export interface LoadedPack {
  pack: Pack;
  file: string;
  warnings: Problem[];
  /** Where each scenario starts in the file, by its id. */
  lines: Record<string, number>;
  /** The files of the packs that it includes, at any depth. */
  included: string[];
}

/** Reads a YAML or JSON file, or a folder's `pack.yaml`. Throws an `InputError` with every problem in it. */
export async function loadPack(path: string, options: PackOptions): Promise<LoadedPack> {
  const { file, text } = readInput(path, "pack");
  return parsePack(text, file, options);
}

/** `file` names the text in problems, and is where the paths of `play` steps start from. */
export function parsePack(text: string, file: string, options: PackOptions): LoadedPack {
  return parseWithin({ includers: [], files: [] }, text, file, options);
}

function parseWithin(nesting: Nesting, text: string, file: string, options: PackOptions): LoadedPack {
  const { now, voices, shipped } = options;
  const source = readSource(text, file);
  if (valueAt(source.tree, ["channels"]) && !valueAt(source.tree, ["scenarios"])) {
    const fault = { cause: "This looks like an agent file, not a pack.", cure: "Give it after --agent." };
    throw new InputError([source.at(["channels"], fault)]);
  }
  const guests = guestsOf(source, nesting, shipped, (...guest) => parseWithin(...guest, options));
  const brought = guests.map(({ pack }) => pack);
  const written = parseFile(source, packSchema, referenceProblems(source, voices, brought));
  const { name, description, world, scenarios, timeZone = "UTC", lines = {} } = written;
  for (const step of scenarios.flatMap((scenario) => stepsIn(scenario.caller))) {
    if (step.kind === "play") step.file = clipPath(step.file, file);
  }
  for (const owner of scenarios.flatMap((scenario) => [scenario, ...stepsIn(scenario.caller)])) {
    const named = nameOfLine(owner.line);
    if (named) owner.line = { ...PRESET_LINES, ...lines }[named];
  }
  const ownLines = scenarios.flatMap((scenario) => [scenario, ...stepsIn(scenario.caller)]).map(({ line }) => line);
  for (const line of [...Object.values(lines), ...ownLines]) {
    if (line?.noise?.file) line.noise.file = clipPath(line.noise.file, file);
  }
  const pack: Pack = given({
    name,
    description,
    today: written.today ?? dayIn(timeZone, now),
    timeZone,
    language: written.language,
    world,
    requirements: Object.entries(written.requirements ?? {}).map(([id, requirement]) => ({ id, ...requirement })),
    scenarios,
    lines,
    limits: written.limits ?? { ...DEFAULT_CALL_LIMITS },
  });
  settleConversations(pack, source);
  pinModules(pack, source);
  const starts = scenarios.map(({ id }, index) => [id, source.at(["scenarios", index], { cause: "", cure: "" }).line]);
  const whole = withGuests(pack, guests, source);
  const warnings = inFileOrder([...source.warnings, ...packWarnings(pack, source, whole)]);
  return { pack: whole, file, warnings, lines: Object.fromEntries(starts), included: nesting.files };
}

export function dayIn(timeZone: string, now: Date): string {
  // Loading the time zone data is a noticeable part of `validate`.
  if (timeZone === "UTC") return now.toISOString().slice(0, 10);
  const parts = new Intl.DateTimeFormat("en", {
    timeZone,
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
  }).formatToParts(now);
  return ["year", "month", "day"].map((type) => parts.find((part) => part.type === type)?.value).join("-");
}
