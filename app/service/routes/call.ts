import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { type ApiCall, callReportSchema, callSchema } from "../../../reports/api/call.ts";
import { callReport } from "../../../reports/files/json.ts";
import { renderCall } from "../../../reports/terminal/call.ts";
import { callPageView } from "../../../reports/views/call-page.ts";
import type { Run } from "../../../rig/model/run.ts";
import type { CallBrief, OneCall } from "../../../rig/ports/listening.ts";
import type { Store } from "../../../rig/ports/store.ts";
import { type Api, found, idParam, json, REFUSED } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import { attachment, withAddresses } from "./call-files.ts";

const ofCall = { method: "get" as const, tags: ["Calls"], request: { params: idParam } };

export function callRoutes(api: Api, { store }: ServiceContext): void {
  const load = ({ id }: { id: string }): OneCall => {
    const { run, call } = found(store.listening.loadCall(id), `call ${id}`);
    return { run, call: withAddresses(call) };
  };

  api.openapi(
    createRoute({
      ...ofCall,
      path: "/calls/{id}",
      summary: "One call, with every attempt",
      responses: { 200: json(callSchema, "The call."), ...REFUSED },
    }),
    (c) => {
      const { run, call } = load(c.req.valid("param"));
      const earlier = call.attempts[0]?.log.job.replay;
      const view = callPageView(
        { run, call },
        store.listening.briefs(run.id),
        earlier
          ? { "the earlier call": store.listening.briefs(earlier.runId, call.key.scenario) }
          : callsSetAgainst(run, call.key.scenario, store),
      );
      const { id, key, status, reason } = view.call;
      const attempts = view.call.attempts.map(({ attempt, verdict, cause = null, reason, audio, network }) => ({
        ...{ attempt, verdict, cause, reason },
        ...{ recording: audio?.recording ?? null, sentRecording: audio?.sent ?? null, pcap: network?.pcap ?? null },
      }));
      return c.json({ id, runId: run.id, ...key, status, reason, attempts, view } satisfies ApiCall, 200);
    },
  );

  api.openapi(
    createRoute({
      ...ofCall,
      path: "/calls/{id}/report",
      summary: "The turns, checks and tool requests of the attempt that counts",
      responses: { 200: json(callReportSchema, "The call, as in the JSON report."), ...REFUSED },
    }),
    (c) => {
      const { run, call } = load(c.req.valid("param"));
      return c.json(
        callReport(run, call, (address) => address),
        200,
      );
    },
  );

  api.openapi(
    createRoute({
      ...ofCall,
      path: "/calls/{id}/transcript",
      summary: "Every attempt as text, for a person",
      responses: {
        200: { description: "What `sidetone runs show` prints.", content: { "text/plain": { schema: z.string() } } },
        ...REFUSED,
      },
    }),
    (c) => {
      const { run, call } = load(c.req.valid("param"));
      const text = renderCall({ run, calls: [call] }, call.id, { colour: false, width: 120, dataFlag: "" });
      return c.text(text, 200, { "Content-Disposition": attachment(`${call.id}.txt`) });
    },
  );
}

/** Those of one scenario, by what each other run is to this one. */
function callsSetAgainst({ id, pack, agent }: Run, scenario: string, store: Store): Record<string, CallBrief[]> {
  const { baseline, candidate } = store.listening.comparedWith(id);
  const accepted = store.baselineOf(pack.name, agent.name)?.runId;
  const runIds = {
    baseline: baseline ?? accepted,
    "accepted baseline": baseline && accepted !== baseline && accepted !== candidate ? accepted : undefined,
    candidate,
  };
  return Object.fromEntries(
    Object.entries(runIds).flatMap(([name, runId]) =>
      runId && runId !== id ? [[name, store.listening.briefs(runId, scenario)]] : [],
    ),
  );
}
