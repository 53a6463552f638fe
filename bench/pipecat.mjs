// Runs the shipped packs against the Pipecat bot, and shows each call that did not pass beside the bot's own log.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openPack } from "../dist/app/packs.js";
import { phonePipecat, sideBySide } from "../tests/interop/pipecat/peer.mjs";

const { values } = parseArgs({
  options: {
    packs: { type: "string", default: "order-status,interaction" },
    channels: { type: "string", default: "audio,webrtc" },
    scenarios: { type: "string" },
    lines: { type: "string" },
    concurrency: { type: "string", default: "4" },
    all: { type: "boolean" },
  },
});
const data = mkdtempSync(join(tmpdir(), "sidetone-bench-"));
const [channels, lines, chosen] = [values.channels, values.lines, values.scenarios].map((names) => names?.split(","));

// An interrupted run still shows the calls that it finished.
const interruption = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interruption.abort());
const { signal } = interruption;

const rows = {};
const latency = {};
const everyCall = [];
for (const pack of values.packs.split(",")) {
  const ids = (await openPack(pack)).pack.scenarios.map(({ id }) => id);
  const scenarios = ids.filter((id) => chosen?.includes(id) ?? true);
  if (scenarios.length === 0 || signal.aborted) continue;
  const concurrency = Number(values.concurrency);
  const { run, calls } = await phonePipecat({ pack, channels, scenarios, lines, concurrency, data, seed: 1, signal });
  everyCall.push(...calls);
  for (const { channel, ...figures } of run.latency) latency[`${pack} on ${channel}`] = figures;
  for (const call of calls) {
    const key = `${pack} on ${call.channel}`;
    rows[key] ??= { passed: 0, failed: 0, inconclusive: 0, error: 0, retried: 0, "bot stalled": 0 };
    rows[key][call.verdict]++;
    if (call.attempts > 1) rows[key].retried++;
    if (call.log.some(({ type }) => type === "stalled")) rows[key]["bot stalled"]++;
    if (call.verdict === "passed" && !values.all) continue;
    console.log(`\n${sideBySide(call)}\n  sidetone runs show ${call.id} --data ${data}`);
  }
}
if (everyCall.length === 0) throw new Error(`No pack has a scenario named ${values.scenarios}.`);
writeFileSync(join(data, "calls.json"), JSON.stringify(everyCall));
console.table(rows);
console.log("Reply latency:");
console.table(latency);
console.log(`Every call, with the bot's log, is in ${join(data, "calls.json")}.`);
