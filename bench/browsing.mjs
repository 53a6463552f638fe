// Whether browsing disturbs live calls that the desk started. See docs/service.md. Build first.
//   node bench/browsing.mjs [--rounds 3] [--replies 15] [--readers 16] [--store DIR] [--seed 1] [--sounds DIR]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { openStore } from "../dist/adapters/store/sqlite-store.js";
import { ROUTES } from "../dist/app/calibration/calibrate.js";
import { spawnResponder } from "../dist/app/calibration/responder-process.js";
import { packageRoot } from "../dist/app/package-root.js";
import { protocolNamed } from "../dist/app/protocols.js";
import { encodeWav } from "../dist/rig/audio/wav.js";
import { sum } from "../dist/rig/model/collections.js";
import { quantile } from "../dist/rig/model/statistics.js";
import { errorsOf, summarise } from "../dist/simulators/responder/errors.js";
import { planCall } from "../dist/simulators/responder/plan.js";
import { promptsIn, SOUNDS } from "./prompts.mjs";

const PROTOCOLS = ["twilio", "sip", "offer"];
/** That of bench/timing.mjs, on a clean line. */
const TARGET_MS = 10;
const DEFAULTS = { rounds: "3", replies: "15", readers: "16", store: "", seed: "1", sounds: SOUNDS };

const options = Object.entries(DEFAULTS).map(([name, value]) => [name, { type: "string", default: value }]);
const { values } = parseArgs({ options: Object.fromEntries(options) });
const prompts = promptsIn(values.sounds);
const plan = planCall({ caller: prompts, responder: prompts }, Number(values.replies) - 1, Number(values.seed));
const folder = mkdtempSync(join(tmpdir(), "sidetone-bench-"));

function writeProject(responders) {
  const write = (name, content) => writeFileSync(join(folder, name), JSON.stringify(content));
  const script = plan.rounds.map(({ caller, interruption }, index) => {
    writeFileSync(join(folder, `${index}.wav`), encodeWav(caller.sampleRate, [caller.samples]));
    return { play: `${index}.wav`, interrupt: interruption && `${Math.round(interruption.afterMs)}ms` };
  });
  const channels = PROTOCOLS.map((protocol) => {
    const { rung, address } = ROUTES[protocol];
    return [rung, { protocol, [protocolNamed(protocol).addressKey]: address(responders[protocol]) }];
  });
  write("pack.yaml", {
    name: "timing",
    limits: { turns: script.length, callLength: "60min" },
    // A quick check always takes what is critical.
    requirements: { prompt: { expect: "Replies are prompt", critical: true, replyWithin: "2s" } },
    scenarios: [{ id: "talks", caller: { script }, requires: ["prompt"] }],
  });
  write("agent.yaml", { name: "responder", channels: Object.fromEntries(channels) });
  write("sidetone.yaml", { agents: "agent.yaml", packs: "pack.yaml", baseline: "none", concurrency: channels.length });
}

async function startService() {
  const args = [join(packageRoot, "dist/app/cli/bin.js"), "serve", "--port", "0"];
  const env = { ...process.env, SIDETONE_TOKEN: "" };
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ["ignore", "pipe", "ignore"] });
  const closed = once(child, "close");
  const url = String(await Promise.race([once(child.stdout, "data"), closed])).match(/http:\S+/)?.[0];
  if (!url) throw new Error("The service did not start.");
  async function api(path, sent) {
    const write = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(sent) };
    const response = await fetch(`${url}api/v1${path}`, sent && write);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  /** With the helpers that it has waited for. Linux counts in ticks of 10 ms. */
  function usedMs() {
    const ticks = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15);
    return 10 * sum(ticks, Number);
  }
  return { url, api, usedMs, stop: () => child.kill() && closed };
}

/** Every GET in the OpenAPI document that answers at once, for the newest runs and some of their calls. */
async function addressesOf({ url, api }) {
  const idsIn = async (path) => (await api(`${path}?limit=5`)).items.map(({ id }) => id);
  const runs = await idsIn("/runs");
  const calls = (await Promise.all(runs.map((id) => idsIn(`/runs/${id}/calls`)))).flat();
  const ids = { runs, calls, packs: await idsIn("/packs"), comparisons: await idsIn("/comparisons") };
  const candidates = Object.entries((await api("/openapi.json")).paths)
    .filter(([path, { get }]) => get && !path.endsWith("/events"))
    .flatMap(([path]) =>
      (path.includes("{id}") ? (ids[path.split("/")[1]] ?? []) : [""]).map(
        (id) => `${url}api/v1${path.replace("{id}", id).replace("{attempt}", "1")}`,
      ),
    );
  const addresses = [url, `${url}desk.js`, `${url}metrics`];
  for (const address of candidates) if (await read(address)) addresses.push(address);
  return addresses;
}

async function read(address) {
  const response = await fetch(address);
  await response.body.pipeTo(new WritableStream());
  return response.ok;
}

/** Each reader asks again as soon as it has had the whole answer. */
function browse(addresses, readers, requests) {
  let isOver = false;
  const reading = Array.from({ length: readers }, async () => {
    while (!isOver) {
      const request = {};
      const startMs = performance.now();
      request.isOk = await read(addresses[requests.push(request) % addresses.length]);
      request.ms = performance.now() - startMs;
    }
  });
  return () => (isOver = true) && Promise.all(reading);
}

/** As "Check my changes" does. Browsing lasts from when the run is stored until its last call has hung up. */
async function check(service, responders, startBrowsing) {
  const hungUp = () => sum(Object.values(responders), ({ truths }) => truths.size);
  const expected = hungUp() + PROTOCOLS.length;
  let job = await service.api("/jobs", { kind: "quick", pack: "pack", agent: "agent" });
  async function until(isDone) {
    while (!isDone() && !job.endedAt) job = await sleep(500).then(() => service.api(`/jobs/${job.id}`));
  }
  await until(() => job.runIds.length > 0);
  const start = { atMs: performance.now(), usedMs: service.usedMs() };
  const stopBrowsing = startBrowsing?.();
  await until(() => hungUp() >= expected);
  const coreShare = (service.usedMs() - start.usedMs) / (performance.now() - start.atMs);
  await stopBrowsing?.();
  await until(() => false);
  if (job.status !== "finished") throw new Error(`The check ${job.status}: ${job.message}`);
  const store = openStore(join(folder, ".sidetone"));
  const attempts = store.loadRun(job.runIds[0]).calls.map((call) => call.attempts[0]);
  store.close();
  return attempts.map(({ log: { job, health }, hearing }) => ({
    health,
    coreShare,
    errors: errorsOf(plan, responders[job.channel.protocol].truths.get(job.id) ?? [], hearing.turns).reply,
  }));
}

function rowOf({ calls, requests }) {
  const { turns, untimed, medianMs, p95Ms, worstMs } = summarise(calls.flatMap(({ errors }) => errors));
  const lateMs = calls.map(({ health }) => health.maxLateMs);
  const waitsMs = requests.map(({ ms }) => ms);
  return {
    "replies timed": `${turns - untimed}/${turns}`,
    "error: median / p95 / worst, ms": [medianMs, p95Ms, worstMs].map((ms) => ms.toFixed(1)).join(" / "),
    "latest send: median call / worst, ms": `${quantile(lateMs, 0.5)} / ${Math.max(...lateMs)}`,
    stalls: calls.flatMap(({ health }) => health.stalls).length,
    "busiest, %": Math.round(100 * Math.max(...calls.map(({ health }) => health.host?.busyShare ?? 0))),
    "service, % of a core": Math.round(100 * Math.max(...calls.map(({ coreShare }) => coreShare))),
    "requests / refused": `${requests.length} / ${requests.filter(({ isOk }) => !isOk).length}`,
    "median wait, ms": Math.round(quantile(waitsMs, 0.5) ?? 0),
    meets: p95Ms <= TARGET_MS,
  };
}

const responders = {};
let service;
try {
  for (const protocol of PROTOCOLS) {
    responders[protocol] = await spawnResponder([{ plan, sampleRate: ROUTES[protocol].sampleRate, opus: false }]);
  }
  writeProject(responders);
  if (values.store) cpSync(values.store, join(folder, ".sidetone"), { recursive: true });
  service = await startService();
  const sides = { quiet: { calls: [], requests: [] }, browsed: { calls: [], requests: [] } };
  // In turn, so that whatever else the machine does falls on both. The first leaves calls to browse.
  for (let round = 0; round < Number(values.rounds); round++) {
    sides.quiet.calls.push(...(await check(service, responders)));
    const addresses = await addressesOf(service);
    const startBrowsing = () => browse(addresses, Number(values.readers), sides.browsed.requests);
    sides.browsed.calls.push(...(await check(service, responders, startBrowsing)));
  }
  const rows = { quiet: rowOf(sides.quiet), browsed: rowOf(sides.browsed) };
  console.table(rows);
  process.exitCode = rows.quiet.meets && rows.browsed.meets ? 0 : 1;
} finally {
  await service?.stop();
  for (const responder of Object.values(responders)) responder.close();
  rmSync(folder, { recursive: true, force: true });
}
