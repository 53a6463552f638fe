import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lengthMs } from "../../../rig/audio/clip.ts";
import { decodeMonoWav } from "../../../rig/audio/wav.ts";
import { acousticsOf } from "../../../rig/hear/acoustics.ts";
import { atPace } from "./pace.ts";

const speech = decodeMonoWav(readFileSync(new URL("../../../audio-fixtures/route/greeting.wav", import.meta.url)));
const soundOf = (clip) => acousticsOf(clip, { startMs: 0, endMs: lengthMs(clip) });

test.each([0.5, 0.85, 1.3, 2])("speech at rate %d keeps its pitch and its level", (rate) => {
  const paced = atPace(speech, rate);

  expect(lengthMs(paced)).toBeCloseTo(lengthMs(speech) / rate, 0);
  expect(Math.abs(soundOf(paced).pitchHz / soundOf(speech).pitchHz - 1)).toBeLessThan(0.1);
  expect(Math.abs(soundOf(paced).levelDb - soundOf(speech).levelDb)).toBeLessThan(1.5);
});
