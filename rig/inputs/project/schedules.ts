import { Cron } from "croner";
import type { z } from "zod";
import { messageOf } from "../../model/errors.ts";
import { quote } from "../../model/wording.ts";
import { MAX_CALLS } from "../../runs/plan.ts";
import { timeZone } from "../pack/schema.ts";
import { type Context, fields, given, named, refuse } from "../schema/shapes.ts";
import { choice, flag, scalar, text, whole } from "../schema/values.ts";

export type Schedule = { cron: string; timeZone: string } & (
  | { run: "qualify"; check?: "quick" | "full" }
  /** `pack` is absent only in a project of one pack. */
  | {
      run: "import";
      folder: string;
      sample: number;
      pack?: string;
      agent?: string;
      agentSide?: "left" | "right";
      outbound?: boolean;
    }
);

const CRON_CURE = 'Write minute, hour, day, month and weekday in quotes, such as "0 2 * * *" for 02:00 each night.';
const SCHEDULE_CURE = 'Write { run: qualify, cron: "0 2 * * *" }.';

function readCron(typed: string, context: Context): string {
  const parts = typed.split(/\s+/);
  // The library also takes seconds, years and single dates, which a slip could be mistaken for.
  if (parts.length !== (typed.startsWith("@") ? 1 : 5) || typed.includes(":")) {
    return refuse(context, `${quote(typed)} is not the five fields of a cron line.`, CRON_CURE);
  }
  try {
    if (new Cron(typed, { timezone: "UTC" }).nextRun()) return parts.join(" ");
    return refuse(context, `${quote(typed)} never falls due.`, "Choose a day that its month has.");
  } catch (error) {
    const why = messageOf(error)
      .replace(/^CronPattern: /, "")
      .replace(/\.?$/, ".");
    return refuse(context, `${quote(typed)} is not a cron line. ${why}`, CRON_CURE);
  }
}

const keys = fields(
  {
    run: choice(["qualify", "import"], "something that a schedule can run").describe("What it runs."),
    cron: scalar(CRON_CURE, readCron, { type: "string" }).describe('When, such as "0 2 * * *".'),
    timeZone: timeZone.describe("The IANA time zone of the cron line. By default, UTC.").optional(),
    check: choice(["quick", "full"], "a kind of check").describe("For qualify: as --quick or --full.").optional(),
    folder: text.describe("For import: the folder of real calls.").optional(),
    sample: whole(1, MAX_CALLS).describe("For import: how many calls to take at each turn.").optional(),
    pack: text.describe("For import: the pack that assesses them. By default, the project's only one.").optional(),
    agent: text.describe("For import: an agent file, for its name, version, recogniser and judge.").optional(),
    agentSide: choice(["left", "right"], "a side").describe("For import: the agent's channel in stereo.").optional(),
    outbound: flag.describe("For import: the agent placed the calls.").optional(),
  },
  SCHEDULE_CURE,
);

function scheduleOf({ run, cron, timeZone = "UTC", ...rest }: z.output<typeof keys>, context: Context): Schedule {
  const { check, ...ofImport } = rest;
  for (const key of Object.keys(given(run === "qualify" ? ofImport : { check }))) {
    refuse(context, `${quote(key)} means nothing to ${run}.`, "Remove it.", [key]);
  }
  if (run === "qualify") return given({ run, cron, timeZone, check });
  const { folder, sample } = ofImport;
  if (folder !== undefined && sample !== undefined) return given({ run, cron, timeZone, ...ofImport, folder, sample });
  return refuse(
    context,
    "An import needs a folder and a sample.",
    "Add, for example, folder: recordings and sample: 20.",
  );
}

export const schedules = named(
  keys.transform(scheduleOf),
  'Write each schedule\'s name as a key, such as nightly: { run: qualify, cron: "0 2 * * *" }.',
);

export function refuseUnnamedPacks(
  project: { packs: string[]; schedules?: Record<string, Schedule> },
  context: Context,
) {
  for (const [name, schedule] of Object.entries(project.schedules ?? {})) {
    if (schedule.run !== "import" || schedule.pack !== undefined || project.packs.length === 1) continue;
    const cause = "The project has several packs, and this import does not say which assesses its calls.";
    refuse(context, cause, `Add pack: ${project.packs[0]}, or another.`, ["schedules", name]);
  }
}
