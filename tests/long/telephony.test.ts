import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_AGENT_VOICE, DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import { openSpeech } from "../../app/speech.ts";
import { baselinePack } from "../../bench/baseline-pack.mjs";
import { FAULTY } from "../../simulators/agent/proof/predictions.ts";
import { score } from "../../simulators/agent/proof/score.ts";
import { each, failedChecks, referenceProject, troubles } from "../sidetone.testing.ts";

/** Each group of faults runs side by side, each fault in an agent of its own. */
const GROUPS = [
  ["sends-to-old-port", "answers-hold-sendrecv", "one-way-after-resume", "claims-transferred", "talks-to-voicemail"],
  ["clipped-greeting-on-sip", "mute-after-greeting-on-sip", "waits-for-packets", "slow-on-sip", "wrong-sample-rate"],
  ["long-key-counts-twice", "drops-same-timestamp-keys", "drops-unmarked-keys", "deaf-at-8khz"],
];

async function onAllChannels(options) {
  const project = await referenceProject(options);
  const worldListen = /listen: (.*)/.exec(project.read("agent.yaml"))[1];
  project.write("agent.yaml", project.agent.agentFile(worldListen, true));
  return project;
}

test("the healthy agent passes the whole pack, given only its SIP address", async () => {
  const { sidetone, read, agent } = await referenceProject();
  const uri = `sip:orders@127.0.0.1:${agent.sipPort}`;
  const { code } = await sidetone(["run", "telephony", "--agent", uri, "--json", "report.json", "--concurrency", "8"]);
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
  const { code, report } = await (await onAllChannels()).run(pack, flags);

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

/** The calls that did not go as predicted. */
async function missesOf(defect) {
  const rows = FAULTY.filter((row) => row.defect === defect && row.rung === "sip");
  expect(rows).not.toEqual([]);
  const { sidetone, read } = await onAllChannels({ defects: [defect] });
  const run = (pack, flags) => sidetone(["run", pack, "--agent", "agent.yaml", ...flags]);
  // Tool checks are decided only for an agent that has been seen to reach its tools.
  if (rows.some(({ pack }) => pack === "order-status"))
    await run("order-status", ["--scenario", "order-shipped", "--channel", "text"]);

  const packs = [...new Set(rows.map(({ pack }) => pack))].map(async (pack) => {
    const own = rows.filter((row) => row.pack === pack);
    const channel = defect === "talks-to-voicemail" ? "outbound" : "sip";
    const flags = [...own.flatMap(({ scenario }) => ["--scenario", scenario]), "--channel", channel];
    await run(defect === "wrong-sample-rate" ? await packWithOwnPitch() : pack, [...flags, "--json", `${pack}.json`]);
    const { calls } = JSON.parse(read(`${pack}.json`));
    return own.flatMap((row) => {
      const call = calls.find(({ scenario }) => scenario === row.scenario);
      if (score(row, { ...call, log: [] }) === "as predicted") return [];
      return { ...row, failed: failedChecks({ calls: [call] }), verdict: call.verdict, reason: call.reason };
    });
  });
  return (await Promise.all(packs)).flat();
}

test.each(GROUPS.map((defects) => [defects.join(", "), defects]))(
  "over SIP, each of %s fails what was predicted, and nothing else",
  async (_names, defects) => {
    expect((await Promise.all(defects.map(missesOf))).flat()).toEqual([]);
  },
);
