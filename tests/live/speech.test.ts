import { expect, onTestFinished } from "vitest";
import { scratchFolder } from "../../adapters/speech/scratch.testing.ts";
import { openSpeech } from "../../app/speech.ts";
import { lengthMs } from "../../rig/audio/clip.ts";
import { resample } from "../../rig/audio/resample.ts";
import { numbersIn } from "../../rig/words/dialogue.ts";
import { liveTest } from "./live.testing.ts";

const SERVICES = {
  deepgram: ["DEEPGRAM_API_KEY"],
  azure: ["AZURE_SPEECH_KEY", "AZURE_SPEECH_REGION"],
  openai: ["OPENAI_API_KEY"],
};

for (const [provider, variables] of Object.entries(SERVICES)) {
  const opened = async (env, language, more = {}) => {
    const [apiKey, region] = variables.map((variable) => env[variable]);
    const both = { provider, apiKey, region, ...more };
    const settings = { recogniser: both, synthesiser: both };
    const speech = openSpeech({ settings, language, sentenceFolder: await scratchFolder() });
    onTestFinished(speech.close);
    const say = (text, { rate = 1, ...persona } = {}) =>
      speech.synthesiser.synthesise(text, { voice: persona.voice ?? speech.voiceFor(persona), rate }, "background");
    return { ...speech, say, hear: (clip) => speech.recogniser.recognise(resample(clip, 8000), "background") };
  };

  liveTest(`${provider} hears a code that it spoke, and speaks at a rate`, variables, async (env) => {
    const { prepare, say, hear } = await opened(env, "en");
    await prepare();
    const text = "Good morning. My code is 739204.";
    const [usual, quick] = [await say(text), await say(text, { rate: 1.4 })];

    expect(numbersIn(await hear(usual)).join("")).toBe("739204");
    expect(lengthMs(quick)).toBeLessThan(0.9 * lengthMs(usual));
    expect(await hear(await say(text, { accent: "british", sex: "male" }))).toMatch(/morning/i);
  });

  liveTest(`${provider} speaks and hears Spanish`, variables, async (env) => {
    const { prepare, say, hear } = await opened(env, "es-MX");
    await prepare();

    expect(await hear(await say("Buenos días, quiero saber dónde está mi pedido."))).toMatch(/pedido/i);
  });

  liveTest(`${provider} refuses a wrong key and a wrong voice`, variables, async (env) => {
    const refused = { code: "provider-refused" };

    await expect((await opened(env, "en", { apiKey: "0".repeat(32) })).prepare()).rejects.toMatchObject(refused);
    await expect((await opened(env, "en")).say("Hi.", { voice: `${provider}/nobody` })).rejects.toMatchObject(refused);
  });
}
