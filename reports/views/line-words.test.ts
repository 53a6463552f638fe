import { expect, test } from "vitest";
import { PRESET_LINES } from "../../rig/model/line.ts";
import { lineInWords } from "./line-words.ts";

test.each([
  [PRESET_LINES.clean, ""],
  [PRESET_LINES.speakerphone, "office noise at 25 dB SNR, echo at -15 dB after 200 ms, level -6 dB"],
  [{ loss: { share: 0.07, burstMs: 60 }, packets: "none" }, "7% loss in bursts of 60 ms, no packets"],
  [{ noise: { file: "/home/ann/pack/cafe.wav", snrDb: 0 }, delayMs: 0 }, "cafe.wav at 0 dB SNR"],
])("the line %j reads %j", (line, words) => {
  expect(lineInWords(line)).toBe(words);
});
