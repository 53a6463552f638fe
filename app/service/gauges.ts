// Figures that are read from the store at each scrape, so that they outlive a restart.
import { Gauge, type Registry } from "prom-client";
import { GATE_VERDICTS } from "../../rig/model/gate.ts";
import { JOB_STATUSES } from "../../rig/model/job.ts";
import { EXIT } from "../cli/host.ts";
import { packageVersion } from "../package-root.ts";
import type { ServiceContext } from "./context.ts";
import { schedulesOf } from "./jobs/schedules.ts";

type Sample = [labels: Record<string, string>, value: number];

const NEWEST = { limit: 1, offset: 0 };
const secondsOf = (iso: string) => Date.parse(iso) / 1000;

export function addGauges(registry: Registry, context: ServiceContext): void {
  const { store, project, now } = context;
  const ageOf = (iso: string) => now().getTime() / 1000 - secondsOf(iso);
  const gauge = (name: string, help: string, labelNames: string[], read: () => Sample[]) =>
    new Gauge({
      name: `sidetone_${name}`,
      help,
      labelNames,
      registers: [registry],
      collect() {
        this.reset();
        for (const [labels, value] of read()) this.set(labels, value);
      },
    });

  gauge("build_info", "Always 1.", ["version"], () => [[{ version: packageVersion }, 1]]);
  gauge("jobs", "Jobs in the store.", ["status"], () => {
    store.jobs.active(now().toISOString());
    return JOB_STATUSES.map((status) => [{ status }, store.jobs.list({ statuses: [status] }, NEWEST).total]);
  });

  // By schedule, so that an hourly quick check cannot hide what the night's full one found.
  const lastTurns = () =>
    Object.keys(project?.schedules ?? {}).flatMap((schedule) =>
      store.jobs
        .list({ schedule, statuses: ["finished", "failed"] }, NEWEST)
        .items.map((job) => ({ ...job, schedule })),
    );
  gauge("qualification_verdict", "1 for the verdict of a schedule's last qualification.", ["schedule", "verdict"], () =>
    lastTurns()
      .filter(({ kind }) => kind === "qualify")
      .flatMap(({ schedule, verdict = "error" }) =>
        [...GATE_VERDICTS, "error"].map((each): Sample => [{ schedule, verdict: each }, Number(each === verdict)]),
      ),
  );
  gauge("schedule_last_exit_code", "That of its last turn, or 3 if the turn's process died.", ["schedule"], () =>
    lastTurns().map(({ schedule, exitCode = EXIT.undecided }) => [{ schedule }, exitCode]),
  );
  gauge("schedule_last_age_seconds", "Time since its last turn ended.", ["schedule"], () =>
    lastTurns().map(({ schedule, createdAt, endedAt = createdAt }) => [{ schedule }, ageOf(endedAt)]),
  );

  const byChannel = ["pack", "agent", "channel"];
  const tallies = (read: (tally: ReturnType<typeof store.latest.tallies>[number]) => number) => () =>
    store.latest
      .tallies()
      .map((each): Sample => [{ pack: each.pack, agent: each.agent, channel: each.channel }, read(each)]);
  const last = "the last finished run of this pack on this agent";
  gauge(
    "last_run_pass_ratio",
    `Passes over planned calls, in ${last}.`,
    byChannel,
    tallies(({ passed, planned }) => passed / planned),
  );
  gauge(
    "last_run_planned_calls",
    `Planned calls, in ${last}.`,
    byChannel,
    tallies(({ planned }) => planned),
  );
  gauge(
    "last_run_age_seconds",
    `Time since the start of ${last}.`,
    byChannel,
    tallies(({ startedAt }) => ageOf(startedAt)),
  );

  gauge("schedule_next_timestamp_seconds", "When its next turn is due.", ["schedule"], () =>
    schedulesOf(context).flatMap(({ name, nextAt }): Sample[] =>
      nextAt ? [[{ schedule: name }, secondsOf(nextAt)]] : [],
    ),
  );
  gauge("schedule_skipped_turns", "Turns skipped because the one before had not ended.", ["schedule"], () =>
    schedulesOf(context).map(({ name, skipped }) => [{ schedule: name }, skipped]),
  );
}
