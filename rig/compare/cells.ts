import { RUNG_BELOW, RUNGS, type Rung } from "../model/agent.ts";
import type { Cell } from "../model/call.ts";
import { distinct } from "../model/collections.ts";
import type { KnownFailure } from "../model/comparison.ts";
import type { RequestedCall } from "../model/run.ts";
import { count, shortList } from "../model/wording.ts";

export const AXES = ["scenario", "channel", "style", "line"] as const;

export function cellOf({ scenario, channel, style, line }: Cell): Cell {
  return { scenario, channel, style, line };
}

export function cellId({ scenario, channel, style, line }: Cell): string {
  return `${scenario}\0${channel}\0${style}\0${line}`;
}

export function cellFromId(id: string): Cell {
  const [scenario, channel, style, line] = id.split("\0");
  return { scenario, channel, style, line } as Cell;
}

/** Whether it was asked for whatever had happened, and so is a fair sample of its cell. */
export function isPlanned({ purpose }: RequestedCall): boolean {
  return purpose !== "confirm";
}

/** An axis that the entry leaves out takes in every cell. */
export function namesCell(entry: KnownFailure, cell: Cell): boolean {
  return AXES.every((axis) => (entry[axis] ?? cell[axis]) === cell[axis]);
}

/** With no `requirement`, whether the whole cell is a known failure. With one, whether an entry names it there. */
export function isKnown(known: KnownFailure[], cell: Cell, requirement?: string): boolean {
  return known.some((entry) => entry.requirement === requirement && namesCell(entry, cell));
}

/** "greets in order-shipped on sip". */
export function describeKnown({ requirement, scenario, channel, style, line }: KnownFailure): string {
  const variant = [style, line].filter(Boolean).join(", ");
  return `${[requirement, scenario].filter(Boolean).join(" in ")}${channel ? ` on ${channel}` : ""}${variant && ` (${variant})`}`;
}

export function rungsBelow(rung: Rung): Rung[] {
  const below = RUNG_BELOW[rung];
  return below ? [...rungsBelow(below), below] : [];
}

/** Those that stand on none of the others. */
export function lowestOf(rungs: Rung[]): Rung[] {
  return RUNGS.filter((rung) => rungs.includes(rung) && !rungsBelow(rung).some((lower) => rungs.includes(lower)));
}

/** "3 cells, of a and b on sip". */
export function describeCells(cells: Cell[]): string {
  const names = (key: keyof Cell) => shortList(distinct(cells.map((cell) => cell[key])));
  return `${count(cells.length, "cell")}, of ${names("scenario")} on ${names("channel")}`;
}
