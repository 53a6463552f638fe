import type { AgentSpec, ChannelSummary } from "../model/agent.ts";
import type { CallJob, CallKey } from "../model/call.ts";
import type { Chosen } from "../model/choice.ts";
import { distinct, groupBy, sum } from "../model/collections.ts";
import { RigError } from "../model/errors.ts";
import { type LineSpec, PRESET_LINES } from "../model/line.ts";
import { type Scenario, STYLES } from "../model/pack.ts";
import { deriveSeed } from "../model/random.ts";
import type { LeftOut } from "../model/run.ts";
import type { Sweep, SweepPoint } from "../model/sweep.ts";
import type { Capabilities } from "../ports/channel.ts";
import { refuseOtherKind } from "./copilot-fit.ts";
import { lineUnfitness, unfitness } from "./fitness.ts";
import { refuseIdleForward, unstageable, type WorldInputs, worldFor } from "./plan-world.ts";
import type { Selected } from "./selection.ts";
import { roundsAt, unsweepable, unvaried, varied } from "./sweep.ts";

export { worldKindOf } from "./plan-world.ts";

export const MAX_CALLS = 100_000;

export interface PlanInputs extends WorldInputs {
  selected: Selected;
  channels: { summary: ChannelSummary; capabilities: Capabilities }[];
  numbers: AgentSpec["numbers"];
  seed: number;
  sweep?: Sweep;
  transcribesAfter?: boolean;
  /** Of a quick check: the only calls to make. */
  chosen?: Chosen[];
  newCallId(): string;
}

export interface Plan {
  jobs: CallJob[];
  leftOut: LeftOut[];
  /** A further call in one of the planned cells. `index` is its place in the run. */
  jobFor(key: CallKey, index: number): CallJob;
}

interface Cell {
  scenario: Scenario;
  channel: ChannelSummary;
  capabilities: Capabilities;
  line: [string, LineSpec];
  point?: SweepPoint;
}

/** Every call of a run, a scenario at a time, so that its channels are dialled side by side. */
export function planCalls(inputs: PlanInputs): Plan {
  const { selected, chosen } = inputs;
  const chosenLines = chosen?.flatMap(({ variants }) => variants.map(({ line }) => line)) ?? [];
  refuseOtherKind(inputs.pack, inputs.channels);
  refuseIdleForward(
    inputs,
    inputs.channels.map(({ capabilities }) => capabilities),
  );
  const { cells, leftOut } = fittingCells(alsoOn(chosenLines, inputs));
  const variants = new Map(chosen?.map((each) => [each.scenario, each.variants]));
  const wanted = (scenario: string, line?: string) =>
    variants.get(scenario)?.filter((each) => each.line === (line ?? each.line)) ?? [];
  const round = (chosen ? STYLES : selected.styles).flatMap((style) =>
    cells
      .filter(({ scenario, line }) => !chosen || wanted(scenario.id, line[0]).some((each) => each.style === style))
      .map((cell) => ({ style, cell })),
  );
  const batches = batchesOf(round, inputs);
  refuseBadSize(
    sum(batches, ({ calls, rounds }) => calls.length * rounds),
    leftOut,
  );
  if (inputs.transcribesAfter) refuseListeners(round.map(({ cell }) => cell));
  const jobs: CallJob[] = [];
  for (const { calls, rounds } of batches) {
    for (let repeat = 1; repeat <= rounds; repeat++) {
      for (const { style, cell } of calls) {
        const line = cell.point?.line ?? cell.line[0];
        const key = { scenario: cell.scenario.id, channel: cell.channel.name, style, line, repeat };
        jobs.push(jobOf(inputs, cell, key, jobs.length));
      }
    }
  }
  const jobFor = (key: CallKey, index: number) => {
    const fits = ({ scenario, channel, line, point }: Cell) =>
      scenario.id === key.scenario && channel.name === key.channel && (point?.line ?? line[0]) === key.line;
    // A quick check that is resumed may have chosen a line that the command does not name.
    const cell = cells.find(fits) ?? fittingCells(alsoOn([key.line], inputs)).cells.find(fits);
    if (!cell) throw new RigError({ code: "internal", message: `${key.scenario} was not planned on ${key.channel}.` });
    return jobOf(inputs, cell, key, index);
  };
  return {
    jobs,
    jobFor,
    leftOut: leftOut.filter(({ scenario, line }) => !chosen || wanted(scenario, line).length > 0),
  };
}

/** A load test takes one channel at a time, from its lowest level up, and a higher level needs more rounds. */
function batchesOf<Call extends { cell: Cell }>(round: Call[], { sweep, channels, selected: { repeat } }: PlanInputs) {
  if (sweep?.kind !== "concurrency") return [{ calls: round, rounds: repeat }];
  return channels.flatMap(({ summary }) =>
    sweep.points.flatMap((point) => {
      const calls = round.filter(({ cell }) => cell.channel === summary && cell.point === point);
      return calls.length > 0 ? { calls, rounds: roundsAt(point.value, calls.length, repeat) } : [];
    }),
  );
}

/** The selected scenarios that can be called, each with the channels that can call it. */
export function callableOn(inputs: PlanInputs): Map<Scenario, string[]> {
  const byScenario = groupBy(fittingCells(inputs).cells, ({ scenario }) => scenario);
  return new Map(
    [...byScenario].map(([scenario, own]) => [scenario, distinct(own.map(({ channel }) => channel.name))]),
  );
}

function alsoOn(names: string[], inputs: PlanInputs): PlanInputs {
  const { pack, selected } = inputs;
  const more = Object.entries({ ...PRESET_LINES, ...pack.lines }).filter(
    ([name]) => names.includes(name) && !selected.lines.some(([each]) => each === name),
  );
  return { ...inputs, selected: { ...selected, lines: [...selected.lines, ...more] } };
}

function fittingCells(inputs: PlanInputs): { cells: Cell[]; leftOut: LeftOut[] } {
  const { selected, channels, sweep } = inputs;
  const cells: Cell[] = [];
  const leftOut: LeftOut[] = [];
  for (const scenario of selected.scenarios) {
    for (const { summary: channel, capabilities } of channels) {
      const where = { scenario: scenario.id, channel: channel.name };
      const reason = unfitness(scenario, channel, capabilities) ?? unstageable(inputs, scenario);
      if (reason) leftOut.push({ ...where, reason });
      for (const line of reason ? [] : selected.lines) {
        const unswept = sweep && unsweepable(sweep, unvaried(scenario, line[1]), capabilities);
        const idle = lineUnfitness(line[1], scenario, capabilities);
        if (unswept) leftOut.push({ ...where, reason: unswept });
        else if (idle) leftOut.push({ ...where, line: line[0], reason: idle });
        else
          for (const point of sweep?.points ?? [undefined])
            cells.push({ scenario, channel, capabilities, line, point });
      }
    }
  }
  return { cells, leftOut };
}

function refuseListeners(cells: Cell[]): void {
  const listening = cells.filter(
    ({ scenario, capabilities }) => capabilities.hears === "audio" && scenario.caller.kind !== "script",
  );
  const [first, ...more] = distinct(listening.map(({ scenario }) => scenario.id));
  if (!first) return;
  throw new RigError({
    code: "bad-input",
    message: `The caller of ${first}${more.length > 0 ? ` and ${more.length} more` : ""} answers what it hears, so the call cannot be transcribed afterwards.`,
    hint: "Choose scenarios whose caller has a script, or leave out --transcribe-after.",
  });
}

function refuseBadSize(calls: number, [first]: LeftOut[]): void {
  if (calls > MAX_CALLS) {
    const message = `That is ${calls} calls, and one run makes at most ${MAX_CALLS}.`;
    throw new RigError({ code: "bad-input", message, hint: "Lower --repeat, or choose fewer scenarios." });
  }
  if (calls > 0) return;
  const why = first ? ` ${first.scenario} cannot run on ${first.channel}: ${first.reason}.` : "";
  throw new RigError({
    code: "bad-input",
    message: `There is no call to make.${why}`,
    hint: "Choose other scenarios or channels.",
  });
}

/** No real number has area code 555. */
export function callerIdAt(index: number, numbers: string[]): string {
  return numbers[index % numbers.length] ?? `+1555${String(index + 100_000).padStart(7, "0")}`;
}

function jobOf(inputs: PlanInputs, cell: Cell, key: CallKey, index: number): CallJob {
  const { pack, numbers, seed, sweep, newCallId } = inputs;
  const { scenario, channel, capabilities, line, point } = cell;
  const call = unvaried(scenario, line[1]);
  return {
    id: newCallId(),
    key,
    // The channel and a sweep's value are left out, so that each meets the same caller and the same noise.
    seed: deriveSeed(seed, key.scenario, key.style, line[0], key.repeat),
    channel,
    ...(sweep && point ? varied(call, sweep.kind, point) : call),
    from: scenario.from ?? callerIdAt(index, numbers),
    ...worldFor(inputs, scenario, capabilities),
    ...(capabilities.transfers && { seesTransfers: true }),
    ...(capabilities.causes && { seesCauses: true }),
    ...(inputs.transcribesAfter && capabilities.hears === "audio" && { transcribedAfter: true }),
    today: pack.today,
    ...(pack.language && { language: pack.language }),
    limits: pack.limits,
  };
}
