import { expect, test } from "vitest";
import { callerVoiceFor, VOICES } from "../../adapters/speech/voices.ts";
import { parsePack } from "../../rig/inputs/load-pack.ts";
import { createCaller } from "./caller.ts";

function voiceOf(scenario, line = {}) {
  const written = {
    name: "test",
    scenarios: [{ id: "only", ...scenario, caller: { script: "Hi.", ...scenario.caller } }],
  };
  const [{ caller }] = parsePack(JSON.stringify(written), "pack.json", { now: new Date(0), voices: VOICES }).pack
    .scenarios;
  const job = { caller, key: { style: "calm" }, seed: 1, channel: { rung: "sip" }, line };
  return createCaller(job, callerVoiceFor(caller.persona)).voice;
}

test.each([
  [{}, /^af_/],
  [{ sex: "male" }, /^am_/],
  [{ language: "en-GB" }, /^bf_/],
  [{ language: "English", accent: "british", sex: "male" }, /^bm_/],
  [{ sex: "male", voice: "af_sky" }, /^af_sky$/],
])("the persona %j speaks in a voice like %s", (persona, name) => {
  expect(voiceOf({ persona }).voice).toMatch(name);
});

test("the caller's persona is laid over the scenario's, and a line's voice and rate over both", () => {
  const scenario = { persona: { sex: "male", rate: 0.8 }, caller: { persona: { accent: "british" } } };

  expect(voiceOf(scenario)).toEqual({ voice: "bm_george", rate: 0.8 });
  expect(voiceOf(scenario, { voice: "af_bella", rate: 1.2 })).toEqual({ voice: "af_bella", rate: 1.2 });
});

test.each([
  [{ language: "French" }, /language tag/],
  [{ accent: "martian" }, /american.*british/s],
  [{ voice: "bm_gorge" }, /bm_george/],
  [{ voice: "en-IN-NeerjaNeural" }, /Write azure\/en-IN-NeerjaNeural/],
  [{ rate: 3 }, /0\.5 to 2/],
])("the persona %j is refused, with a cure", (persona, cure) => {
  expect(() => voiceOf({ persona })).toThrow(cure);
});
