// Makes audio-fixtures/ and its manifest. Run it after `npm run build`.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { openSpeech } from "../dist/app/speech.js";
import { FULL_SCALE, lengthMs } from "../dist/rig/audio/clip.js";
import { resample } from "../dist/rig/audio/resample.js";
import { encodeWav } from "../dist/rig/audio/wav.js";
import { deriveSeed, seededRandom } from "../dist/rig/model/random.js";
import { BEDS } from "./fixtures/beds.mjs";
import { CLIPS } from "./fixtures/clips.mjs";
import { filtered, RATE } from "./fixtures/signal.mjs";

const SEED = 1;
/** Leaves room for the overshoot of a resampler. */
const PEAK = FULL_SCALE / 2;
const FOLDER = new URL("../audio-fixtures/", import.meta.url);

const speech = openSpeech();

async function say(text, voice, pitch = 1) {
  const clip = await speech.synthesiser.synthesise(text, { voice, rate: 1 }, "background");
  return Float32Array.from(resample(clip, Math.round(RATE / pitch)).samples);
}

const manifest = {};
try {
  for (const [folder, recipes] of Object.entries({ beds: BEDS, clips: CLIPS })) {
    mkdirSync(new URL(folder, FOLDER), { recursive: true });
    for (const [name, { what, how, make }] of Object.entries(recipes)) {
      const seed = deriveSeed(SEED, name);
      // Rumble that no phone carries would count towards a bed's level, and mask nothing.
      const signal = filtered(await make(seededRandom(seed), say), ["high", 100]);
      const peak = signal.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
      const samples = Int16Array.from(signal, (sample) => Math.round((sample * PEAK) / peak));
      const [file, bytes] = [`${folder}/${name}.wav`, encodeWav(RATE, [samples])];
      writeFileSync(new URL(file, FOLDER), bytes);
      const sha256 = createHash("sha256").update(bytes).digest("hex");
      manifest[file] = { what, how, seed, lengthMs: Math.round(lengthMs({ sampleRate: RATE, samples })), sha256 };
    }
  }
} finally {
  await speech.close();
}
writeFileSync(new URL("manifest.json", FOLDER), `${JSON.stringify(manifest, null, 2)}\n`);
