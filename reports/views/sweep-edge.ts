import { SWEEP_UNITS, type SweepKind } from "../../rig/model/sweep.ts";
import { count, list } from "../../rig/model/wording.ts";

/** The calls at one value of a sweep. */
export interface PointTally {
  value: number;
  passed: number;
  failed: number;
  /** Inconclusive, in error, never run, or with a barge-in that missed. */
  undecided: number;
}

export interface Edge {
  /**
   * `edge`: it passes up to a value, and fails at every decided one beyond. `uneven`: it passes again beyond a failure.
   * `window`: the same for a barge-in, where no moment is harder than another. `always`: no value was free of failures.
   */
  shape: "edge" | "uneven" | "window" | "always" | "none" | "undecided";
  /** The last value, before any failure, at which every decided call passed. */
  lastPass: number | null;
  firstFailure: number | null;
  /** Every value that places it had at least two decided calls, and they agreed. */
  confirmed: boolean;
  summary: string;
}

/** "10 dB", "5%". */
export function sweepValue(kind: SweepKind, value: number): string {
  if (kind === "concurrency") return count(value, "call");
  return `${value}${kind === "loss" ? "" : " "}${SWEEP_UNITS[kind]}`;
}

const decidedAt = ({ passed, failed }: PointTally) => passed + failed;

/** Reads only what was called: nothing is fitted, and nothing is claimed between two values. */
export function edgeOf(kind: SweepKind, points: PointTally[]): Edge {
  const at = (some: PointTally[]) => list(some.map(({ value }) => sweepValue(kind, value)));
  const decided = points.filter(decidedAt);
  const failing = decided.filter(({ failed }) => failed > 0);
  const clear = decided.filter(({ failed }) => failed === 0);
  const [first] = failing;
  const before = first ? decided.slice(0, decided.indexOf(first)) : decided;
  const [last, again] = [before.at(-1), clear.slice(before.length)];
  const ends = { lastPass: last?.value ?? null, firstFailure: first?.value ?? null };
  if (decided.length === 0) return { shape: "undecided", ...ends, confirmed: false, summary: "No call was decided." };

  const describe = (): [Edge["shape"], string, PointTally[]] => {
    if (!first) return ["none", `No failure at ${at(clear)}.`, clear];
    if (clear.length === 0) {
      const cure = kind === "barge-in" ? "Try it without the barge-in." : "Try it without the sweep.";
      return ["always", `Fails at every decided value, so the cause may lie elsewhere. ${cure}`, failing];
    }
    if (kind === "barge-in") return ["window", `Fails at ${at(failing)}; passes at ${at(clear)}.`, decided];
    if (last && again.length === 0) {
      return ["edge", `Starts to fail at ${at([first])}, with no failure as far as ${at([last])}.`, [last, first]];
    }
    return ["uneven", `No clean edge: it fails at ${at(failing)}, but passes at the harder ${at(again)}.`, decided];
  };
  const [shape, finding, placing] = describe();
  const mixed = placing.filter(({ passed, failed }) => passed > 0 && failed > 0);
  const single = placing.some((point) => decidedAt(point) < 2);
  const blank = points.filter((point) => decidedAt(point) === 0);
  const partly = clear.filter(({ undecided }) => undecided > 0);
  const sentences = [
    finding,
    mixed.length > 0 && `Repeats disagree at ${at(mixed)}.`,
    blank.length > 0 && `Nothing was decided at ${at(blank)}.`,
    partly.length > 0 && `Some calls were undecided at ${at(partly)}.`,
    single && first && "One call at a value is only a lead: confirm with --repeat 3.",
  ];
  const confirmed = shape !== "uneven" && !single && mixed.length === 0;
  return { shape, ...ends, confirmed, summary: sentences.filter(Boolean).join(" ") };
}
