// How long each page of the desk takes in Chromium, over a store of 50,000 calls. docs/desk.md has the method.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { quantile } from "../dist/rig/model/statistics.js";
import { BIN } from "./bin.mjs";
import { buildStore, writeTranscripts } from "./desk-store.mjs";

const LIMIT_MS = 300;
const REPEATS = 10;
const REVIEWS = 500;

const { values } = parseArgs({
  options: {
    calls: { type: "string", default: "50000" },
    channel: { type: "string", multiple: true, default: ["text", "sip"] },
    // A folder that is kept, so that the store is built only once.
    keep: { type: "string" },
  },
});
const folder = values.keep ?? mkdtempSync(join(tmpdir(), "sidetone-desk-"));
const data = join(folder, ".sidetone");
const isNew = !existsSync(data);
if (isNew) {
  await buildStore(data, Number(values.calls), values.channel);
  writeTranscripts(data, join(folder, "real.jsonl"));
  spawnSync(process.execPath, [BIN, "import", "real.jsonl", "--pack", "order-status"], {
    cwd: folder,
    stdio: "ignore",
  });
}
// The agent is never called. The Scenarios page needs a project.
writeFileSync(
  join(folder, "sidetone.yaml"),
  "agents: http://127.0.0.1:8700/v1/chat/completions\npacks: order-status\n",
);

async function serve() {
  const startMs = performance.now();
  const child = spawn(process.execPath, [BIN, "serve", "--port", "0"], { cwd: folder });
  const ready = new Promise((resolve) =>
    createInterface(child.stderr).on("line", (line) => {
      if (line.includes("every run has been read")) resolve(performance.now() - startMs);
      else if (!/"level":"info"|"status":404/.test(line)) console.error(line);
    }),
  );
  const [greeting] = await once(createInterface(child.stdout), "line");
  const url = new URL(greeting.match(/http:\S+/)[0]).origin;
  async function api(path, sent) {
    const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(sent) };
    const response = await fetch(`${url}/api/v1${path}`, sent && post);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  process.on("exit", () => child.kill());
  return { url, api, ready, stop: () => child.kill() && once(child, "close") };
}

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
const page = await browser.newPage();
page.setDefaultTimeout(0);
await page.addInitScript(() => {
  const afterFrame = () => requestAnimationFrame(() => setTimeout(() => (window.drawnMs = performance.now())));
  new MutationObserver(afterFrame).observe(document, { childList: true, subtree: true });
});

/** From the start of the navigation to the last answer that the page needs, and to its last drawing. */
async function open(url, path) {
  // Else a change of the fragment would load nothing.
  await page.goto(`${url}/healthz`);
  await page.goto(url + path, { waitUntil: "networkidle" });
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  const { requests, alert, drawnMs } = await page.evaluate(() => ({
    drawnMs: window.drawnMs,
    requests: performance.getEntriesByType("resource").map((entry) => entry.toJSON()),
    alert: document.querySelector("[role=alert]")?.textContent,
  }));
  // A page that polls asks the same again. Audio goes on loading while it plays.
  const asked = requests.filter(
    ({ name, initiatorType }, at) =>
      initiatorType === "fetch" && requests.findIndex((each) => each.name === name) === at,
  );
  if (alert || asked.length === 0 || asked.some(({ responseStatus }) => responseStatus >= 400))
    throw new Error(`${path} did not load. ${alert ?? ""}`);
  const most = (key) => Math.round(Math.max(...asked.map((request) => request[key])));
  return { pageMs: most("responseEnd"), requestMs: most("duration"), drawnMs };
}

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

rmSync(join(data, "sidetone.db-digests"), { recursive: true, force: true });
let desk = await serve();
const unread = await open(desk.url, "/");
console.log(
  `With no digest, the overview took ${seconds(unread.pageMs)}, and reading every run ${seconds(await desk.ready)}.`,
);

const { items: runs } = await desk.api("/runs?limit=500");
const [big, baseline] = runs;
const nightly = runs.at(-1);
const imported = (await desk.api("/real-calls")).total;
const callsOf = async ({ id }, query = "") => (await desk.api(`/runs/${id}/calls?${query}`)).items;
if (isNew) {
  for (const [index, { id: callId }] of (await callsOf(baseline, `limit=${REVIEWS}`)).entries())
    await desk.api("/reviews", { kind: index % 5 ? "agree" : "dispute", callId, reviewer: "bench", note: "A note." });
}
const startMs = performance.now();
const comparison = await desk.api("/comparisons", { baselineRunId: baseline.id, candidateRunId: big.id });
const comparedMs = performance.now() - startMs;
const changed = await open(desk.url, `/comparisons/${comparison.id}`);
console.log(
  `Comparing the two big runs took ${seconds(comparedMs)}, and the comparison's page then ${seconds(changed.pageMs)}.`,
);

const [[failed], [passed]] = [await callsOf(big), await callsOf(baseline, "status=passed")];
// The runs that were really made come just before the two big ones.
const [recorded] = await callsOf(runs[2]);
const pages = {
  overview: "/",
  runs: "/runs",
  "runs, searched": "/runs#verdict=failed&q=1.2",
  "a nightly run": `/runs/${nightly.id}`,
  "the big run": `/runs/${big.id}`,
  "the big run, searched": `/runs/${big.id}#q=refund+-shipped`,
  comparison: `/comparisons/${comparison.id}`,
  "a call of the big run": `/calls/${failed.id}`,
  "two calls side by side": `/calls/${passed.id}#beside=${failed.id}`,
  "a call with its audio": `/calls/${recorded.id}`,
  review: "/review",
  "review, agreement": "/review#tab=agreement",
  "real calls": "/real-calls",
  scenarios: "/scenarios",
  "review, filtered": `/review#channel=${values.channel.at(-1)}&requirement=verifies-first`,
};
await desk.stop();

desk = await serve();
console.log(`With its digests, the service was ready ${seconds(await desk.ready)} after it was started.`);
const rows = {};
for (const [name, path] of Object.entries(pages)) {
  const { pageMs, requestMs } = await open(desk.url, path);
  rows[name] = { first: pageMs, "its slowest request": requestMs };
}
for (const [name, path] of Object.entries(pages)) {
  const opened = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) opened.push(await open(desk.url, path));
  const at = (share, key) =>
    Math.round(
      quantile(
        opened.map((each) => each[key]),
        share,
      ),
    );
  Object.assign(rows[name], { again: at(0.5, "pageMs"), "slowest again": at(1, "pageMs"), drawn: at(0.5, "drawnMs") });
}
const stored = runs.reduce((total, { counts }) => total + counts.requested, 0);
console.log(
  `${stored} simulated calls in ${runs.length} runs; the big run has ${big.counts.requested}. ${imported} imported calls. In ms; "again" and "drawn" are medians:`,
);
console.table(rows);
const slow = Object.keys(rows).filter((name) => Math.max(rows[name].first, rows[name]["slowest again"]) >= LIMIT_MS);
console.log(slow.length > 0 ? `${LIMIT_MS} ms or more: ${slow.join("; ")}.` : `All answered in under ${LIMIT_MS} ms.`);

await Promise.all([desk.stop(), browser.close()]);
if (!values.keep) rmSync(folder, { recursive: true });
process.exitCode = slow.length > 0 ? 1 : 0;
