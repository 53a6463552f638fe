// The tool calls and mechanisms behind an answer, and how two lists of them differ.
import { isDeepStrictEqual } from "node:util";
import type { ClaimedCall } from "../measure/claims.ts";
import type { CallEvent, CallLog } from "../model/call.ts";
import { type Deed, nameOfDeed } from "../model/replay.ts";
import { isJsonObject, type Json } from "../model/values.ts";
import { shortList } from "../model/wording.ts";

const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
const INSTANT = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)/g;
/** How far the agent's clock may be from the rig's. */
const SKEW_MS = 60_000;

export function deedsOf(events: CallEvent[], claims: ClaimedCall[], log: CallLog): Deed[] {
  const timed = [...events, ...claims].flatMap((event): [number, Deed][] => {
    if (event.type === "mechanism") return [[event.atMs, { kind: "mechanism", name: event.name, reported: true }]];
    if (event.type !== "tool" && event.type !== "claim") return [];
    const args = event.args !== undefined && { args: steady(event.args, log) };
    return [
      [event.atMs, { kind: "tool", name: event.tool, ...args, ...(event.type === "claim" && { reported: true }) }],
    ];
  });
  return timed.sort(([a], [b]) => a - b).map(([, deed]) => deed);
}

/** A copy without what is new in every call: its id, the time, and ids that the agent made up. */
function steady(value: Json, log: CallLog): Json {
  if (Array.isArray(value)) return value.map((item) => steady(item, log));
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, steady(item, log)]));
  if (typeof value !== "string") return value;
  const { job, attempt, startedAt, ending } = log;
  const isNow = (instant: string) => {
    const intoMs = Date.parse(instant) - Date.parse(startedAt);
    return intoMs > -SKEW_MS && intoMs < ending.atMs + SKEW_MS;
  };
  const wasGiven = (id: string) =>
    JSON.stringify([job.world, log.events.map((event) => "result" in event && event.result)]).includes(id);
  return value
    .replaceAll(attempt === 1 ? job.id : `${job.id}-${attempt}`, "[call id]")
    .replace(UUID, (id) => (wasGiven(id) ? id : "[new id]"))
    .replace(INSTANT, (instant) => (isNow(instant) ? "[now]" : instant));
}

/** What either side withheld cannot differ. */
function isSame(a: Deed, b: Deed): boolean {
  const agree = (one: Json | undefined, other: Json | undefined) =>
    one === undefined || other === undefined || isDeepStrictEqual(one, other);
  return a.kind === b.kind && agree(a.name, b.name) && agree(a.args, b.args);
}

/** Those of `deeds` for which `others` has no counterpart. */
function surplus(deeds: Deed[], others: Deed[]): Deed[] {
  const left = [...others];
  return deeds.filter((deed) => {
    const at = left.findIndex((other) => isSame(deed, other));
    return at < 0 || !left.splice(at, 1);
  });
}

/** A report can arrive after the caller's next step. It is moved back a turn where the other call had it there. */
export function withLateReports(own: Deed[][], other: Deed[][]): Deed[][] {
  const moved = [...own];
  for (let turn = 0; turn + 1 < moved.length; turn++) {
    const [here = [], next = []] = [moved[turn], moved[turn + 1]];
    const spare = surplus(next, other[turn + 1] ?? []).filter(({ reported }) => reported);
    const unwanted = surplus(spare, surplus(other[turn] ?? [], here));
    const late = spare.filter((deed) => !unwanted.includes(deed));
    moved[turn] = [...here, ...late];
    moved[turn + 1] = next.filter((deed) => !late.includes(deed));
  }
  return moved;
}

/** A sentence, if they differ. Reports can overtake each other, so only the order of requests counts. */
export function differenceOf(earlier: Deed[], today: Deed[]): string | undefined {
  const names = (deeds: Deed[]) => shortList(deeds.map(nameOfDeed));
  const [gone, added] = [surplus(earlier, today), surplus(today, earlier)];
  const parts = [gone.length > 0 && `Gone: ${names(gone)}.`, added.length > 0 && `New: ${names(added)}.`];
  if (parts.some(Boolean)) return parts.filter(Boolean).join(" ");
  const [was = [], is = []] = [earlier, today].map((deeds) => deeds.filter(({ reported }) => !reported));
  const isInOrder = was.length !== is.length || was.every((deed, at) => isSame(deed, is[at] ?? deed));
  return isInOrder ? undefined : `The order was ${names(was)}, and is ${names(is)}.`;
}
