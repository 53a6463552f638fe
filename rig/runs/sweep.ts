import type { CallJob } from "../model/call.ts";
import { badInput } from "../model/errors.ts";
import type { Interrupt } from "../model/injection.ts";
import { CLEAN_LINE, type LineSpec } from "../model/line.ts";
import type { Pack, Scenario } from "../model/pack.ts";
import { stepsIn } from "../model/steps.ts";
import type { Sweep, SweepKind, SweepPoint } from "../model/sweep.ts";
import type { Capabilities } from "../ports/channel.ts";
import type { Selected } from "./selection.ts";
import { labelUnit, parseSweep } from "./sweep-request.ts";

const DEFAULT_VALUES = { snr: [30, 20, 15, 10, 5, 0], loss: [0, 2, 5, 10, 20, 40], concurrency: [1, 2, 5, 10, 20] };
/** With fewer calls for each place, a level would be all ramp up and ramp down. */
const CALLS_PER_PLACE = 2;
/** A barge-in's default moments: shares of the tool's delay, then times after its answer. */
const DURING_TOOL = [0, 0.25, 0.5, 0.75, 1];
const AFTER_TOOL_MS = [500, 1500];
const GRID_MS = 100;

type Varied = Pick<CallJob, "caller" | "line" | "atOnce">;

/** Settles the values of `--sweep`, or refuses a sweep that cannot apply to this run. */
export function sweepOf(typed: string, pack: Pack, { scenarios, lines }: Selected, servesWorld: boolean): Sweep {
  const { kind, values: given } = parseSweep(typed);
  const [[name, line] = [CLEAN_LINE, {}], another] = lines;
  if (another) throw badInput("A sweep varies one thing, so it runs on one line.", "Give --line once, or not at all.");
  const values =
    kind === "barge-in" ? momentsOf(given, pack, scenarios, line, servesWorld) : (given ?? DEFAULT_VALUES[kind]);
  const base = name === CLEAN_LINE ? "" : `${name}+`;
  const points = values
    .toSorted((a, b) => (kind === "snr" ? b - a : a - b))
    .map((value) => ({ value, line: `${base}${kind}=${value}${labelUnit(kind)}` }));
  return { kind, points };
}

function momentsOf(
  given: number[] | undefined,
  pack: Pack,
  scenarios: Scenario[],
  line: LineSpec,
  servesWorld: boolean,
): number[] {
  const delaysMs = scenarios.flatMap((scenario) =>
    toolCuesIn(unvaried(scenario, line)).map(({ tool = "" }) => {
      const rules = [scenario.world, pack.world].flatMap((world) => world?.tools[tool] ?? []);
      return Math.max(0, ...rules.map(({ delayMs = 0 }) => delayMs));
    }),
  );
  if (delaysMs.length === 0) {
    const fit = pack.scenarios.find((scenario) => toolCuesIn(unvaried(scenario, line)).length > 0);
    throw badInput(
      "No chosen scenario has a barge-in that is timed from a tool request, so there is none to move.",
      `${fit ? `Try --scenario ${fit.id}, or add` : "Add"} to a caller: interjections: [{ say: "Hello?", interrupt: { tool: NAME } }]`,
    );
  }
  if (!servesWorld) {
    throw badInput(
      "A barge-in is timed from a tool request, and this agent's tools do not go through the rig.",
      "Add `world` to the agent file.",
    );
  }
  const delayMs = Math.max(...delaysMs);
  const momentsMs = [...DURING_TOOL.map((share) => share * delayMs), ...AFTER_TOOL_MS.map((ms) => delayMs + ms)];
  return given ?? [...new Set(momentsMs.map((ms) => Math.round(ms / GRID_MS) * GRID_MS))];
}

/** Why the sweep would change nothing in this scenario on this channel, if it would not. */
export function unsweepable({ kind }: Sweep, call: Varied, { sends }: Capabilities): string | undefined {
  if (kind === "concurrency") return undefined;
  if (call.caller.conversation) return "a sweep acts on a line, and a copilot's call has none";
  if (sends === "text") return "a sweep acts on audio, and this caller types";
  if (kind === "barge-in" && toolCuesIn(call).length === 0) return "it has no barge-in timed from a tool request";
  return undefined;
}

/** A scenario's caller, and its own line under the run's. */
export function unvaried(scenario: Scenario, line: LineSpec): Varied {
  return { caller: scenario.caller, line: { ...scenario.line, ...line } };
}

/** The same call at one value. A step's own noise or loss follows too, or it would hide the sweep while it lasts. */
export function varied(call: Varied, kind: SweepKind, { value }: SweepPoint): Varied {
  if (kind === "concurrency") return { ...call, atOnce: value };
  const copy = structuredClone(call);
  const stepLines = stepsIn(copy.caller).flatMap(({ line }) => line ?? []);
  if (kind === "barge-in") for (const cue of toolCuesIn(copy)) cue.afterMs = value;
  else if (kind === "snr") {
    for (const line of [copy.line, ...stepLines.filter(({ noise }) => noise)])
      line.noise = { ...line.noise, snrDb: value };
  } else {
    for (const line of [copy.line, ...stepLines.filter(({ loss }) => loss)])
      line.loss = { ...line.loss, share: value / 100 };
  }
  return copy;
}

/** How often a level of a load test repeats its round of calls. Whole rounds give every level the same mix. */
export function roundsAt(atOnce: number, callsInRound: number, repeat: number): number {
  return repeat * Math.ceil((CALLS_PER_PLACE * atOnce) / callsInRound);
}

function toolCuesIn({ caller, line }: Varied): Interrupt[] {
  return [...(caller.interjections ?? []), ...(line.interjections ?? [])]
    .map(({ interrupt }) => interrupt)
    .filter(({ from }) => from === "tool");
}
