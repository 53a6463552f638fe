// Switches each fault on in the reference agent, and counts the seeds on which exactly the predicted requirements fail.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { DEFAULT_AGENT_VOICE } from "../dist/adapters/speech/voices.js";
import { openPack } from "../dist/app/packs.js";
import { openSpeech } from "../dist/app/speech.js";
import { remembering } from "../dist/rig/hear/remembering.js";
import { businessOf, FAULTY, HEALTHY, SPARED } from "../dist/simulators/agent/proof/predictions.js";
import { score } from "../dist/simulators/agent/proof/score.js";
import { virtualCall } from "../dist/simulators/agent/proof/virtual-call.js";
import { baselinePack } from "./baseline-pack.mjs";
import { phoneReferenceAgent } from "./reference-run.mjs";

/** Enough calls at once to keep both a thread and its recogniser busy. */
const AT_ONCE = { virtual: 4, live: 3 };
const USES_TOOLS = { "order-status": "order-shipped", "ride-booking": "books-a-ride" };
const MAX_THREADS = 4;
const MAX_REDRAWS = 2;
const { values } = parseArgs({
  options: {
    seeds: { type: "string", default: "29" },
    live: { type: "boolean" },
    spared: { type: "boolean" },
    only: { type: "string", default: "" },
    voice: { type: "string", default: DEFAULT_AGENT_VOICE },
  },
});
const nameOf = ({ defect = "healthy", pack, scenario, rung }) => `${defect} ${pack}/${scenario} ${rung}`;
const table = values.spared ? SPARED : [...FAULTY, ...(values.live ? [] : HEALTHY)];
const predictions = table.filter((each) => nameOf(each).match(values.only));
if (predictions.length === 0) throw new Error(`--only ${values.only} matches no row.`);
if (!/^[1-9]\d*$/.test(values.seeds)) throw new Error(`--seeds ${values.seeds} is not a count, such as 29.`);
const seeds = Array.from({ length: values.live ? 1 : Number(values.seeds) }, (_, index) => index + 1);

const local = openSpeech();
const clips = new Map();
const speech = {
  recogniser: remembering(local.recogniser),
  synthesiser: {
    name: local.synthesiser.name,
    synthesise(text, voice) {
      const key = JSON.stringify([text, voice]);
      if (!clips.has(key)) clips.set(key, local.synthesiser.synthesise(text, voice, "background"));
      return clips.get(key);
    },
  },
  callerVoices: ["af_heart", "am_michael", "bf_emma", "bm_george"],
  agentVoice: values.voice,
};

const baseline = await baselinePack(speech);
const packOf = ({ defect, pack, scenario }) =>
  defect === "wrong-sample-rate" || (!defect && scenario === "greeting") ? baseline : pack;

async function liveCall(prediction, seed) {
  const { defect, pack, scenario, rung } = prediction;
  const agent = { defects: [defect], business: businessOf(prediction), voice: values.voice };
  // Tool checks are decided only for an agent that has been seen to reach its tools, so it first takes a call on text.
  if (USES_TOOLS[pack])
    await phoneReferenceAgent(
      { ...agent, textOnly: true },
      { pack, scenarios: [USES_TOOLS[pack]], channels: ["text"] },
    );
  const isOutbound = scenario.startsWith("outbound-");
  const [call] = await phoneReferenceAgent(
    { ...agent, allChannels: isOutbound },
    {
      pack: packOf(prediction),
      scenarios: [scenario],
      channels: [isOutbound ? "outbound" : rung],
      seed,
    },
  );
  return call;
}

function explain(title, { verdict, reason, checks, turns, log }) {
  console.log(`\n${title}: ${verdict}. ${reason}`);
  for (const check of checks.filter(({ outcome }) => outcome === "failed" || outcome === "inconclusive"))
    console.log(`  ${check.requirement} ${check.outcome}: ${check.reason}`);
  for (const { speaker, startMs, endMs, text } of turns)
    console.log(`  ${Math.round(startMs)}-${Math.round(endMs)} ms ${speaker}: ${text}`);
  for (const { atMs, type, text = "" } of log) console.log(`  agent's log ${atMs} ms: ${type} ${text}`);
}

async function holdCalls(thread, threads) {
  const rows = {};
  const queue = [];
  // A thread takes every row of some seeds. With a caller's voice to itself, it has fewer new clips to recognise.
  const own = seeds.filter((seed) => seed % threads === thread);
  for (const prediction of predictions) {
    const { pack } = await openPack(packOf(prediction));
    rows[nameOf(prediction)] = { "as predicted": 0, misheard: 0, missed: 0 };
    queue.push(...own.map((seed) => ({ prediction, pack, seed })));
  }
  async function work() {
    while (queue.length > 0) {
      const { prediction, pack, seed } = queue.shift();
      const call = await (values.live ? liveCall(prediction, seed) : virtualCall(prediction, pack, seed, speech));
      const result = score(prediction, call);
      const count = ++rows[nameOf(prediction)][result];
      // A call that the agent misheard is counted apart, and a fresh seed takes its place.
      if (result === "misheard" && seed <= MAX_REDRAWS * seeds.length)
        queue.unshift({ prediction, pack, seed: seed + seeds.length });
      if (result !== "as predicted" && count === 1) explain(`${result}: ${nameOf(prediction)}, seed ${seed}`, call);
    }
  }
  await Promise.all(Array.from({ length: values.live ? AT_ONCE.live : AT_ONCE.virtual }, work)).finally(local.close);
  return rows;
}

async function inWorker(thread, threads) {
  const worker = new Worker(new URL(import.meta.url), { argv: process.argv.slice(2), workerData: [thread, threads] });
  return (await once(worker, "message"))[0];
}

if (isMainThread) {
  const threads = Math.min(MAX_THREADS, availableParallelism(), seeds.length);
  const others = Array.from({ length: threads - 1 }, (_, index) => inWorker(index + 1, threads));
  const [rows, ...shares] = await Promise.all([holdCalls(0, threads), ...others]);
  for (const [name, counts] of shares.flatMap(Object.entries))
    for (const [result, count] of Object.entries(counts)) rows[name][result] += count;
  const counts = Object.values(rows).flatMap(Object.values);
  console.table(rows);
  console.log(`${counts.reduce((sum, count) => sum + count)} calls in ${Math.round(performance.now() / 1000)} s.`);
  process.exitCode = Object.values(rows).some((row) => row["as predicted"] < seeds.length) ? 1 : 0;
} else parentPort.postMessage(await holdCalls(...workerData));
