// What a run gives that is not JSON: its progress, and its reports.
import { createRoute } from "@hono/zod-openapi";
import { streamSSE } from "hono/streaming";
import { z } from "zod";
import { type ApiRunProgress, runProgressSchema } from "../../../reports/api/runs.ts";
import { type Api, found, idParam, REFUSED } from "../api.ts";
import type { ServiceContext } from "../context.ts";

const LOOK_EVERY_MS = 500;
/** A proxy would close a stream that is silent for long. */
const REPEAT_EVERY_LOOKS = 30;

const REPORTS = {
  json: { type: "application/json", extension: "json" },
  junit: { type: "application/xml", extension: "xml" },
  html: { type: "text/html", extension: "html" },
};

export function runStreamRoutes(api: Api, { store, digests }: ServiceContext): void {
  const headOf = (id: string) => found(digests.head(id), `simulated run ${id}`);

  async function progressOf(id: string): Promise<ApiRunProgress> {
    const head = headOf(id);
    const finished = store.catalogue.finishedCalls(id);
    await digests.outline(head);
    return { status: head.status, requested: head.requested, finished, revision: digests.stampHeld(id) ?? "" };
  }

  api.openapi(
    createRoute({
      ...{ method: "get", path: "/runs/{id}/events", tags: ["Runs"] },
      summary: "A run's progress as server-sent events, whichever process is making it",
      request: { params: idParam },
      responses: {
        200: {
          description: "A `progress` event at once, and on each change. It ends with the first that is not `running`.",
          content: { "text/event-stream": { schema: runProgressSchema } },
        },
        ...REFUSED,
      },
    }),
    (c) => {
      const { id } = headOf(c.req.valid("param").id);
      return streamSSE(c, async (stream) => {
        let sent = "";
        for (let looks = 0; !stream.aborted; looks++) {
          // A run is held a little past its end, until its comparison is stored, and the last event waits for that.
          const isHeld = looks > 0 && store.isInUse(id);
          const progress = await progressOf(id);
          const isOver = progress.status !== "running" && !isHeld;
          const data = JSON.stringify(isOver ? progress : { ...progress, status: "running" });
          if (data !== sent || looks % REPEAT_EVERY_LOOKS === 0) await stream.writeSSE({ event: "progress", data });
          if (isOver) return;
          sent = data;
          await stream.sleep(LOOK_EVERY_MS);
        }
      }) as never;
    },
  );

  api.openapi(
    createRoute({
      ...{ method: "get", path: "/runs/{id}/report", tags: ["Runs"] },
      summary: "A run's report, as `--json`, `--junit` or `--html` writes it",
      request: { params: idParam, query: z.object({ format: z.enum(["json", "junit", "html"]).default("json") }) },
      responses: { 200: { description: "The file. Its paths are from the store's folder." }, ...REFUSED },
    }),
    async (c) => {
      const { id, requested } = headOf(c.req.valid("param").id);
      const { format } = c.req.valid("query");
      const { type, extension } = REPORTS[format];
      // An HTML report packs the audio, which is slow however few the calls.
      const calls = format === "html" ? Number.POSITIVE_INFINITY : requested;
      return c.body(await digests.chores.do(calls, "report", id, format), 200, {
        "Content-Type": `${type}; charset=utf-8`,
        "Content-Disposition": `attachment; filename="sidetone-${encodeURIComponent(id)}.${extension}"`,
      });
    },
  );
}
