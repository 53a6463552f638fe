import { DEFAULT_GATE, type Gate, type LatencyLimit } from "../../model/gate.ts";
import { MAX_CONCURRENCY } from "../../model/limits.ts";
import { STYLES } from "../../model/pack.ts";
import { quote } from "../../model/wording.ts";
import { MAX_CALLS } from "../../runs/plan.ts";
import { share } from "../pack/lines.ts";
import { either, fields, given, named, oneOrMore, refuse } from "../schema/shapes.ts";
import { choice, DATE_CURE, duration, flag, format, isDate, name, scalar, text, whole } from "../schema/values.ts";
import { refuseUnnamedPacks, schedules } from "./schedules.ts";

const MAX_MINUTES = 10_000;

const date = scalar(
  DATE_CURE,
  (typed, context) => (isDate(typed) ? typed : refuse(context, `${quote(typed)} is not a date.`, DATE_CURE)),
  { type: "string", pattern: "^\\d{4}-\\d\\d-\\d\\d$" },
);

const WAIVER_CURE = "Write { scenario: order-late, ticket: SHOP-12, expires: 2031-03-14 }.";
const waiver = fields(
  {
    scenario: name.describe("The scenario that fails. With no requirement, its calls count in no rate.").optional(),
    requirement: name.describe("The requirement that fails. A critical one is excused only by its name.").optional(),
    channel: name.describe("Only on this channel.").optional(),
    style: choice(STYLES, "a style").describe("Only in this style.").optional(),
    line: name.describe("Only on this line.").optional(),
    pack: text.describe("Only in the pack of this name.").optional(),
    agent: text.describe("Only for the agent of this name.").optional(),
    ticket: text.describe("Where it is being followed up."),
    expires: date.describe("The last day on which it is excused, in UTC."),
  },
  WAIVER_CURE,
).transform((entry, context) =>
  entry.scenario || entry.requirement
    ? given(entry)
    : refuse(context, "This known failure names no scenario and no requirement.", WAIVER_CURE),
);

const limit = duration("1ms", "10min").optional();
const percentiles = { p50: limit, p90: limit, p95: limit, p99: limit };
const LATENCY_CURE = "Write limits such as { p50: 900ms, p95: 2s }.";

function limitsOf(written: Record<string, number | undefined>, channel?: string): LatencyLimit[] {
  return Object.entries(written).flatMap(([key, limitMs]) =>
    limitMs === undefined ? [] : [given({ channel, percentile: Number(key.slice(1)), limitMs })],
  );
}

const latency = fields(
  {
    ...percentiles,
    channels: named(fields(percentiles, LATENCY_CURE), "Write each channel as a key, such as sip: { p95: 2s }.")
      .describe("Limits for one channel each.")
      .optional(),
  },
  LATENCY_CURE,
).transform(({ channels = {}, ...overall }) => [
  ...limitsOf(overall),
  ...Object.entries(channels).flatMap(([channel, own]) => limitsOf(own, channel)),
]);

const gate = fields(
  {
    minPassRate: share.describe("Confirmed passes over all planned calls.").optional(),
    maxInconclusive: share.describe("Calls that were inconclusive, in error or never made. Default: 10%.").optional(),
    latency: latency.describe("The longest reply times, by percentile.").optional(),
    known: oneOrMore(waiver, WAIVER_CURE, 0).describe("Failures that are excused until a date.").optional(),
  },
  "Write the gate's keys, such as { minPassRate: 90% }.",
).transform((written): Gate => ({ ...DEFAULT_GATE, ...given(written) }));

const BASELINE_CURE = "Write accepted, none, a run's id, or { against: old-agent.yaml }.";
const live = fields(
  {
    against: text.describe("Another of the agent's channels, or another agent, which is called alongside."),
    control: flag.describe("Whether it is called twice, to show natural variation. Default: true.").optional(),
  },
  BASELINE_CURE,
);

const margins = fields(
  {
    passRate: share
      .transform((value, context) =>
        value >= 0.01 && value <= 0.5 ? value : refuse(context, "This margin is out of range.", "Write 1% to 50%."),
      )
      .describe("How far a rate can move and be unchanged. Default: 15%.")
      .optional(),
    reply: duration("1ms", "60s").describe("The same for the reply time.").optional(),
  },
  "Write { passRate: 15%, reply: 100ms }.",
);

export const projectSchema = fields(
  {
    format,
    agents: oneOrMore(text, "List agent files, such as [agent.yaml].").describe("Agent files, or addresses."),
    packs: oneOrMore(text, "List packs, such as [pack.yaml, telephony].").describe(
      "Files, folders or shipped packs. Each is run on each agent.",
    ),
    channels: oneOrMore(name, "List channels, such as [text, sip].").describe("Default: all.").optional(),
    lines: oneOrMore(name, "List lines, such as [clean, noisy].").describe("Default: clean.").optional(),
    styles: oneOrMore(choice(STYLES, "a style"), "List styles, such as [calm, hurried].")
      .describe("Default: calm.")
      .optional(),
    repeat: whole(1, MAX_CALLS).describe("How many times each call is planned. Default: 1.").optional(),
    check: choice(["quick", "full"], "a kind of check").describe("As --quick or --full.").optional(),
    concurrency: whole(1, MAX_CONCURRENCY).describe("Calls at once.").optional(),
    label: text.describe("As --label: only workers with this label hold the calls.").optional(),
    rate: whole(1, MAX_CALLS).describe("New calls a minute on a channel.").optional(),
    baseline: either([text, live], BASELINE_CURE)
      .describe("accepted (the default), none, a run's id, or a live one.")
      .optional(),
    budget: fields(
      {
        calls: whole(1, MAX_CALLS).describe("Attempts in all, with retries and fresh repeats.").optional(),
        minutes: whole(1, MAX_MINUTES).describe("No call starts later than this.").optional(),
      },
      "Write { calls: 200, minutes: 30 }.",
    )
      .describe("Shared by all the runs.")
      .optional(),
    margins: margins.describe("What counts as unchanged.").optional(),
    gate: gate.describe("What each run is held to, besides its baseline.").optional(),
    outputs: fields(
      {
        folder: text.describe("Where the reports go. Default: sidetone-report.").optional(),
        webhook: text.describe('Where a summary is posted, such as "${SLACK_WEBHOOK}".').optional(),
      },
      'Write { folder: reports, webhook: "${SLACK_WEBHOOK}" }.',
    ).optional(),
    keepAudio: text.describe("An age, such as 14d. Older audio is pruned after each qualification.").optional(),
    schedules: schedules.describe("What `sidetone serve` runs by itself, by name.").optional(),
  },
  "A project file names its agents and packs, such as agents: agent.yaml and packs: pack.yaml.",
).superRefine(refuseUnnamedPacks);
