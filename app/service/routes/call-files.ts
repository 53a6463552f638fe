// An attempt's recordings and packets. A request names a call and an attempt, and only the store names a file.
import { existsSync } from "node:fs";
import { serveStatic } from "@hono/node-server/serve-static";
import { createRoute } from "@hono/zod-openapi";
import type { Context } from "hono";
import { z } from "zod";
import { viewOf } from "../../../reports/api/common.ts";
import { removalWords } from "../../../reports/views/absences.ts";
import { STRETCH_MS, type Waveform } from "../../../reports/views/waveform.ts";
import type { Attempt, CallResult } from "../../../rig/model/run.ts";
import { type Api, found, idParam, json, REFUSED, refusal } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import { RESTORE_AUDIO, waveformOf, withSentCaller } from "../recordings.ts";

const FILES = {
  recording: { summary: "A stereo WAV, caller left and agent right", type: "audio/wav", extension: "wav" },
  "sent-recording": {
    summary: "The same, with the caller as the agent heard it, where the line changed that",
    type: "audio/wav",
    extension: "sent.wav",
  },
  pcap: { summary: "The packets, decrypted", type: "application/vnd.tcpdump.pcap", extension: "pcap" },
};

const params = idParam.extend({ attempt: z.coerce.number().int().min(1) });

export function callFileRoutes(api: Api, { store }: ServiceContext): void {
  const attemptAt = ({ id, attempt }: z.output<typeof params>) => {
    const { call } = found(store.listening.loadCall(id), `call ${id}`);
    const stored = [...call.attempts, ...(call.interruptions?.flatMap(({ kept }) => kept ?? []) ?? [])];
    const what = `attempt ${attempt} of call ${id}`;
    const chosen = found(
      stored.find(({ log }) => log.attempt === attempt),
      what,
    );
    if (chosen.removal) throw refusal(410, { message: `The audio of ${what} ${removalWords(chosen.removal)}.` });
    return chosen;
  };

  for (const [name, { summary, type, extension }] of Object.entries(FILES)) {
    const content = { [type]: { schema: { type: "string", format: "binary" } as const } };
    api.openapi(
      createRoute({
        method: "get",
        path: `/calls/{id}/attempts/{attempt}/${name}`,
        summary,
        tags: ["Calls"],
        request: { params },
        responses: {
          200: { description: "The whole file.", content },
          206: { description: "The bytes that `Range` asked for.", content },
          416: { description: "`Range` asked for bytes past its end." },
          ...REFUSED,
        },
      }),
      async (c) => {
        const { log, audio, pcap } = attemptAt(c.req.valid("param"));
        const sent = name === "sent-recording" ? onDisk(audio?.sent, name) : undefined;
        const { body, status, headers } = await rangeOf(c, onDisk(name === "pcap" ? pcap : audio?.recording, name));
        headers.set("Content-Type", type);
        headers.set("Accept-Ranges", "bytes");
        headers.set("Content-Disposition", attachment(`${log.job.id}-${log.attempt}.${extension}`));
        const fromByte = Number(headers.get("Content-Range")?.match(/(\d+)-/)?.[1] ?? 0);
        return new Response(sent ? body?.pipeThrough(withSentCaller(sent, fromByte)) : body, { status, headers });
      },
    );
  }

  api.openapi(
    createRoute({
      method: "get",
      path: "/calls/{id}/attempts/{attempt}/waveform",
      summary: `The outline of ${STRETCH_MS / 1000} s of a recording`,
      tags: ["Calls"],
      request: { params, query: z.object({ fromMs: z.coerce.number().int().min(0).default(0) }) },
      responses: { 200: json(z.object({ view: viewOf<Waveform>() }), "Its peaks."), ...REFUSED },
    }),
    async (c) => {
      const { audio } = attemptAt(c.req.valid("param"));
      const recording = onDisk(audio?.recording, "recording");
      const sent = audio?.sent && onDisk(audio.sent, "sent-recording");
      return c.json({ view: await waveformOf({ recording, sent }, c.req.valid("query").fromMs) }, 200);
    },
  );
}

function onDisk(path: string | undefined, name: string): string {
  const what = name.replace("-", " ");
  if (!path) throw refusal(404, { message: `This attempt has no ${what}.` });
  if (existsSync(path)) return path;
  throw refusal(404, { message: `This attempt's ${what} is gone from the store's folder.`, hint: RESTORE_AUDIO });
}

async function rangeOf(c: Context, path: string): Promise<Response> {
  return found((await serveStatic({ path })(c, async () => {})) ?? undefined, "such file");
}

export function attachment(fileName: string): string {
  return `attachment; filename="${fileName.replace(/[^\w.-]/g, "_")}"`;
}

/** The call with an address in place of each of its files' paths, which are this machine's business. */
export function withAddresses(call: CallResult): CallResult {
  const served = ({ audio, pcap, ...attempt }: Attempt): Attempt => {
    const of = (name: keyof typeof FILES) =>
      `/api/v1/calls/${encodeURIComponent(call.id)}/attempts/${attempt.log.attempt}/${name}`;
    return {
      ...attempt,
      audio: audio && { recording: of("recording"), sent: audio.sent && of("sent-recording") },
      pcap: pcap && of("pcap"),
    };
  };
  return {
    ...call,
    attempts: call.attempts.map(served),
    interruptions: call.interruptions?.map((each) => ({ ...each, kept: each.kept && served(each.kept) })),
  };
}
