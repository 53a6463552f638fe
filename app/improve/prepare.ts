// Validates and freezes all that a loop depends on. It runs no command and dials nothing.
import { existsSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Listing, listFolder, mentionsOf } from "../../adapters/workshop/listing.ts";
import { millisecondsOf } from "../../rig/inputs/schema/values.ts";
import type { ChannelSpec } from "../../rig/model/agent.ts";
import { groupBy } from "../../rig/model/collections.ts";
import { badInput } from "../../rig/model/errors.ts";
import { count, quote } from "../../rig/model/wording.ts";
import { MAX_CALLS } from "../../rig/runs/plan.ts";
import { defaultCalls, type LoopPlan, leastCalls } from "../../rig/workflows/improve/sizes.ts";
import { type PreparedRun, prepareRun, type RunInputs, readInputs } from "../prepare-run.ts";
import { DEFAULT_DATA_FOLDER, type RunOptions } from "../run-options.ts";
import { withholding } from "./withheld.ts";

const DEFAULT_REPEAT = 5;
const MAX_ROUNDS = 100;
const MAX_LENGTH_MS = 7 * 24 * 3_600_000;

export interface ImproveOptions
  extends Pick<RunOptions, "pack" | "agent" | "channels" | "styles" | "lines" | "repeat" | "concurrency">,
    Pick<RunOptions, "seed" | "budget" | "json" | "data"> {
  propose: string;
  start: string;
  source: string;
  /** Files and folders to keep out of the copy. */
  withhold?: string[];
  rounds: number;
  /** These three are durations, as typed. */
  time: string;
  proposeTimeout: string;
  startTimeout: string;
  markdown?: string;
}

export interface PreparedLoop {
  options: ImproveOptions;
  inputs: RunInputs;
  plan: LoopPlan;
  /** One call in each cell of the scenarios that the proposer may see. */
  visible: PreparedRun;
  dialled: ChannelSpec[];
  listing: Listing;
  /** The files of the copy that have a held-out caller's words, by path from the source. */
  quoting: string[];
  timeoutsMs: { propose: number; start: number };
  /** The store of the loop's runs. It is apart, so that no candidate is ever taken for the real agent. */
  data: string;
}

export async function prepareLoop(
  options: ImproveOptions,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<PreparedLoop> {
  const { rounds, repeat = DEFAULT_REPEAT, source, data = DEFAULT_DATA_FOLDER } = options;
  if (process.platform === "win32") throw badInput("`improve` needs a POSIX shell.", "Run it under WSL.");
  for (const flag of ["propose", "start"] as const) {
    if (!options[flag].trim()) throw badInput(`--${flag} is empty.`, "Give a shell command, in quotes.");
  }
  if (rounds < 1 || rounds > MAX_ROUNDS) throw badInput(`The rounds must be a whole number from 1 to ${MAX_ROUNDS}.`);
  if (repeat < 1) throw badInput("The repeat must be at least 1.");
  if (!statSync(source, { throwIfNoEntry: false })?.isDirectory())
    throw badInput(
      `There is no folder ${quote(source, 400)}.`,
      "Give --source the folder that holds the agent's code.",
    );
  const missing = options.withhold?.find((path) => !existsSync(path));
  if (missing !== undefined)
    throw badInput(`There is no ${quote(missing, 400)} to withhold.`, "Give its path from the current folder.");
  const lengthMs = lengthOf("--time", options.time);
  const timeoutsMs = {
    propose: lengthOf("--propose-timeout", options.proposeTimeout),
    start: lengthOf("--start-timeout", options.startTimeout),
  };

  const inputs = await readInputs(options, env);
  const { pack, agent } = inputs;
  const scenarios = pack.scenarios.filter(({ holdout, exploratory }) => !holdout && !exploratory).map(({ id }) => id);
  if (scenarios.length === 0)
    throw badInput("Every scenario is exploratory or in the holdout, so the proposer could be shown nothing.");
  const visible = await prepareRun({ ...options, scenarios, repeat: 1 }, env, undefined, inputs);
  const full = await prepareRun({ ...options, styles: [], full: true, repeat: 1 }, env, undefined, inputs);
  const dialled = agent.channels.filter(({ name }) => full.jobs.some(({ key }) => key.channel === name));
  const foreign = dialled.find(({ local, protocol }) => !local || protocol === "module");
  if (foreign) {
    throw badInput(
      `The channel ${foreign.name} is not an address on this machine, so its calls might not reach the candidate.`,
      "Give an agent file with the address at which --start listens, or choose such a channel with --channel.",
    );
  }

  const cells = new Map([...groupBy(visible.jobs, ({ key }) => key.scenario)].map(([id, own]) => [id, own.length]));
  const sizes = { cells, fullCells: full.jobs.length, repeat };
  const [least, { budget: calls = defaultCalls(sizes, rounds) }] = [leastCalls(sizes, rounds), options];
  if (calls < least || calls > MAX_CALLS) {
    throw badInput(
      `The budget is ${count(calls, "call")}. It must be at least ${least}, to show one improvement and check it over the whole pack, and at most ${MAX_CALLS}.`,
      "Change --budget, or lower --repeat, or choose fewer channels.",
    );
  }

  const { withhold = [], json = [], markdown = [] } = options;
  const { withholds, quoting } = withholding(inputs, [data, json, markdown, withhold].flat());
  const listing = await listFolder(source, withholds, signal);
  if ([listing.root, resolve(source)].some((root) => mentionsOf(root).test(options.start))) {
    throw badInput(
      `--start names a path in ${listing.root}, so it would start your agent and not the candidate.`,
      "It runs in a copy of that folder. Give its paths from there, such as `node agent.js`.",
    );
  }
  const plan = { ...sizes, budget: { rounds, calls, lengthMs }, seed: visible.run.seed };
  return {
    ...{ options, inputs, plan, visible, dialled, listing, timeoutsMs, data: join(data, "improve") },
    quoting: quoting.map((path) => relative(listing.root, path)),
  };
}

function lengthOf(flag: string, typed: string): number {
  const lengthMs = millisecondsOf(typed.trim());
  if (lengthMs && lengthMs <= MAX_LENGTH_MS) return lengthMs;
  throw badInput(`${flag} cannot be ${quote(typed)}.`, "Give a number and its unit, up to a week: 90s, 30min or 2h.");
}
