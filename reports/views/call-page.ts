import { groupBy } from "../../rig/model/collections.ts";
import type { Run } from "../../rig/model/run.ts";
import type { CallBrief, OneCall } from "../../rig/ports/listening.ts";
import { failuresFirst, type Status } from "./call-facts.ts";
import { nextFailedAfter, type Place, placeIn } from "./call-order.ts";
import { type CallView, callView } from "./call-view.ts";

/** A call that is worth hearing beside another. */
export interface Partner {
  id: string;
  name: string;
  status: Status;
}

/** What the desk's page of a call draws. Plain JSON. */
export interface CallPageView {
  call: CallView;
  run: Pick<Run, "id" | "startedAt" | "status" | "origin"> & { pack: string; agent: { name: string; version: string } };
  place: Place;
  nextFailed?: string;
  partners: Partner[];
}

/** `own` are the calls of its run. `others` are those of the runs that it is set against, by what each run is to it. */
export function callPageView(
  { run, call }: OneCall,
  own: CallBrief[],
  others: Record<string, CallBrief[]> = {},
): CallPageView {
  const { id, startedAt, status, origin, pack, agent } = run;
  const view = callView(run, call);
  const ordered = own.toSorted(failuresFirst);
  return {
    call: view,
    run: { id, startedAt, status, origin, pack: pack.name, agent: { name: agent.name, version: agent.version } },
    place: placeIn(
      ordered.map((each) => each.id),
      call.id,
    ),
    nextFailed: nextFailedAfter(ordered, call.id),
    // Real calls share no scenario, whatever their keys say.
    partners: origin ? earlierOf(call, others) : partnersOf(view, own, others),
  };
}

/** The call that this one replays, if the store still has it. */
function earlierOf({ attempts }: OneCall["call"], others: Record<string, CallBrief[]>): Partner[] {
  const wanted = attempts[0]?.log.job.replay?.callId;
  return Object.entries(others).flatMap(([name, calls]) =>
    calls.flatMap(({ id, status }) => (id === wanted ? { id, name, status } : [])),
  );
}

function partnersOf({ id, key, status }: CallView, own: CallBrief[], others: Record<string, CallBrief[]>): Partner[] {
  const alike = (calls: CallBrief[]) =>
    calls.filter(
      (each) =>
        each.id !== id &&
        each.status !== "never-run" &&
        (["scenario", "style", "line"] as const).every((part) => each[part] === key[part]),
    );
  const inCell = (calls: CallBrief[]) => alike(calls).filter(({ channel }) => channel === key.channel);
  const one = (name: string, calls: CallBrief[]) => {
    const chosen = calls.find(({ repeat }) => repeat === key.repeat) ?? calls[0];
    return chosen ? [{ id: chosen.id, name, status: chosen.status }] : [];
  };
  const byChannel = groupBy(alike(own), ({ channel }) => channel);
  byChannel.delete(key.channel);
  const wentOtherwise = inCell(own).find((each) => each.status === (status === "passed" ? "failed" : "passed"));
  return [
    ...Object.entries(others).flatMap(([name, calls]) => one(name, inCell(calls))),
    ...[...byChannel].flatMap(([channel, calls]) => one(channel, calls)),
    ...(wentOtherwise ? one(`repeat ${wentOtherwise.repeat}`, [wentOtherwise]) : []),
  ];
}
