import { existsSync } from "node:fs";
import { roundToSettle, type Terms } from "../../rig/gate/gate.ts";
import { excusedIn } from "../../rig/gate/known.ts";
import { loadProject, type Project, pathIn, webhookOf } from "../../rig/inputs/load-project.ts";
import { InputError } from "../../rig/inputs/problems.ts";
import { gateProblems } from "../../rig/inputs/project/gate-names.ts";
import type { Path } from "../../rig/inputs/yaml/tree.ts";
import { distinct, sum } from "../../rig/model/collections.ts";
import { DEFAULT_MARGINS } from "../../rig/model/comparison.ts";
import { RigError } from "../../rig/model/errors.ts";
import { DEFAULT_GATE } from "../../rig/model/gate.ts";
import { count } from "../../rig/model/wording.ts";
import { select } from "../../rig/runs/selection.ts";
import type { Budget } from "../../rig/workflows/screen.ts";
import { type PreparedCheck, plannedIn, prepareCheck } from "../check-change.ts";
import { openPack } from "../packs.ts";
import { ageMsOf } from "../retention.ts";
import type { RunOptions } from "../run-options.ts";
import { agentReference, isAddress, packReference } from "./references.ts";

const DEFAULT_FOLDER = "sidetone-report";
const MINUTE_MS = 60_000;
const MAX_RUNS = 50;

export interface QualifyOptions
  extends Pick<RunOptions, "quick" | "full" | "resume" | "hypothesis" | "data" | "queue" | "label"> {
  requireBaseline?: boolean;
  /** Default: true. */
  webhook?: boolean;
}

export interface Part {
  options: RunOptions;
  check: PreparedCheck;
}

export interface PreparedProject {
  /** One for each pack on each agent. */
  parts: Part[];
  terms: Terms;
  budget: Budget;
  folder: string;
  /** A secret. */
  webhook?: string;
  keepAudioMs?: number;
}

/** Validates the project and all that it names, and plans every run. It dials nothing and writes nothing. */
export async function prepareProject(
  path: string,
  { requireBaseline, webhook: posts = true, quick, full, ...flags }: QualifyOptions,
  env: NodeJS.ProcessEnv,
): Promise<PreparedProject> {
  const project = await loadProject(path);
  const { gate = DEFAULT_GATE, margins, channels, lines, styles, repeat, concurrency, rate } = project;
  const webhook = posts ? webhookOf(project, env) : undefined;
  if (project.agents.length * project.packs.length > MAX_RUNS) {
    throw refusal(project, ["packs"], `Every pack on every agent is more than ${MAX_RUNS} runs.`, "Split the project.");
  }
  const { keepAudio } = project;
  const keepAudioMs = await placed(project, ["keepAudio"], async () => (keepAudio ? ageMsOf(keepAudio) : undefined));
  const weighed = baselineOf(project);
  const isWeighed = Boolean(weighed.baseline || weighed.against);
  if (!isWeighed && (requireBaseline || flags.hypothesis !== undefined)) {
    const flag = requireBaseline ? "--require-baseline" : "--hypothesis";
    throw refusal(project, ["baseline"], `${flag} is for a comparison, and there is none.`, "Remove one of the two.");
  }
  const terms: Terms = {
    gate,
    today: new Date().toISOString().slice(0, 10),
    baseline: requireBaseline ? "required" : isWeighed ? "wanted" : "none",
    everyChannel: !channels && !weighed.against,
  };
  const kind = quick || full ? { quick, full } : project.check && { [project.check]: true };
  const common = {
    label: project.label,
    ...flags,
    ...weighed,
    ...kind,
    channels,
    lines,
    styles,
    repeat,
    concurrency,
    rate,
  };
  const weighing = {
    margins: { share: margins?.passRate ?? DEFAULT_MARGINS.share, replyMs: margins?.reply },
    mayLackBaseline: true,
    retriesInconclusive: true,
  };
  const parts: Part[] = [];
  for (const pack of await packsOf(project)) {
    for (const agent of agentsOf(project)) {
      const options = { ...common, pack, agent };
      const resumesSince = parts.at(-1)?.check.arms[0].run.startedAt;
      const check = await placed(project, [], () => prepareCheck(options, env, { ...weighing, resumesSince }));
      check.weighing.known = excusedIn(gate.known, check.arms[0].run, terms.today);
      check.weighing.lastly = (candidate, calls) => roundToSettle(candidate, terms, calls);
      parts.push({ options, check });
    }
  }
  const runs = parts.map(({ check }) => check.arms[0].run);
  const problems = gateProblems(project, runs);
  if (problems.length > 0) throw new InputError(problems);
  if (distinct(runs.map(({ pack, agent }) => JSON.stringify([pack.name, agent.name]))).length < runs.length) {
    const key = distinct(runs.map(({ pack }) => pack.name)).length < project.packs.length ? "packs" : "agents";
    throw refusal(project, [key], `Two ${key} have one name, and would share a baseline.`, "Rename or remove one.");
  }
  const folder = pathIn(project, project.outputs?.folder ?? DEFAULT_FOLDER);
  return { parts, terms, budget: budgetOf(project, parts), folder, webhook, keepAudioMs };
}

function refusal({ source }: Project, path: Path, cause: string, cure: string): InputError {
  return new InputError([source.at(path, { cause, cure })]);
}

/** Gives bad input that has no place of its own one in the project file. */
async function placed<T>(project: Project, path: Path, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof RigError) || error instanceof InputError || error.code !== "bad-input") throw error;
    throw refusal(project, path, error.message, error.hint ?? "Change the project file.");
  }
}

function agentsOf(project: Project): string[] {
  return project.agents.map((written, index) => {
    const file = agentReference(project, written);
    if (isAddress(written) || existsSync(file)) return file;
    const cure = "Give its path from this file's folder, or a sip: URI or a URL.";
    throw refusal(project, ["agents", index], `There is no agent file at ${file}.`, cure);
  });
}

async function packsOf(project: Project): Promise<string[]> {
  const references: string[] = [];
  for (const [index, written] of project.packs.entries()) {
    const reference = packReference(project, written);
    const { pack } = await placed(project, ["packs", index], () => openPack(reference));
    for (const [at, line] of (project.lines ?? []).entries()) {
      await placed(project, ["lines", at], async () => select(pack, { lines: [line] }));
    }
    references.push(reference);
  }
  return references;
}

export function baselineOf(project: Project): Pick<RunOptions, "baseline" | "against" | "control"> {
  const { baseline = "accepted", packs, agents } = project;
  if (typeof baseline !== "string") {
    const { against, control } = baseline;
    const file = pathIn(project, against);
    return { against: /[./\\]/.test(against) && existsSync(file) ? file : against, control };
  }
  if (/^(?:none|false|no|off)$/i.test(baseline)) return {};
  if (/^(?:accepted|baseline|true|yes|on)$/i.test(baseline)) return { baseline: true };
  const cure = "Write accepted, none, or { against: old-agent.yaml }.";
  if (/^latest$/i.test(baseline)) {
    throw refusal(project, ["baseline"], "Against the latest run, a slow decline would never be seen.", cure);
  }
  if (packs.length * agents.length === 1) return { baseline };
  throw refusal(project, ["baseline"], "One run cannot be the baseline of several packs or agents.", cure);
}

function budgetOf(project: Project, parts: Part[]): Budget {
  const planned = sum(parts, ({ check }) => plannedIn(check.arms));
  const { calls = sum(parts, ({ check }) => check.budget?.calls ?? 0), minutes } = project.budget ?? {};
  if (calls >= planned) return { calls, lengthMs: minutes && minutes * MINUTE_MS };
  const cause = `The budget is ${count(calls, "call")}, and ${planned} are planned.`;
  throw refusal(project, ["budget", "calls"], cause, "Raise it, or choose fewer calls.");
}
