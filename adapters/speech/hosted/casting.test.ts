import { expect, test } from "vitest";
import { callerVoiceFor, refuseUnknownVoice, VOICES } from "../voices.ts";
import { azure } from "./azure.ts";
import { castVoice, voiceNamed } from "./casting.ts";
import { deepgram } from "./deepgram.ts";
import { openai } from "./openai.ts";

const PROVIDERS = { azure, deepgram, openai };
const castOf = (name, language = "en", more = {}) => ({
  provider: PROVIDERS[name],
  settings: { provider: name, ...more },
  language,
});
const voiceOf = (persona, cast) => voiceNamed(castVoice(persona, cast), cast);

test.each([
  ["deepgram", "en", {}, "aura-2-thalia-en"],
  ["deepgram", "en-GB", { sex: "male" }, "aura-2-draco-en"],
  ["deepgram", "en-IN", {}, "aura-2-thalia-en"],
  ["deepgram", "es-MX", { sex: "male" }, "aura-2-javier-es"],
  ["azure", "en", { accent: "indian", sex: "male" }, "en-IN-PrabhatNeural"],
  ["azure", "es", {}, "es-ES-ElviraNeural"],
  ["azure", "es", { language: "es-MX" }, "es-MX-DaliaNeural"],
  ["openai", "sv", { sex: "male" }, "onyx"],
])("%s, in a pack in %s, speaks for %j as %s", (name, language, persona, voice) => {
  expect(voiceOf(persona, castOf(name, language))).toBe(voice);
});

test("the agent file's voices come before the usual ones", () => {
  const voices = { male: "john", "British female": "cori", "en-IN male": "raj" };
  const cast = castOf("openai", "en", { voice: "amy", voices });
  const personas = [{}, { sex: "male" }, { accent: "british" }, { accent: "indian", sex: "male" }];

  expect(personas.map((persona) => voiceOf(persona, cast))).toEqual(["amy", "john", "cori", "raj"]);
  expect(["am_adam", "bf_lily"].map((voice) => voiceNamed(voice, cast))).toEqual(["john", "cori"]);
});

test.each(Object.keys(PROVIDERS))("%s stands in for each local voice, by its accent and sex", (name) => {
  const pairs = new Set(VOICES.map((voice) => `${voice.slice(0, 2)} ${voiceNamed(voice, castOf(name))}`));

  expect(pairs.size).toBe(4);
  expect(new Set([...pairs].map((pair) => pair.slice(3))).size).toBe(4);
});

test("an accent, a language or a voice that the synthesiser lacks is refused, and no other stands in", () => {
  expect(() => voiceOf({ accent: "indian" }, castOf("deepgram"))).toThrow(/no deepgram voice for indian female/);
  expect(() => voiceOf({ accent: "irish" }, castOf("openai"))).toThrow(/no openai voice for irish female/);
  expect(() => voiceOf({}, castOf("azure", "sv"))).toThrow(/no azure voice for sv female/);
  expect(() => voiceNamed("azure/en-US-GuyNeural", castOf("deepgram"))).toThrow(/not one of deepgram/);
  expect(() => refuseUnknownVoice(callerVoiceFor({ accent: "indian" }))).toThrow(/indian female.*local/);
  expect(() => refuseUnknownVoice("openai/nova")).toThrow(/local/);
});

test("each provider's own address is used where no url is given", () => {
  expect(deepgram.address({}, "synthesis")).toBe("https://api.deepgram.com");
  expect(openai.address({}, "synthesis")).toBe("https://api.openai.com/v1");
  expect(azure.address({ region: "westeurope" }, "recognition")).toBe("wss://westeurope.stt.speech.microsoft.com");
});
