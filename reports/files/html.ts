import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { relative } from "node:path";
import { html, raw } from "hono/html";
import type { RunResult } from "../../rig/model/run.ts";
import { failuresFirst } from "../views/call-facts.ts";
import { type CallView, callView } from "../views/call-view.ts";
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
export async function toHtml(
  result: RunResult,
  { audioBudgetBytes = DEFAULT_AUDIO_BUDGET_BYTES, gate, pathsFrom }: HtmlOptions = {},
): Promise<string> {
  const run = runView(result);
  const calls = result.calls.map((call) => callView(result.run, call)).sort(failuresFirst);
  const attempts = attemptsByWorth(run, calls, gate);
  const { waveforms, audio } = await packRecordings(
    attempts.flatMap(({ id, attempt, audio }) => (audio ? [{ id: recordingId(id, attempt), ...audio }] : [])),
    audioBudgetBytes,
  );
  const pcaps = await packPcaps(
    attempts.flatMap(({ id, attempt, network }) =>
      network?.pcap ? [{ id: pcapId(id, attempt), file: network.pcap }] : [],
    ),
    audioBudgetBytes * PCAP_SHARE,
  );
  const data: PageData = {
    run,
    reviews: runReviews(result),
    gate,
    calls: pathsFrom ? calls.map(withPathsFrom(pathsFrom)) : calls,
    waveforms,
  };
  const script = await readFile(new URL("report.js", BUNDLE), "utf8");
  const style = await readFile(new URL("report.css", BUNDLE), "utf8");
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; media-src blob:; base-uri 'none'; form-action 'none'`;
  const lead = gate ?? run.comparison;
  const page = await html`<!doctype html>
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
<script type="application/json" id="${DATA_ELEMENT_ID}">${raw(JSON.stringify(data).replaceAll("<", "\\u003c"))}</script>
${[...audio, ...pcaps].map(([id, packed]) => html`<script type="text/plain" id="${id}">${raw(packed)}</script>\n`)}
<script>${raw(script)}</script>
</body>
</html>
`;
  return String(page);
}

function withPathsFrom(folder: string) {
  const path = (file?: string) => file && relative(folder, file);
  return (call: CallView): CallView => ({
    ...call,
    attempts: call.attempts.map(({ audio, network, ...attempt }) => ({
      ...attempt,
      audio: audio && { recording: relative(folder, audio.recording), sent: path(audio.sent) },
      network: network && { ...network, pcap: path(network.pcap) },
    })),
  });
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** The call that each problem links to, then every call from the worst down, and earlier attempts last. */
function attemptsByWorth({ problems, comparison }: RunView, calls: CallView[], gate?: GateView) {
  const examples = new Set(
    [...(gate?.reasons ?? []), ...(comparison?.worse ?? []), ...problems.map(({ example }) => example)].map(
      ({ callId }) => callId,
    ),
  );
  const ordered = calls.toSorted((a, b) => Number(examples.has(b.id)) - Number(examples.has(a.id)));
  const sliced = (from: number, to?: number) =>
    ordered.flatMap(({ id, attempts }) => attempts.slice(from, to).map((attempt) => ({ id, ...attempt })));
  return [...sliced(-1), ...sliced(0, -1)];
}
