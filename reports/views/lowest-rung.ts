import { lowestOf, rungsBelow } from "../../rig/compare/cells.ts";
import type { Rung } from "../../rig/model/agent.ts";
import { distinct, groupBy } from "../../rig/model/collections.ts";
import { COPILOT_RUNGS } from "../../rig/model/copilot.ts";
import { CLEAN_LINE } from "../../rig/model/line.ts";
import { list } from "../../rig/model/wording.ts";
import type { FinishedCall } from "./call-facts.ts";

/** What one call showed of one problem. */
export interface Trial {
  call: FinishedCall;
  outcome: "passed" | "failed" | "undecided";
}

export interface LowestRung {
  rung: Rung;
  /** From the bottom up, in the scenarios and styles that failed. */
  below: { rung: Rung; state: "passed" | "undecided" | "not-run" }[];
  /** Present only when the calls agree well enough to name it. */
  layer?: string;
  /** What passed beneath it, and how far that goes to place the fault. */
  summary: string;
}

const LAYERS: Record<Rung, string> = {
  text: "the business logic",
  spoken: "the agent's speech synthesis",
  audio: "recognition or turn-taking",
  sip: "the phone path: signalling, narrowband codecs, packets or keys",
  webrtc: "the WebRTC path: negotiation, encryption or Opus",
};

/** Two repeats of one call, or this many different calls, are more than a lead. */
const AGREEING_CALLS = 3;
/** The share of a failing call's repeats that must fail too. */
const AGREEING_SHARE = 0.75;

const situationOf = ({ call: { key } }: Trial) => JSON.stringify([key.scenario, key.style]);
const cellOf = (trial: Trial) => JSON.stringify([situationOf(trial), trial.call.key.channel, trial.call.key.line]);
const passed = (trial: Trial) => trial.outcome === "passed";
const failed = (trial: Trial) => trial.outcome === "failed";

/** One rung, or the two siblings when both fail and nothing beneath them does. */
export function lowestRungs(trials: Trial[]): LowestRung[] {
  // A real call cannot be made again on another rung.
  if (trials.some(({ call }) => call.log.origin !== "simulated")) return [];
  const failing = groupBy(trials.filter(failed), ({ call }) => call.rung);
  return lowestOf([...failing.keys()]).map((rung) => {
    const failures = failing.get(rung) ?? [];
    // A pass in another scenario or style says nothing about these failures.
    const situations = new Set(failures.map(situationOf));
    return describe(
      rung,
      failures,
      trials.filter((trial) => situations.has(situationOf(trial))),
    );
  });
}

function describe(rung: Rung, failures: Trial[], peers: Trial[]): LowestRung {
  const below = standsOn(rung, failures).map((lower) => ({ rung: lower, state: stateOn(lower, peers) }));
  const beneath = (["passed", "undecided", "not-run"] as const).flatMap((state) => {
    const rungs = below.filter((lower) => lower.state === state).map((lower) => lower.rung);
    return rungs.length > 0 ? [`${list(rungs)} ${state.replace("-", " ")}`] : [];
  });
  const doubt = reasonToDoubt(rung, failures, peers);
  // A call that was turned away never met its rung's layer.
  const isRejected = failures.every(({ call }) => call.log.ending.reason === "rejected");
  const layer = isRejected ? "how the agent takes calls there" : LAYERS[rung];
  const sentences = [
    beneath.length > 0 && `Below it, ${beneath.join("; ")}.`,
    doubt ?? `${failures.length} calls agree: look at ${layer}.`,
  ];
  return { rung, below, layer: doubt ? undefined : layer, summary: sentences.filter(Boolean).join(" ") };
}

/** Lowest first. */
function standsOn(rung: Rung, [first]: Trial[]): Rung[] {
  return rungsBelow(rung).filter((lower) => !first?.call.log.job.caller.conversation || COPILOT_RUNGS.includes(lower));
}

function stateOn(rung: Rung, peers: Trial[]): LowestRung["below"][number]["state"] {
  const there = peers.filter(({ call }) => call.rung === rung);
  if (there.length === 0) return "not-run";
  return there.some(passed) ? "passed" : "undecided";
}

/** Why the layer cannot be named, if it cannot. */
function reasonToDoubt(rung: Rung, failures: Trial[], peers: Trial[]): string | undefined {
  const cells = new Set(failures.map(cellOf));
  const decided = failures.length + peers.filter((trial) => passed(trial) && cells.has(cellOf(trial))).length;
  if (failures.length < decided * AGREEING_SHARE) {
    return `It comes and goes (${failures.length} of ${decided} repeats), so the rung is only a lead.`;
  }
  if (failures.length < AGREEING_CALLS && cells.size === failures.length) {
    return `${failures.length === 1 ? "One failure is" : "Two failures are"} only a lead: confirm with --repeat 3.`;
  }
  const lines = distinct(failures.map(({ call }) => call.key.line));
  const passedHere = peers.filter((trial) => passed(trial) && trial.call.rung === rung);
  if (!lines.includes(CLEAN_LINE) && passedHere.some(({ call }) => call.key.line === CLEAN_LINE)) {
    return `It passed on a clean line: look at how the agent copes with ${list(lines)}.`;
  }
  const lower = standsOn(rung, failures).at(-1);
  if (lower && stateOn(lower, peers) !== "passed") return `Without a pass on ${lower}, the fault may lie lower.`;
  return otherChannelsPassed(rung, failures, peers);
}

/** A fault in a layer would also show on every other channel that has that layer. */
function otherChannelsPassed(rung: Rung, failures: Trial[], peers: Trial[]): string | undefined {
  const channels = distinct(failures.map(({ call }) => call.key.channel));
  const others = peers.filter(
    ({ call }) => !channels.includes(call.key.channel) && (call.rung === rung || rungsBelow(call.rung).includes(rung)),
  );
  if (others.some(failed) || !others.some(passed)) return undefined;
  const passing = distinct(others.filter(passed).map(({ call }) => call.key.channel));
  return `It passed on ${list(passing)}: look at what is particular to ${list(channels)}.`;
}
