import { createRoute } from "@hono/zod-openapi";
import { type ApiCall, callSchema } from "../../../reports/api/call.ts";
import { callPageView } from "../../../reports/views/call-page.ts";
import type { Attempt, CallResult } from "../../../rig/model/run.ts";
import { type Api, found, idParam, json, REFUSED } from "../api.ts";
import type { ServiceContext } from "../context.ts";

export function callRoutes(api: Api, { store }: ServiceContext): void {
  api.openapi(
    createRoute({
      method: "get",
      path: "/calls/{id}",
      summary: "One call, with every attempt",
      tags: ["Calls"],
      request: { params: idParam },
      responses: { 200: json(callSchema, "The call."), ...REFUSED },
    }),
    (c) => {
      const { id } = c.req.valid("param");
      const { run, call } = found(store.listening.loadCall(id), `call ${id}`);
      const view = callPageView({ run, call: withAddresses(call) });
      const { key, status, reason } = view.call;
      const attempts = view.call.attempts.map(({ attempt, verdict, cause = null, reason, audio, network }) => ({
        ...{ attempt, verdict, cause, reason },
        ...{ recording: audio?.recording ?? null, sentRecording: audio?.sent ?? null, pcap: network?.pcap ?? null },
      }));
      return c.json({ id, runId: run.id, ...key, status, reason, attempts, view } satisfies ApiCall, 200);
    },
  );
}

/** The call with an address in place of each of its files' paths, which are this machine's business. */
function withAddresses(call: CallResult): CallResult {
  const served = ({ audio, pcap, ...attempt }: Attempt): Attempt => {
    const base = `/api/v1/calls/${encodeURIComponent(call.id)}/attempts/${attempt.log.attempt}`;
    return {
      ...attempt,
      audio: audio && { recording: `${base}/recording`, sent: audio.sent && `${base}/sent` },
      pcap: pcap && `${base}/pcap`,
    };
  };
  return {
    ...call,
    attempts: call.attempts.map(served),
    interruptions: call.interruptions?.map((each) => ({ ...each, kept: each.kept && served(each.kept) })),
  };
}
