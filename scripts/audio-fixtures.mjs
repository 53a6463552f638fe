// Makes the named folders of audio-fixtures/, by default beds and clips, and their manifest. Run `npm run build` first.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { openSpeech } from "../dist/app/speech.js";
import { FULL_SCALE, lengthMs } from "../dist/rig/audio/clip.js";
import { atActiveLevel, CALLER_LEVEL_DB } from "../dist/rig/audio/level.js";
import { resample } from "../dist/rig/audio/resample.js";
import { encodeWav } from "../dist/rig/audio/wav.js";
import { deriveSeed, seededRandom } from "../dist/rig/model/random.js";
import { BEDS } from "./fixtures/beds.mjs";
import { CLIPS } from "./fixtures/clips.mjs";
import { ROUTE } from "./fixtures/route.mjs";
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

/** With no silence before it, so that it starts when it is meant to. */
function forTelephone(wide) {
  const { sampleRate, samples } = atActiveLevel(resample(wide, 8000), CALLER_LEVEL_DB);
  const isSound = (sample) => Math.abs(sample) > 200;
  return { sampleRate, samples: samples.slice(samples.findIndex(isSound), samples.findLastIndex(isSound) + 1) };
}

const manifest = JSON.parse(readFileSync(new URL("manifest.json", FOLDER), "utf8"));
try {
  for (const folder of process.argv.length > 2 ? process.argv.slice(2) : ["beds", "clips"]) {
    const recipes = { beds: BEDS, clips: CLIPS, route: ROUTE }[folder];
    mkdirSync(new URL(folder, FOLDER), { recursive: true });
    for (const [name, { what, how, make }] of Object.entries(recipes)) {
      const seed = deriveSeed(SEED, name);
      // Rumble that no phone carries would count towards a bed's level, and mask nothing.
      const signal = filtered(await make(seededRandom(seed), say), ["high", 100]);
      const peak = signal.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
      const samples = Int16Array.from(signal, (sample) => Math.round((sample * PEAK) / peak));
      const wide = { sampleRate: RATE, samples };
      const clip = folder === "route" ? forTelephone(wide) : wide;
      const [file, bytes] = [`${folder}/${name}.wav`, encodeWav(clip.sampleRate, [clip.samples])];
      writeFileSync(new URL(file, FOLDER), bytes);
      const sha256 = createHash("sha256").update(bytes).digest("hex");
      manifest[file] = { what, how, seed, lengthMs: Math.round(lengthMs(clip)), sha256 };
    }
  }
} finally {
  await speech.close();
}
writeFileSync(new URL("manifest.json", FOLDER), `${JSON.stringify(manifest, null, 2)}\n`);
