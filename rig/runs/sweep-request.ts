import { suggest } from "../inputs/problems.ts";
import { RigError } from "../model/errors.ts";
import { MAX_CONCURRENCY } from "../model/limits.ts";
import { SWEEP_KINDS, SWEEP_UNITS, type SweepKind } from "../model/sweep.ts";
import { quote } from "../model/wording.ts";

export interface SweepRequest {
  kind: SweepKind;
  /** Absent asks for the default ones. */
  values?: number[];
}

const MAX_VALUES = 24;

interface Scale {
  what: string;
  min: number;
  max: number;
  /** What each unit multiplies by. */
  units: Map<string, number>;
  /** A bare number between 0 and this may have been meant in a larger unit. */
  bareFrom: number;
  example: string;
}

const scale = (what: string, [min, max]: [number, number], units: object, bareFrom: number, example: string): Scale => {
  return { what, min, max, units: new Map(Object.entries(units)), bareFrom, example };
};

const SCALES: Record<SweepKind, Scale> = {
  snr: scale("a signal-to-noise ratio", [-20, 60], { db: 1 }, 0, "20dB,10dB,0dB"),
  loss: scale("a rate of loss", [0, 100], { "%": 1 }, 1, "0%,5%,20%"),
  "barge-in": scale("a time after the tool request", [0, 60_000], { ms: 1, s: 1000 }, 20, "0ms,400ms,1.5s"),
  concurrency: scale("a whole number of calls", [1, MAX_CONCURRENCY], { call: 1, calls: 1 }, 0, "1,10,50"),
};

/** Reads `snr` or `snr=20,10,0`. */
export function parseSweep(typed: string): SweepRequest {
  const [, name = "", written] = /^([^=]*)(?:=(.*))?$/s.exec(typed) ?? [];
  const kind = SWEEP_KINDS.find((each) => each === name.trim().toLowerCase());
  if (!kind) {
    const hint = suggest(name, SWEEP_KINDS);
    throw new RigError({ code: "bad-input", message: `There is no sweep ${quote(name)}.`, hint });
  }
  if (written === undefined) return { kind };
  const items = written.split(",").filter((item) => item.trim() !== "");
  const values = [...new Set(items.map((item) => readValue(item.trim(), kind)))];
  if (values.length >= 2 && values.length <= MAX_VALUES) return { kind, values };
  throw new RigError({
    code: "bad-input",
    message: `A sweep needs from 2 to ${MAX_VALUES} different values, and this has ${values.length}.`,
    hint: `Write --sweep ${kind}=${SCALES[kind].example}, or --sweep ${kind} for the default ones.`,
  });
}

/** What follows a value where it is typed, and in a line's name. */
export function labelUnit(kind: SweepKind): string {
  return kind === "concurrency" ? "" : SWEEP_UNITS[kind];
}

function readValue(typed: string, kind: SweepKind): number {
  const { what, min, max, units, bareFrom, example } = SCALES[kind];
  const own = labelUnit(kind);
  const refuse = (why: string) =>
    new RigError({
      code: "bad-input",
      message: `In --sweep ${kind}, ${quote(typed)} ${why}.`,
      hint: `Give values from ${min}${own} to ${max}${own}, such as ${kind}=${example}.`,
    });
  const [, amount, unit] = /^([-+]?(?:\d+(?:\.\d+)?|\.\d+))\s*([a-z%]+)?$/i.exec(typed.replace(/^[−–]/, "-")) ?? [];
  const factor = unit ? units.get(unit.toLowerCase()) : 1;
  if (amount === undefined || factor === undefined) throw refuse(`is not ${what}`);
  const value = Number(amount) * factor;
  if (kind === "concurrency" && !Number.isInteger(value)) throw refuse(`is not ${what}`);
  if (value < min || value > max) throw refuse("is out of range");
  if (!unit && value > 0 && value < bareFrom) throw refuse("needs its unit");
  return Number(value.toFixed(3));
}
