import { afterAll, expect, test } from "vitest";
import { DEFAULT_AGENT_VOICE, DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import { openPack } from "../../app/packs.ts";
import { openSpeech } from "../../app/speech.ts";
import { remembering } from "../../rig/hear/remembering.ts";
import { FAULTY, HEALTHY } from "../../simulators/agent/proof/predictions.ts";
import { score } from "../../simulators/agent/proof/score.ts";
import { virtualCall } from "../../simulators/agent/proof/virtual-call.ts";

/** `bench/defects.mjs` runs 29, in four voices. */
const SEEDS = [1, 2];

const { recogniser, synthesiser, close } = openSpeech();
afterAll(close);
const speech = {
  recogniser: remembering(recogniser),
  synthesiser,
  callerVoices: [DEFAULT_CALLER_VOICE],
  agentVoice: DEFAULT_AGENT_VOICE,
};

// `wrong-sample-rate` needs bounds from a baseline, which the benchmark takes.
const STEADY = [...FAULTY, ...HEALTHY].filter(({ defect }) => defect !== "wrong-sample-rate");

test.each(STEADY.map((each) => [each.defect ?? "the healthy agent", each.scenario, each]))(
  "in virtual time, %s fails what was predicted in %s, and nothing else",
  async (_defect, _scenario, prediction) => {
    const { pack } = await openPack(prediction.pack);
    const calls = await Promise.all(SEEDS.map((seed) => virtualCall(prediction, pack, seed, speech)));

    for (const call of calls) expect(score(prediction, call), call.reason).toBe("as predicted");
  },
);

test("a seed gives the same call again, and another seed a different one", async () => {
  const prediction = HEALTHY.find(({ scenario }) => scenario === "barge-in");
  const { pack } = await openPack(prediction.pack);
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => virtualCall(prediction, pack, seed, speech)));

  expect(again.turns).toEqual(first.turns);
  expect(other.turns).not.toEqual(first.turns);
});
