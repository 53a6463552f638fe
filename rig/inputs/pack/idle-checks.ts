import { checksIn } from "../../model/conditions.ts";
import type { CheckSpec, Pack, ToolMatch, ToolRule } from "../../model/pack.ts";
import { isJsonObject, type JsonObject } from "../../model/values.ts";
import { quote } from "../../model/wording.ts";
import { MAX_PROBLEMS, type Problem, suggest } from "../problems.ts";
import type { Source } from "../yaml/source.ts";

const PATTERN = /^\/.+\/[a-z]*$|\w\|\w|\.[*+]|\\[bdsw]/;

type Fault = Pick<Problem, "cause" | "cure">;

/** Checks that look for something that cannot occur, and so would pass or never apply whatever the agent does. */
export function idleChecks(pack: Pack, source: Source): Problem[] {
  const worlds = [pack, ...pack.scenarios].flatMap(({ world }) => world ?? []);
  const tools = worlds.flatMap((world) => Object.entries(world.tools));
  const rules = tools.flatMap(([, each]) => each);
  const written = [...worlds.map((world) => world.state), ...rules.flatMap((rule) => [rule.set ?? {}, rule.add ?? {}])];
  const inState = stateFaults(written);
  const inResults = resultFaults(tools);
  const faultsOf = (check: CheckSpec): Fault[] => {
    if ("phrases" in check) return check.phrases.filter((phrase) => PATTERN.test(phrase)).map(patternFault);
    if (worlds.length === 0) return [];
    if (check.kind === "state") return inState(check.values);
    if (check.kind === "order") return check.items.flatMap(inResults);
    return check.kind === "calls" || check.kind === "neverCalls" ? inResults(check) : [];
  };
  return pack.requirements
    .flatMap(({ id, check }) => checksIn(check).flatMap((one) => faultsOf(one).map((fault) => ({ id, fault }))))
    .slice(0, MAX_PROBLEMS)
    .map(({ id, fault }) => source.at(["requirements", id], fault));
}

function patternFault(phrase: string): Fault {
  return { cause: `${quote(phrase)} is read as plain words, not as a pattern.`, cure: "List each phrase by itself." };
}

function stateFaults(written: JsonObject[]): (values: JsonObject) => Fault[] {
  const entries = written.flatMap(Object.entries);
  const known = new Set(entries.flatMap(([key]) => [key, key.split(".")[0] ?? key]));
  const flags = new Set(known);
  for (const [key, value] of entries) if (typeof value !== "boolean") flags.delete(key);
  return (values) =>
    Object.entries(values).flatMap(([key, value]) => {
      if (!known.has(key)) {
        const cure = suggest(key, [...known], "Add it to the world's state, or set it in a rule.");
        return { cause: `The world's state never has ${quote(key)}.`, cure };
      }
      if (typeof value !== "string" || !flags.has(key)) return [];
      return { cause: `The state's ${quote(key)} is never the text ${quote(value)}.`, cure: "Write true or false." };
    });
}

function resultFaults(tools: [string, ToolRule[]][]): (match: ToolMatch) => Fault[] {
  return ({ tool, returned }) => {
    const results = tools.flatMap(([name, rules]) => (name === tool ? rules.map((rule) => rule.returns) : []));
    // A result given as text may be a template that stands for an object.
    if (!isJsonObject(returned) || results.some((result) => typeof result === "string")) return [];
    const known = results.filter(isJsonObject).flatMap(Object.keys);
    return Object.keys(returned)
      .filter((key) => returned[key] !== null && !known.includes(key))
      .map((key) => ({
        cause: `No rule of ${quote(tool)} returns ${quote(key)}.`,
        cure: suggest(key, known, "Add it to a rule's returns."),
      }));
  };
}
