import { calls, run, scenarios } from "../../../rig/compare/runs.testing.ts";
import { scratchService } from "../service.testing.ts";

/** Run `run-DAY`, made on that day of March 2031. The service's today is the 14th. */
export const onDay = (day, made, more = {}) =>
  run(`run-${day}`, made, {
    startedAt: `2031-03-${String(day).padStart(2, "0")}T10:00:00.000Z`,
    requested: made.map(({ id, key, purpose }) => ({ id, key, purpose })),
    ...more,
  });

/** Scenarios s0 and s1, with `repeat` calls each. `failing` says how many of each fail. */
export const pack = (repeat, failing = {}, options = {}) =>
  scenarios(2, (cell) => calls(repeat, failing[cell.scenario] ?? 0, { ...cell, ...options }));

export async function deskOf(...results) {
  const service = scratchService();
  for (const each of results) await service.keep(each);
  return { ...service, accept: (runId, sent) => service.post(`/runs/${runId}/accept`, sent) };
}
