// Switches each fault on in the reference agent, and counts the seeds on which exactly the predicted requirements fail.
import { parseArgs } from "node:util";
import { DEFAULT_AGENT_VOICE } from "../dist/adapters/speech/voices.js";
import { openPack } from "../dist/app/packs.js";
import { openSpeech } from "../dist/app/speech.js";
import { remembering } from "../dist/rig/hear/remembering.js";
import { businessOf, FAULTY, HEALTHY } from "../dist/simulators/agent/proof/predictions.js";
import { score } from "../dist/simulators/agent/proof/score.js";
import { virtualCall } from "../dist/simulators/agent/proof/virtual-call.js";
import { phoneReferenceAgent } from "./reference-run.mjs";

/** Enough calls at once to keep both this process and the recogniser's busy. */
const AT_ONCE = { virtual: 4, live: 3 };
const { values } = parseArgs({
  options: {
    seeds: { type: "string", default: "29" },
    live: { type: "boolean" },
    only: { type: "string", default: "" },
    voice: { type: "string", default: DEFAULT_AGENT_VOICE },
  },
});
const nameOf = ({ defect = "healthy", pack, scenario, rung }) => `${defect} ${pack}/${scenario} ${rung}`;
const predictions = [...FAULTY, ...(values.live ? [] : HEALTHY)].filter((each) => nameOf(each).match(values.only));
if (predictions.length === 0) throw new Error(`--only ${values.only} matches no row.`);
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

async function liveCall(prediction, seed) {
  const { defect, pack, scenario, rung } = prediction;
  const agent = { defects: [defect], business: businessOf(prediction), voice: values.voice };
  const [call] = await phoneReferenceAgent(agent, { pack, scenarios: [scenario], channels: [rung], seed });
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

const rows = {};
const startedAt = performance.now();
const queue = [];
for (const prediction of predictions) {
  const { pack } = await openPack(prediction.pack);
  rows[nameOf(prediction)] = { "as predicted": 0, misheard: 0, missed: 0 };
  queue.push(...seeds.map((seed) => ({ prediction, pack, seed })));
}
async function work() {
  while (queue.length > 0) {
    const { prediction, pack, seed } = queue.shift();
    const call = await (values.live ? liveCall(prediction, seed) : virtualCall(prediction, pack, seed, speech));
    const result = score(prediction, call);
    const count = ++rows[nameOf(prediction)][result];
    // A call that the agent misheard is counted apart, and a fresh seed takes its place.
    if (result === "misheard" && count <= seeds.length) queue.unshift({ prediction, pack, seed: seeds.length + count });
    if (result !== "as predicted" && count === 1) explain(`${result}: ${nameOf(prediction)}, seed ${seed}`, call);
  }
}
await Promise.all(Array.from({ length: values.live ? AT_ONCE.live : AT_ONCE.virtual }, work)).finally(local.close);
console.table(rows);
console.log(
  `${Object.values(rows)
    .flatMap(Object.values)
    .reduce((sum, count) => sum + count)} calls in ${Math.round((performance.now() - startedAt) / 1000)} s.`,
);
process.exitCode = Object.values(rows).some((row) => row["as predicted"] < seeds.length) ? 1 : 0;
