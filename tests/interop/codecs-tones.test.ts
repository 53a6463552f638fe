import { execFileSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { newDecoders, newEncoders } from "../../adapters/wire/codecs/coders.ts";
import { ToneDetector } from "../../adapters/wire/codecs/tones.ts";
import { codecRate } from "../../adapters/wire/sdp/settings.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";
import { CODECS } from "../../rig/model/telephony.ts";
import { asteriskPrompt, installPeers } from "./peers.testing.ts";

beforeAll(() => installPeers(["ffmpeg", "asterisk-core-sounds-en-wav"]));

const KEYPAD = "123A456B789C*0#D";

/** Every key twice, made by ffmpeg. Each press starts at another place in the detector's windows. */
function pressAll(rate, { onMs = 70, offMs = 51.3, lowDb = -16, highDb = -16, detuning = 1, noiseDb = -120 }) {
  const period = (onMs + offMs) / 1000;
  const press = `floor(t/${2 * period})`;
  const tone = (db, frequenciesHz, place) => {
    const hz = frequenciesHz.map((one, at) => `${one * detuning}*eq(${place},${at})`).join("+");
    return `${10 ** (db / 20)}*sin(2*PI*t*(${hz}))`;
  };
  const low = tone(lowDb, [697, 770, 852, 941], `floor(${press}/4)`);
  const high = tone(highDb, [1209, 1336, 1477, 1633], `mod(${press},4)`);
  // Uniform noise with the power of a tone of this level.
  const noise = `${Math.sqrt(1.5) * 10 ** (noiseDb / 20)}*(2*random(0)-1)`;
  const source = `aevalsrc='lt(mod(t,${period}),${onMs / 1000})*(${low}+${high})+${noise}':s=${rate}:d=${32 * period}`;
  const bytes = execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", source, "-f", "s16le", "-"]);
  return new Int16Array(Uint8Array.from(bytes).buffer);
}

async function keysThrough(codec, samples) {
  const [encoders, decoders] = [await newEncoders(), await newDecoders()];
  const detector = new ToneDetector(codecRate(codec));
  const size = codecRate(codec) / 50;
  let keys = "";
  for (let at = 0; at + size <= samples.length; at += size) {
    keys += detector.push(decoders[codec].decode(encoders[codec](samples.subarray(at, at + size)))).join("");
  }
  encoders.free();
  decoders.free();
  return keys;
}

test.each([
  ["plain", {}, true],
  ["40 ms long and 40 ms apart", { onMs: 40, offMs: 40.3 }, true],
  ["at -36 dB", { lowDb: -36, highDb: -36 }, true],
  ["with the row 8 dB louder", { highDb: -24 }, true],
  ["with the column 4 dB louder", { lowDb: -20 }, true],
  ["1.5% sharp", { detuning: 1.015 }, true],
  ["1.5% flat", { detuning: 0.985 }, true],
  ["15 dB above noise", { noiseDb: -28 }, true],
  ["20 ms long", { onMs: 20 }, false],
  ["3.5% sharp", { detuning: 1.035 }, false],
  ["3.5% flat", { detuning: 0.965 }, false],
  ["with no column", { highDb: -120 }, false],
])("tones that are %s, %j, count as keys in every codec: %s", async (_, shape, count) => {
  const made = { 8000: pressAll(8000, shape), 16000: pressAll(16_000, shape) };
  for (const codec of CODECS) {
    const keys = await keysThrough(codec, made[codecRate(codec)]);
    expect.soft(keys, codec).toBe(count ? KEYPAD.replace(/./g, "$&$&") : "");
  }
});

test("no key is heard in any of Asterisk's prompts", async () => {
  const folder = dirname(asteriskPrompt("beep"));
  const files = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith(".wav"));
  const falseKeys = [];
  for (const name of files) {
    const { samples } = decodeMonoWav(await readFile(join(folder, name)));
    falseKeys.push(...new ToneDetector(8000).push(samples).map((key) => `${key} in ${name}`));
  }
  expect(files.length).toBeGreaterThan(500);
  expect(falseKeys).toEqual([]);
});
