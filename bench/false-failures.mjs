// Phones the healthy reference agent in voices that the checks were not developed on, and counts what did not pass.
import { parseArgs } from "node:util";
import { openPack } from "../dist/app/packs.js";
import { explain, phoneReferenceAgent } from "./reference-run.mjs";

const CHANNELS = ["audio", "sip", "webrtc"];
const { values } = parseArgs({
  options: {
    voices: { type: "string", default: "af_kore,am_liam,bf_lily,bm_fable" },
    scenarios: { type: "string", default: "18" },
  },
});
const ids = (await openPack("order-status")).pack.scenarios.map(({ id }) => id);
const perVoice = Number(values.scenarios);

// The agent's log is the only witness for a failure: with no miss in it, the agent did right and the failure is false.
// A refused code is no miss, since some scenarios give a wrong one.
const isMiss = ({ type, why }) => type === "asked-again" && why !== "code-refused";
const agentMissed = ({ log }) => log.some(isMiss);
const rows = {};
for (const [index, voice] of values.voices.split(",").entries()) {
  const scenarios = Array.from({ length: perVoice }, (_, at) => ids[(index * perVoice + at) % ids.length]);
  const calls = await phoneReferenceAgent({ voice }, { scenarios, channels: CHANNELS, seed: index });
  const count = (verdict, also = () => true) => calls.filter((call) => call.verdict === verdict && also(call)).length;
  calls.filter(({ verdict }) => verdict !== "passed").forEach(explain);
  rows[voice] = {
    calls: calls.length,
    passed: count("passed"),
    "false failures": count("failed", (call) => !agentMissed(call)),
    "failures after its own miss": count("failed", agentMissed),
    inconclusive: count("inconclusive"),
    errors: count("error"),
    retried: calls.filter(({ attempts }) => attempts > 1).length,
    "calls with a miss": calls.filter(agentMissed).length,
  };
  console.table(rows);
}
