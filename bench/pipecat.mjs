// Runs the shipped packs against the Pipecat bot, and shows each call that did not pass beside the bot's own log.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openPack } from "../dist/app/packs.js";
import { installPipecat } from "../tests/interop/pipecat/install.mjs";
import { phonePipecat, sideBySide } from "../tests/interop/pipecat/peer.mjs";

const { values } = parseArgs({
  options: {
    packs: { type: "string", default: "order-status,interaction" },
    channels: { type: "string", default: "audio,webrtc" },
    scenarios: { type: "string" },
    lines: { type: "string" },
    // For each channel. One Python process cannot keep up with many more WebRTC calls.
    concurrency: { type: "string", default: "3" },
    all: { type: "boolean" },
  },
});
const [lines, chosen] = [values.lines, values.scenarios].map((names) => names?.split(","));
const folder = mkdtempSync(join(tmpdir(), "sidetone-bench-"));
await installPipecat();

// An interrupted run still shows the calls that it finished.
const interruption = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interruption.abort());
const { signal } = interruption;

async function runPacks(channel) {
  const data = join(folder, channel);
  mkdirSync(data);
  const reports = [];
  for (const pack of values.packs.split(",")) {
    const ids = (await openPack(pack)).pack.scenarios.map(({ id }) => id);
    const scenarios = chosen && ids.filter((id) => chosen.includes(id));
    if (scenarios?.length === 0 || signal.aborted) continue;
    const concurrency = Number(values.concurrency);
    const options = { pack, channels: [channel], scenarios, lines, concurrency, data, seed: 1, signal };
    reports.push({ name: `${pack} on ${channel}`, data, ...(await phonePipecat(options)) });
  }
  return reports;
}

const reports = (await Promise.all(values.channels.split(",").map(runPacks))).flat();
if (reports.length === 0) throw new Error(`No pack has a scenario named ${values.scenarios}.`);

const verdicts = {};
const latency = {};
for (const { name, data, run, calls } of reports) {
  const row = { passed: 0, failed: 0, inconclusive: 0, error: 0, retried: 0, "bot stalled": 0 };
  for (const call of calls) {
    row[call.verdict]++;
    if (call.attempts > 1) row.retried++;
    if (call.log.some(({ type }) => type === "stalled")) row["bot stalled"]++;
    if (call.verdict === "passed" && !values.all) continue;
    console.log(`\n${sideBySide(call)}\n  sidetone runs show ${call.id} --data ${data}`);
  }
  const { count, p50Ms, p95Ms, maxMs } = run.latency[0];
  verdicts[name] = { ...row, "left out": run.leftOut.length };
  latency[name] = { replies: count, p50Ms, p95Ms, maxMs };
}
console.table(verdicts);
console.table(latency);
writeFileSync(join(folder, "reports.json"), JSON.stringify(reports));
console.log(`Every call, with the bot's log, is in ${join(folder, "reports.json")}.`);
