// Checks that one part of a pack names only what another part has. Each part is read by itself, so that a problem in
// one does not hide those of the others.
import { checksIn } from "../../model/conditions.ts";
import { PRESET_LINES } from "../../model/line.ts";
import type { CallerSpec, CheckSpec, Pack, ToolMatch } from "../../model/pack.ts";
import { stepsIn } from "../../model/steps.ts";
import { quote } from "../../model/wording.ts";
import { type Fault, MAX_PROBLEMS, type Problem, suggest } from "../problems.ts";
import { UNCOMPILED } from "../schema/issues.ts";
import type { Source } from "../yaml/source.ts";
import { keysAt, type Path, textOf, textsIn, valueAt } from "../yaml/tree.ts";
import { caller } from "./caller.ts";
import { clipFault, clipPath } from "./clips.ts";
import { nameOfLine } from "./line-names.ts";
import { noiseFileFaults } from "./noise-files.ts";
import { voiceFaults } from "./persona.ts";
import { requirement } from "./schema.ts";
import { FACT_QUOTE, KEYPAD, KEYS_CURE } from "./steps.ts";

/** A fault, placed at the first value under `under` that holds `text`. */
type Finding = Fault & { under: Path; text?: string };

/** What `included` packs have may be named too. */
export function referenceProblems(source: Source, voices: readonly string[], included: Pack[]): Problem[] {
  const problems: Problem[] = [];
  for (const finding of findings(source, voices, included)) {
    const { under, text } = finding;
    const texts = text === undefined ? [] : [...textsIn(valueAt(source.tree, under), under)];
    const found = texts.find(([typed]) => typed === text) ?? texts.find(([typed]) => typed.includes(text ?? ""));
    if (problems.push(source.at(found?.[1] ?? under, finding)) >= MAX_PROBLEMS) break;
  }
  return problems;
}

export function scenarioPaths({ tree }: Source): Path[] {
  const scenarios = valueAt(tree, ["scenarios"]);
  return Array.isArray(scenarios) ? scenarios.map((_, index) => ["scenarios", index]) : [["scenarios"]];
}

function* findings(source: Source, voices: readonly string[], included: Pack[]): Generator<Finding> {
  const { tree } = source;
  const scenarios = scenarioPaths(source);
  const ids = new Set(keysAt(tree, ["requirements"]));
  const worlds = [["world"], ...scenarios.map((path) => [...path, "world"])].filter((path) => valueAt(tree, path));
  const tools = new Set([
    ...worlds.flatMap((path) => keysAt(tree, [...path, "tools"])),
    ...included.flatMap(({ world }) => Object.keys(world?.tools ?? {})),
  ]);
  const requirable = new Set([...ids, ...included.flatMap(({ requirements }) => requirements.map(({ id }) => id))]);
  const facts = new Set(scenarios.flatMap((path) => keysAt(tree, [...path, "caller", "facts"])));
  for (const id of ids) {
    const under = ["requirements", id];
    const check = requirement.safeParse(valueAt(tree, under), UNCOMPILED).data?.check;
    for (const one of check ? checksIn(check) : []) {
      yield* inCheck(one, under, worlds.length > 0 ? tools : undefined);
      for (const text of (one.kind === "hearsFacts" && one.facts) || []) {
        yield* unknown("fact", text, facts, { under, text }, "Add it under a caller's facts.");
      }
    }
  }
  const lines = new Set([...keysAt(tree, ["lines"]), ...Object.keys(PRESET_LINES)]);
  const speakers = [
    ...keysAt(tree, ["lines"]).map((name) => ["lines", name]),
    ...scenarios.flatMap((path) =>
      [["caller"], ["caller", "persona"], ["persona"], ["line"]].map((keys) => [...path, ...keys]),
    ),
  ];
  for (const under of speakers.map((path) => [...path, "voice"])) {
    const voice = textOf(valueAt(tree, under));
    if (voice) yield* voiceFaults(voice, voices).map((fault) => ({ under, ...fault }));
  }
  yield* noiseFileFaults(source, scenarios);
  const seen = new Set<string>();
  const clips = new Map<string, Fault | undefined>();
  for (const path of scenarios) {
    const id = textOf(valueAt(tree, [...path, "id"]));
    if (id !== undefined && seen.has(id)) {
      yield { under: [...path, "id"], cause: `Two scenarios have the id ${quote(id)}.`, cure: "Rename one of them." };
    }
    if (id !== undefined) seen.add(id);
    for (const [required, under] of textsIn(valueAt(tree, [...path, "requires"]), [...path, "requires"])) {
      if (ids.size > 0 || !Array.isArray(valueAt(tree, ["requirements"]))) {
        yield* unknown("requirement", required, requirable, { under }, "Add it under requirements.");
      }
    }
    const line = textOf(valueAt(tree, [...path, "line"]));
    if (line) yield* unknown("line", line, lines, { under: [...path, "line"] }, "Add it under lines.");
    const under = [...path, "caller"];
    const spec = caller.safeParse(valueAt(tree, under), UNCOMPILED).data;
    if (!spec) continue;
    for (const { line } of stepsIn(spec)) {
      const text = nameOfLine(line);
      if (text) yield* unknown("line", text, lines, { under, text }, "Add it under lines.");
    }
    for (const { interrupt } of spec.interjections ?? []) {
      const text = interrupt.tool;
      if (text)
        yield* unknown(
          "tool",
          text,
          tools,
          { under: [...under, "interjections"], text },
          "Add it under the world's tools.",
        );
    }
    yield* inFacts(spec, under);
    for (const step of stepsIn(spec)) {
      if (step.kind !== "play") continue;
      const file = clipPath(step.file, source.file);
      if (!clips.has(file)) clips.set(file, clipFault(file));
      const fault = clips.get(file);
      if (fault) yield { under, text: step.file, ...fault };
    }
  }
}

function* inCheck(check: CheckSpec, under: Path, tools: Set<string> | undefined): Generator<Finding> {
  const matches: ToolMatch[] = check.kind === "order" ? check.items : "tool" in check ? [check] : [];
  for (const { tool } of matches) {
    if (tools) yield* unknown("tool", tool, tools, { under, text: tool }, "Add it under the world's tools.");
  }
  const values = matches.flatMap((match) => Object.values(match.with ?? {}));
  for (const value of "phrases" in check ? check.phrases : values) {
    const text = typeof value === "string" ? /\{[\w-]+\}/.exec(value)?.[0] : undefined;
    if (text)
      yield { under, text, cause: `A check cannot quote a fact, as ${text} does.`, cure: "Write the value out." };
  }
}

function* inFacts(spec: CallerSpec, under: Path): Generator<Finding> {
  const facts = new Set(Object.keys(spec.facts));
  const cure = "Add it under the caller's facts.";
  const situation = spec.kind === "improvising" ? [{ kind: "say", text: spec.situation } as const] : [];
  for (const step of [...stepsIn(spec), ...(spec.interjections ?? []), ...situation]) {
    const quoting = step.kind === "say" ? step.text : step.kind === "keys" ? step.keys : "";
    for (const [text, name = ""] of quoting.matchAll(FACT_QUOTE)) {
      yield* unknown("fact", name, facts, { under, text }, cure);
      if (step.kind === "keys" && !KEYPAD.test(spec.facts[name]?.value ?? "")) {
        yield { under, text: quoting, cause: `The fact ${quote(name)} has keys that a phone lacks.`, cure: KEYS_CURE };
      }
    }
    if (/[{}]/.test(quoting.replace(FACT_QUOTE, ""))) {
      yield { under, text: quoting, cause: "A brace has no partner.", cure: "Quote a fact as {name}." };
    }
  }
  for (const [index, reply] of spec.kind === "listening" ? spec.replies.entries() : []) {
    for (const name of reply.kind === "confirm" ? reply.facts : []) {
      yield* unknown("fact", name, facts, { under: [...under, "replies", index, "confirm"], text: name }, cure);
    }
  }
}

function unknown(what: string, name: string, known: Set<string>, where: Omit<Finding, keyof Fault>, cure: string) {
  if (known.has(name)) return [];
  return [{ ...where, cause: `There is no ${what} ${quote(name)}.`, cure: suggest(name, [...known], cure) }];
}
