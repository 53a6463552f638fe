import { afterAll, expect, test } from "vitest";
import { DEFAULT_AGENT_VOICE, DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import { openPack } from "../../app/packs.ts";
import { openSpeech } from "../../app/speech.ts";
import { virtualCall } from "../../simulators/agent/proof/virtual-call.ts";

const { recogniser, synthesiser, close } = openSpeech();
afterAll(close);
const speech = { recogniser, synthesiser, callerVoices: [DEFAULT_CALLER_VOICE], agentVoice: DEFAULT_AGENT_VOICE };
const { pack } = await openPack("common-situations");

test.each(pack.scenarios.map(({ id }) => id))(
  "in virtual time, the healthy agent passes %s on sip",
  async (scenario) => {
    const { verdict, reason } = await virtualCall({ pack: "order-status", scenario, rung: "sip" }, pack, 1, speech);

    expect(verdict, reason).toBe("passed");
  },
);
