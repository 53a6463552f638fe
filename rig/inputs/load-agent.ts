import { existsSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import type { AgentSpec } from "../model/agent.ts";
import { quote } from "../model/wording.ts";
import type { Protocol } from "../ports/channel.ts";
import { hostAndPort, LISTEN_CURE, maskAddress, suggestedBy } from "./agent/address.ts";
import { readChannel } from "./agent/channel.ts";
import { agentSchema, CHANNELS_CURE } from "./agent/schema.ts";
import { readSections } from "./agent/sections.ts";
import { type Environment, expand, unsetFault, unsetIn, VARIABLE } from "./agent/variables.ts";
import { isHttpUrl, URL_CURE, URL_KEYS, worldSettingsOf } from "./agent/world.ts";
import { concealer } from "./environment.ts";
import { parseFile } from "./parse-file.ts";
import { InputError, MAX_PROBLEMS, type Problem, suggest } from "./problems.ts";
import { readInput } from "./read-file.ts";
import { given } from "./schema/shapes.ts";
import { CALLER_ID_CURE, callerIdOf } from "./schema/values.ts";
import { readSource, type Source } from "./yaml/source.ts";
import { isMap, keysAt, type Path, textOf, textsIn, valueAt } from "./yaml/tree.ts";

export { listenAddress } from "./environment.ts";

const MAX_CHANNELS = 100;
const NO_VERSION = "unversioned";
/** Stands for the file in the problems of a bare address. */
const FLAG = "--agent";

export interface AgentOptions {
  protocols: Protocol[];
  env: Environment;
  /** The channels that will be dialled. By default, all. The result has every channel either way. */
  channels?: string[];
  /** Nothing will be dialled or served, so the variables of its channels and world need not be set. */
  idle?: boolean;
}

/** Reads an agent file, or takes a bare `sip:` URI or URL. Throws an `InputError` with every problem in it. */
export async function loadAgent(reference: string, options: AgentOptions): Promise<AgentSpec> {
  const suggested = suggestedBy(expand(reference, options.env));
  if (suggested) {
    const addressKey = options.protocols.find(({ name }) => name === suggested.protocol)?.addressKey ?? "url";
    const channels = { [suggested.rung]: { protocol: suggested.protocol, [addressKey]: reference } };
    const text = JSON.stringify({ name: "agent", channels });
    try {
      return { ...parseAgent(text, FLAG, options), name: maskAddress(reference) };
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.problems.map((one) => ({ ...one, column: 1 }))) : error;
    }
  }
  if (/^[\w+-]{2,}:\/\/|^[\w.-]+:\d+(?:\/|$)/.test(reference)) {
    const cure = "Start it with sip:, ws://, wss://, http:// or https://, or give an agent file.";
    throw new InputError([{ file: FLAG, line: 1, column: 1, cause: "This address cannot be dialled.", cure }]);
  }
  const { file, text } = readInput(reference, "agent");
  return { ...parseAgent(text, file, options), file: resolve(file) };
}

export function parseAgent(text: string, file: string, options: AgentOptions): AgentSpec {
  const { protocols, env } = options;
  const source = readSource(text, file);
  const names = keysAt(source.tree, ["channels"]);
  const readings = names.slice(0, MAX_CHANNELS).map((name) => readChannel(name, source, protocols, env));
  const channels = readings.flatMap(({ channel }) => channel ?? []);
  const { sections, problems: sectionProblems } = readSections(source, env);
  // A protocol's own messages might quote a value.
  const conceal = concealer({ channels, ...sections }, env);
  const concealed = (problem: Problem) => ({ ...problem, cause: conceal(problem.cause), cure: conceal(problem.cure) });
  const written = parseFile(source, agentSchema, [
    ...readings.flatMap(({ problems }) => problems).map(concealed),
    ...sectionProblems.map(concealed),
    ...selectionProblems(source, names, options.channels ?? []),
    ...variableProblems(source, options),
    ...expandedProblems(source, env),
  ]);
  const fromFile = (path: string) => resolve(dirname(file), expand(path, env));
  const isMapped = written.fingerprint?.some(
    ({ scenarios, tags, tools }) => [scenarios, tags, tools].flat().length > 0,
  );
  const affects = written.fingerprint?.map((entry) => ({
    ...entry,
    path: relative(dirname(file), fromFile(entry.path)).replaceAll(sep, "/"),
  }));
  return given({
    name: expand(written.name, env),
    version: expand(written.version ?? NO_VERSION, env),
    fingerprint: written.fingerprint?.map(({ path }) => fromFile(path)),
    affects: isMapped ? affects : undefined,
    channels,
    ...sections,
    numbers: [...new Set(written.numbers?.flatMap((number) => callerIdOf(expand(number, env)) ?? []))],
    world: written.world && worldSettingsOf(written.world),
  });
}

function selectionProblems(source: Source, names: string[], selected: string[]): Problem[] {
  const at = (cause: string, cure: string) => source.at(["channels"], { cause, cure });
  if (!isMap(valueAt(source.tree, ["channels"]))) return [];
  if (names.length === 0) return [at("The agent has no channels.", CHANNELS_CURE)];
  if (names.length > MAX_CHANNELS) return [at(`There are more than ${MAX_CHANNELS} channels.`, "Split the file.")];
  return selected
    .filter((name) => !names.includes(name))
    .map((name) => at(`The agent has no channel ${quote(name)}.`, suggest(name, names)));
}

function variableProblems(source: Source, { env, channels = [], idle }: AgentOptions): Problem[] {
  const isNeeded = ([key, name]: Path) =>
    idle
      ? !/^(?:channels|world)$/i.test(String(key))
      : String(key).toLowerCase() !== "channels" || channels.length === 0 || channels.includes(String(name));
  const malformed = {
    cause: "This ${ does not start a variable's name.",
    cure: "Write ${NAME}, with letters, digits and underscores. It cannot have a default.",
  };
  return [...textsIn(source.tree)]
    .flatMap(([text, path]) => {
      const unset = isNeeded(path) ? unsetIn(text, env).map(unsetFault) : [];
      const faults = text.replace(VARIABLE, "").includes("${") ? [malformed] : unset;
      return faults.map((fault) => ({ path, fault }));
    })
    .slice(0, MAX_PROBLEMS)
    .map(({ path, fault }) => source.at(path, fault));
}

/** For values that can only be judged once their variables are known. */
function expandedProblems(source: Source, env: Environment): Problem[] {
  const judge = (
    under: Path,
    read: (text: string) => unknown,
    what: string,
    cure: string,
    shown: (text: string) => string = quote,
  ) =>
    [...textsIn(valueAt(source.tree, under), under)]
      .filter(([text]) => text.trim() && unsetIn(text, env).length === 0 && !read(expand(text, env)))
      .map(([text, path]) => source.at(path, { cause: `${shown(text)} is not ${what}.`, cure }));
  const isHeaderValue = (text: string) => /^[\t\x20-\x7e]*$/.test(text.trim());
  const exists = (path: string) => existsSync(resolve(dirname(source.file), path.trim()));
  const listen = ["world", "listen"];
  return [
    ...judge(["numbers"], callerIdOf, "a caller ID", CALLER_ID_CURE),
    ...(textOf(valueAt(source.tree, listen)) ? judge(listen, hostAndPort, "a place to listen", LISTEN_CURE) : []),
    // Neither is quoted, since they can hold a secret.
    ...URL_KEYS.flatMap((key) =>
      judge(
        ["world", key],
        (url) => isHttpUrl(url.trim()),
        "a URL",
        URL_CURE,
        () => "This",
      ),
    ),
    ...judge(
      ["world", "headers"],
      isHeaderValue,
      "fit for a header",
      "Take out line breaks and what is not ASCII.",
      () => "This",
    ),
    ...fingerprintPaths(source).flatMap((under) =>
      judge(under, exists, "a file or folder", "Give its path from this file's folder. Patterns are not read."),
    ),
  ];
}

function fingerprintPaths({ tree }: Source): Path[] {
  const written = valueAt(tree, ["fingerprint"]);
  const entries = Array.isArray(written) ? written.map((_, index) => ["fingerprint", index]) : [["fingerprint"]];
  return entries.map((entry) => (isMap(valueAt(tree, entry)) ? [...entry, "path"] : entry));
}
