import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Cron } from "croner";
import type { ApiSchedule } from "../../../reports/api/jobs.ts";
import { type Project, pathIn } from "../../../rig/inputs/load-project.ts";
import { InputError } from "../../../rig/inputs/problems.ts";
import type { Schedule } from "../../../rig/inputs/project/schedules.ts";
import type { Job } from "../../../rig/model/job.ts";
import { packReference } from "../../qualify/references.ts";
import type { ServiceContext } from "../context.ts";
import { problemOf } from "../problems.ts";

const NEWEST = { limit: 1, offset: 0 };

const entriesOf = (project?: Project) => Object.entries(project?.schedules ?? {});

function cronOf({ cron, timeZone }: Schedule): Cron {
  return new Cron(cron, { timezone: timeZone });
}

function argsOf(schedule: Schedule, project: Project, dataDir: string): string[] {
  const data = `--data=${dataDir}`;
  if (schedule.run === "qualify") {
    return ["qualify", data, ...(schedule.check ? [`--${schedule.check}`] : []), "--", project.source.file];
  }
  const pack = packReference(project, schedule.pack ?? project.packs[0] ?? "");
  const folder = resolve(pathIn(project, schedule.folder));
  const { sample, agent, agentSide, outbound } = schedule;
  const optional = [
    agent && `--agent=${resolve(pathIn(project, agent))}`,
    agentSide && `--agent-side=${agentSide}`,
    outbound && "--outbound",
  ];
  return [
    "import",
    data,
    `--pack=${pack}`,
    `--sample=${sample}`,
    ...optional.flatMap((flag) => flag || []),
    "--",
    folder,
  ];
}

/** A slip in a path is found now, and not in the night. */
export function assertSchedulable(project: Project): void {
  const problems = entriesOf(project).flatMap(([name, schedule]) => {
    if (schedule.run !== "import") return [];
    const paths = {
      folder: pathIn(project, schedule.folder),
      pack: schedule.pack && packReference(project, schedule.pack),
      agent: schedule.agent && pathIn(project, schedule.agent),
    };
    return Object.entries(paths).flatMap(([key, path]) => {
      const fault = { cause: `There is no ${key} at ${path}.`, cure: "Give its path from this file's folder." };
      return path && !existsSync(path) ? project.source.at(["schedules", name, key], fault) : [];
    });
  });
  if (problems.length > 0) throw new InputError(problems);
}

/** Gives the way to stop them. A turn that falls due while no service is running is not made up. */
export function startSchedules(context: ServiceContext): () => void {
  const { project, queue, dataDir, log } = context;
  if (!project || !queue) return () => {};
  const crons = entriesOf(project).map(([name, schedule]) => {
    const cron = cronOf(schedule);
    // A turn is known by when it was due, on which two services agree however late each wakes.
    let due = cron.nextRun();
    log?.info({ schedule: name, nextAt: due }, "schedule started");
    return cron.schedule(() => {
      const createdAt = due?.toISOString();
      due = cron.nextRun();
      try {
        queue.add({ kind: schedule.run, schedule: name, createdAt }, argsOf(schedule, project, dataDir));
      } catch (error) {
        log?.error({ schedule: name, ...problemOf(error, context) }, "turn could not be queued");
      }
    });
  });
  return () => {
    for (const cron of crons) cron.stop();
  };
}

export function schedulesOf({ project, store, now }: ServiceContext): ApiSchedule[] {
  const active = store.jobs.active(now().toISOString());
  return entriesOf(project).map(([name, schedule]) => {
    const cron = cronOf(schedule);
    const having = (...statuses: Job["status"][]) => store.jobs.list({ schedule: name, statuses }, NEWEST);
    const skipped = having("skipped");
    return {
      name,
      kind: schedule.run,
      cron: schedule.cron,
      timeZone: schedule.timeZone,
      description: cron.describe() ?? schedule.cron,
      nextAt: cron.nextRun(now())?.toISOString(),
      current: active.find((job) => job.schedule === name),
      last: having("finished", "failed", "cancelled").items[0],
      skipped: skipped.total,
      lastSkippedAt: skipped.items[0]?.createdAt,
    };
  });
}
