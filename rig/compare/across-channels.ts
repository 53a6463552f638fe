import { distinct } from "../model/collections.ts";
import type { Movement } from "../model/comparison.ts";
import { list } from "../model/wording.ts";
import { lowestOf } from "./cells.ts";

/** What moved in the same way on several channels is one thing, and only its lowest rung points at the cause. */
export function acrossChannels(movements: Movement[]): Movement[] {
  const groups: [Movement, ...Movement[]][] = [];
  for (const movement of movements) {
    const group = groups.find((parts) => parts.every((part) => isSameElsewhere(part, movement)));
    if (group) group.push(movement);
    else groups.push([movement]);
  }
  return groups.map((parts) => (parts.length > 1 ? joined(parts) : parts[0]));
}

/** In other scenarios too, it may well be another fault. */
function isSameElsewhere(a: Movement, b: Movement): boolean {
  if (a.change !== b.change || a.of !== b.of || a.title !== b.title) return false;
  if (a.channels.some((channel) => b.channels.includes(channel))) return false;
  const scenarios = new Set(a.cells.map(({ scenario }) => scenario));
  return scenarios.size === 0 || b.cells.some(({ scenario }) => scenarios.has(scenario));
}

function joined(parts: [Movement, ...Movement[]]): Movement {
  const rungs = lowestOf(parts.flatMap((part) => part.rungs));
  const lowest = parts.filter((part) => part.rungs.some((rung) => rungs.includes(rung)));
  const details = parts.map(({ channels, detail }) => {
    const figures = detail.replace(/^There, /, "").replace(/^./, (first) => first.toLowerCase());
    return `On ${list(channels)}, ${figures}`;
  });
  return {
    ...(lowest[0] ?? parts[0]),
    detail: details.join(" "),
    requirements: distinct(parts.flatMap(({ requirements }) => requirements)),
    cells: parts.flatMap(({ cells }) => cells),
    channels: parts.flatMap(({ channels }) => channels),
    rungs,
    clues: distinct(lowest.flatMap(({ clues }) => clues)),
  };
}
