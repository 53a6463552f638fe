import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { DEFAULT_AGENT_VOICE, DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import { freePort } from "../../app/free-port.ts";
import { openPack } from "../../app/packs.ts";
import { spawnReferenceAgent } from "../../app/reference-agent/spawn.ts";
import { openSpeech } from "../../app/speech.ts";
import { baselinePack } from "../../bench/baseline-pack.mjs";
import { FAULTY } from "../../simulators/agent/proof/predictions.ts";
import { score } from "../../simulators/agent/proof/score.ts";
import { each, failedChecks, project, referenceProject, troubles } from "../sidetone.testing.ts";

const BUSINESS_FAULTS = ["greeting-omits-name", "lookup-before-verification"];
const ON_SIP = FAULTY.filter(({ defect, rung }) => rung === "sip" && !BUSINESS_FAULTS.includes(defect));

test("the healthy agent passes the whole pack, given only its SIP address", async () => {
  const { sidetone, read, agent } = await referenceProject();
  const uri = `sip:orders@127.0.0.1:${agent.sipPort}`;
  const { code } = await sidetone(["run", "telephony", "--agent", uri, "--json", "report.json"]);
  const report = JSON.parse(read("report.json"));

  expect(troubles(report)).toEqual([]);
  expect({ code, calls: report.calls.length }).toEqual({ code: 0, calls: 16 });
  // So no transfer scenario passed for want of a transfer.
  expect(failedChecks(report).filter((cell) => cell.endsWith("offers-transfer"))).toEqual([]);
});

test.each([
  ["places calls", "telephony", ["--channel", "outbound"], 3],
  [
    "gets the order right through a hold, a port move and a failover",
    "order-status",
    ["--tag", "telephony", "--channel", "sip"],
    3,
  ],
  [
    "takes a keyed code in every codec, and however the keys travel",
    "order-status",
    [
      "--scenario",
      "keys-the-code",
      ...each("--channel", ["g722", "opus", "srtp", "keys-by-info", "keys-by-tones", "trickle"]),
    ],
    6,
  ],
])("the healthy agent %s", async (_what, pack, flags, calls) => {
  const { run, read, write, agent } = await referenceProject();
  write("agent.yaml", agent.agentFile(parse(read("agent.yaml")).world.listen, true));
  const { code, report } = await run(pack, flags);

  expect(troubles(report)).toEqual([]);
  expect({ code, calls: report.calls.length }).toEqual({ code: 0, calls });
});

/** No one range of pitch suits every voice, so a wrong sample rate shows only against the agent's own. */
function packWithOwnPitch() {
  const { recogniser, synthesiser, close } = openSpeech();
  onTestFinished(close);
  return baselinePack({
    recogniser,
    synthesiser,
    callerVoices: [DEFAULT_CALLER_VOICE],
    agentVoice: DEFAULT_AGENT_VOICE,
  });
}

/** One agent for each fault, as the channels of one agent file, so that a single run phones them side by side. */
async function faultyAgents(rows) {
  const worldListen = `127.0.0.1:${await freePort()}`;
  const options = { host: "127.0.0.1", httpPort: 0, sipPort: 0, worldUrl: `http://${worldListen}` };
  const channels = {};
  for (const [defect, scenario] of new Map(rows.map((row) => [row.defect, row.scenario]))) {
    const agent = await spawnReferenceAgent({ ...options, defects: [defect] });
    onTestFinished(agent.stop);
    const { sip, outbound } = parse(agent.agentFile(worldListen, true)).channels;
    channels[defect] = scenario.startsWith("outbound") ? outbound : { rung: "sip", ...sip };
  }
  return { name: "faulty", channels, world: { listen: worldListen, identifiesCalls: true } };
}

/** The pack as it ships, with each scenario kept to the agents that have a prediction for it. */
function narrowed(file, rows) {
  const pack = parse(readFileSync(file, "utf8"), { merge: true, maxAliasCount: -1 });
  const channelsOf = (id) => rows.filter(({ scenario }) => scenario === id).map(({ defect }) => defect);
  const scenarios = pack.scenarios.map((scenario) => ({ ...scenario, channels: channelsOf(scenario.id) }));
  return { ...pack, scenarios: scenarios.filter(({ channels }) => channels.length > 0) };
}

test.each(["telephony", "order-status", "interaction"])(
  "over SIP, each fault fails what was predicted in %s, and nothing else",
  async (pack) => {
    const rows = ON_SIP.filter((row) => row.pack === pack);
    const file = pack === "interaction" ? await packWithOwnPitch() : (await openPack(pack)).file;
    const { run } = project({ "agent.yaml": await faultyAgents(rows), "pack.json": narrowed(file, rows) });
    const { report, stderr } = await run("pack.json", ["--concurrency", "4"]);

    expect(report?.calls.length, stderr).toBe(rows.length);
    const misses = report.calls.filter((call) => {
      const row = rows.find(({ defect, scenario }) => defect === call.channel && scenario === call.scenario);
      return score(row, { ...call, log: [] }) !== "as predicted";
    });
    expect(misses.map(account)).toEqual([]);
  },
);

function account({ channel, scenario, verdict, reason, checks }) {
  const outcomes = checks.map((check) => `${check.requirement} ${check.outcome}: ${check.reason}`);
  return [`${channel} in ${scenario}: ${verdict}. ${reason}`, ...outcomes];
}
