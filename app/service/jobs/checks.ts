// A check that the desk asks for: the command that makes it, and what that would take.
import type { ApiCheck, ApiForecast } from "../../../reports/api/jobs.ts";
import { choiceView } from "../../../reports/views/choice.ts";
import type { Project } from "../../../rig/inputs/load-project.ts";
import { groupBy } from "../../../rig/model/collections.ts";
import { count } from "../../../rig/model/wording.ts";
import { estimateOf } from "../../../rig/runs/estimate.ts";
import { known, select } from "../../../rig/runs/selection.ts";
import { prepareCheck } from "../../check-change.ts";
import { estimateLines, historyOf, holdoutNote } from "../../cli/forecast.ts";
import { openPack } from "../../packs.ts";
import { baselineOf } from "../../qualify/prepare.ts";
import type { RunOptions } from "../../run-options.ts";
import { QUEUE_VARIABLE } from "../../workers/names.ts";
import { found, refusal } from "../api.ts";
import { agentsOf, openAgent, packsOf } from "../catalogue.ts";
import type { ServiceContext } from "../context.ts";

const DEFAULT_REPEAT = 5;

export interface Planned {
  options: RunOptions;
  names: { pack: string; agent: string };
  /** The project wants a comparison, and no run has been accepted yet. */
  lacksBaseline: boolean;
}

/** Each name in the request only picks one from the project's own files. */
export async function planCheck(
  check: ApiCheck,
  project: Project,
  { store, dataDir, env }: ServiceContext,
): Promise<Planned> {
  const { kind } = check;
  if (kind !== "consistency" && (check.repeat !== undefined || check.scenario !== undefined)) {
    throw refusal(400, { message: `A ${kind} check chooses its own calls.`, hint: "Leave out repeat and scenario." });
  }
  const packEntry = found(
    packsOf(project).find(({ id }) => id === check.pack),
    "such pack in the project",
  );
  const agentEntry = found(
    agentsOf(project).find(({ id }) => id === check.agent),
    "such agent in the project",
  );
  const { pack } = await openPack(packEntry.reference);
  const agent = await openAgent(agentEntry, project, env);
  const scenarios = check.scenario === undefined ? undefined : select(pack, { scenarios: [check.scenario] }).scenarios;
  const weighed = baselineOf(project);
  const lacksBaseline = weighed.baseline === true && !store.baselineOf(pack.name, agent.name);
  const isWeighed = !lacksBaseline && Boolean(weighed.baseline || weighed.against);
  const margin = project.margins?.passRate;
  const options: RunOptions = {
    pack: packEntry.reference,
    agent: agentEntry.reference,
    data: dataDir,
    channels: check.channels
      ? known(
          "channel",
          check.channels,
          agent.channels.map(({ name }) => name),
        )
      : project.channels,
    scenarios: scenarios?.map(({ id }) => id),
    lines: project.lines,
    styles: kind === "full" ? undefined : project.styles,
    concurrency: project.concurrency,
    rate: project.rate,
    label: project.label,
    ...(kind === "consistency" ? { repeat: check.repeat ?? DEFAULT_REPEAT } : { [kind]: true, repeat: project.repeat }),
    ...(isWeighed && { ...weighed, margin: margin && Math.round(100 * margin) }),
  };
  return { options, names: { pack: pack.name, agent: agent.name }, lacksBaseline };
}

/** Each value is joined to its flag, and the pack follows `--`, so that none can be read as a flag itself. */
export function argsOf({ pack, channels, scenarios, lines, styles, control, ...rest }: RunOptions): string[] {
  const values = { ...rest, channel: channels, scenario: scenarios, line: lines, style: styles };
  const flags = Object.entries(values).flatMap(([flag, value]) =>
    [value ?? []].flat().map((each) => (each === true ? `--${flag}` : `--${flag}=${each}`)),
  );
  return ["run", ...flags, ...(control === false ? ["--no-control"] : []), "--", pack];
}

/** As `--dry-run`: it dials nothing. */
export async function forecastCheck({ options, lacksBaseline }: Planned, env: NodeJS.ProcessEnv): Promise<ApiForecast> {
  const prepared = await prepareCheck({ ...options, queue: env[QUEUE_VARIABLE] }, env);
  const { arms, stored, budget } = prepared;
  const [{ run }] = arms;
  const history = historyOf(prepared, options.data);
  const { lengthMs, basis } = estimateOf({ arms, history, concurrency: run.concurrency });
  const jobs = arms.flatMap((arm) => arm.jobs);
  const choice = choiceView(run);
  const unfit = run.leftOut.length > 0 && `${count(run.leftOut.length, "call")} cannot be made on these channels.`;
  const notes = [
    ...`${estimateLines(prepared, history)}${holdoutNote(prepared)}`.split("\n"),
    unfit,
    ...(choice?.notes ?? []),
  ];
  return {
    calls: jobs.length,
    mostCalls: budget?.calls,
    lengthMs: Math.round(lengthMs),
    isGuess: basis.guess === jobs.length,
    channels: [...groupBy(jobs, ({ channel }) => channel.name)].map(([name, own]) => ({
      name,
      calls: own.length,
      local: own.every(({ channel }) => channel.local),
    })),
    baseline: stored ? "stored" : arms.length > 1 ? "live" : lacksBaseline ? "missing" : "none",
    baselineRunId: stored?.run.id,
    notes: notes.flatMap((note) => (note ? note.replaceAll("--full", "a full check") : [])),
    chosen: choice?.chosen,
  };
}
