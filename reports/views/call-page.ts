import type { Run } from "../../rig/model/run.ts";
import type { OneCall } from "../../rig/ports/listening.ts";
import { type CallView, callView } from "./call-view.ts";

/** What the desk's page of a call draws. Plain JSON. */
export interface CallPageView {
  call: CallView;
  run: Pick<Run, "id" | "startedAt" | "status"> & { pack: string; agent: { name: string; version: string } };
}

export function callPageView({ run, call }: OneCall): CallPageView {
  const { id, startedAt, status, pack, agent } = run;
  return {
    call: callView(run, call),
    run: { id, startedAt, status, pack: pack.name, agent: { name: agent.name, version: agent.version } },
  };
}
