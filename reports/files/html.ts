import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { relative } from "node:path";
import { text } from "node:stream/consumers";
import { html, raw } from "hono/html";
import type { CallResult, RunResult } from "../../rig/model/run.ts";
import { failuresFirst } from "../views/call-facts.ts";
import { type CallView, callView, standingOf, storedAttempts } from "../views/call-view.ts";
import type { GateView } from "../views/gate.ts";
import { DATA_ELEMENT_ID, type PageData, pcapId, recordingId } from "../views/page-data.ts";
import { runReviews } from "../views/run-reviews.ts";
import { type RunView, runView } from "../views/run-view.ts";
import { packRecordings } from "./page-audio.ts";
import { packPcaps } from "./page-pcaps.ts";

const DEFAULT_AUDIO_BUDGET_BYTES = 25_000_000;
/** Pcaps get this much room again. */
const PCAP_SHARE = 0.2;
/** Written by the build. Tests run this file from its source, outside `dist`. */
const BUNDLE = new URL(import.meta.url.endsWith(".ts") ? "../../dist/reports/bundle/" : "../bundle/", import.meta.url);

interface HtmlOptions {
  /** How much of the file its audio may take. */
  audioBudgetBytes?: number;
  gate?: GateView;
  /** The folder from which it names recordings and pcaps. Without one, their paths are absolute. */
  pathsFrom?: string;
}

/** One page that needs no network. */
export function toHtml(result: RunResult, options?: HtmlOptions): Promise<string> {
  return text(htmlFile(result, options));
}

/** The same in pieces, a call at a time. */
export async function* htmlFile(
  result: RunResult,
  { audioBudgetBytes = DEFAULT_AUDIO_BUDGET_BYTES, gate, pathsFrom }: HtmlOptions = {},
): AsyncGenerator<string> {
  const run = runView(result);
  const calls = result.calls
    .map((call) => ({ call, ...standingOf(call) }))
    .sort(failuresFirst)
    .map(({ call }) => call);
  const script = await readFile(new URL("report.js", BUNDLE), "utf8");
  const style = await readFile(new URL("report.css", BUNDLE), "utf8");
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; media-src blob:; base-uri 'none'; form-action 'none'`;
  const lead = gate ?? run.comparison;
  yield String(
    await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${lead ? `${lead.label} · ` : ""}${run.conclusion.headline} · ${run.agent.name} ${run.agent.version} · Sidetone</title>
<style>${raw(style)}</style>
</head>
<body>
<noscript>${lead ? `${lead.label}: ${lead.headline}. ` : ""}${[run.conclusion.headline, ...run.conclusion.others].join(", ")}. The rest of this report needs JavaScript.</noscript>
<div id="app"></div>
<script type="application/json" id="${DATA_ELEMENT_ID}">`,
  );

  const head: Omit<PageData, "calls" | "waveforms"> = { run, reviews: runReviews(result), gate };
  yield `${jsonInPage(head).slice(0, -1)},"calls":[`;
  let comma = "";
  for (const call of calls) {
    const view = callView(result.run, call);
    yield `${comma}${jsonInPage(pathsFrom ? withPathsFrom(pathsFrom, view) : view)}`;
    comma = ",";
  }

  const attempts = attemptsByWorth(run, calls, gate);
  const recordings = attempts.flatMap(({ id, attempt, audio }) =>
    audio ? { id: recordingId(id, attempt), ...audio } : [],
  );
  const audio = new Map<string, string>();
  yield '],"waveforms":{';
  comma = "";
  for await (const [id, waveform] of packRecordings(recordings, audioBudgetBytes, audio)) {
    yield `${comma}${jsonInPage(id)}:${jsonInPage(waveform)}`;
    comma = ",";
  }
  yield "}}</script>\n";

  const pcaps = await packPcaps(
    attempts.flatMap(({ id, attempt, pcap }) => (pcap ? { id: pcapId(id, attempt), file: pcap } : [])),
    audioBudgetBytes * PCAP_SHARE,
  );
  for (const [id, packed] of [...audio, ...pcaps])
    yield String(await html`<script type="text/plain" id="${id}">${raw(packed)}</script>\n`);
  yield `\n<script>${script}</script>\n</body>\n</html>\n`;
}

function jsonInPage(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}

function withPathsFrom(folder: string, call: CallView): CallView {
  const path = (file?: string) => file && relative(folder, file);
  return {
    ...call,
    attempts: call.attempts.map(({ audio, network, ...attempt }) => ({
      ...attempt,
      audio: audio && { recording: relative(folder, audio.recording), sent: path(audio.sent) },
      network: network && { ...network, pcap: path(network.pcap) },
    })),
  };
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** The call that each problem links to, then every call from the worst down, and earlier attempts last. */
function attemptsByWorth({ problems, comparison }: RunView, calls: CallResult[], gate?: GateView) {
  const examples = new Set(
    [...(gate?.reasons ?? []), ...(comparison?.worse ?? []), ...problems.map(({ example }) => example)].map(
      ({ callId }) => callId,
    ),
  );
  const ordered = calls.toSorted((a, b) => Number(examples.has(b.id)) - Number(examples.has(a.id)));
  const sliced = (from: number, to?: number) =>
    ordered.flatMap((call) =>
      storedAttempts(call)
        .slice(from, to)
        .map(({ log, audio, pcap }) => ({ id: call.id, attempt: log.attempt, audio, pcap })),
    );
  return [...sliced(-1), ...sliced(0, -1)];
}
