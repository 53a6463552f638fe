import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { encodeWav } from "../../audio/wav.ts";
import { tone } from "../../conduct/tone-speech.testing.ts";
import { problemsOf, read, scratchFolder, withKeys, withSteps } from "../inputs.testing.ts";

const withLine = (conditions) => withKeys(`lines: { a: { ${conditions} } }`);

test.each([
  ["noise: { kind: street, snr: 10 }", { noise: { kind: "street", snrDb: 10 } }],
  ["loss: 2.5 %", { loss: { share: 0.025 } }],
  ["loss: { rate: 3%, burst: 0.1s }", { loss: { share: 0.03, burstMs: 100 } }],
  ["jitter: 40ms, reorder: 1%, delay: 1s", { jitterMs: 40, reorderShare: 0.01, delayMs: 1000 }],
  ["level: −20 dB, clipping: 12dB, band: Telephone", { gainDb: -20, overdriveDb: 12, band: "telephone" }],
  ["echo: { delay: 200ms, level: -15dB }", { echo: { delayMs: 200, gainDb: -15 } }],
  ["packets: speech-only", { packets: "speech-only" }],
])("a line reads %s", (conditions, spec) => {
  expect(read(withLine(conditions)).pack.lines.a).toEqual(spec);
});

test.each([
  ["loss: 0.03", /such as 3%/],
  ["loss: 101%", /0% to 100%/],
  ["reorder: 60%", /at most 50%/],
  ["noise: { kind: stret, snr: 10dB }", /street/],
  ["noise: { kind: car }", /snr/],
  ["echo: { delay: 50ms, level: -15dB }", /150 ?ms/],
  ["echo: { delay: 200ms, level: 15dB }", /-60dB to 0dB/],
])("a line refuses %s", (conditions, message) => {
  expect(problemsOf(() => read(withLine(conditions)))).toEqual([expect.stringMatching(message)]);
});

test("habits on a step's line draw a warning, since they would do nothing", () => {
  expect(read(withSteps("- { say: Hi, line: coughs }")).warnings).toMatchObject([
    { cause: expect.stringContaining("habits") },
  ]);
  expect(read(withSteps("- { say: Hi, line: street }")).warnings).toEqual([]);
});

describe("a noise file", () => {
  const NOISE = "noise: { file: noise.wav, snr: 10dB }";
  const packs = [
    withLine(NOISE),
    withSteps(`- { say: Hi, line: { ${NOISE} } }`),
    withSteps(`- Hi`).replace("    caller:", `    line: { ${NOISE} }\n    caller:`),
  ];

  test.each(packs)("is found from the pack's folder, wherever it is named (%#)", (pack) => {
    const folder = scratchFolder();
    const load = () => read(pack, join(folder, "pack.yaml"));
    expect(problemsOf(load)).toEqual([expect.stringContaining("There is no file")]);

    writeFileSync(join(folder, "noise.wav"), encodeWav(8000, [tone(500, 1000, 8000)]));
    expect(JSON.stringify(load().pack)).toContain(JSON.stringify(join(folder, "noise.wav")));
  });

  test.each([
    ["empty", () => "", /cannot be read as a WAV file/],
    ["no WAV", () => "ID3 and then an MP3", /cannot be read as a WAV file/],
    ["a header alone", () => encodeWav(8000, [new Int16Array()]), /holds no audio/],
    ["short", () => encodeWav(8000, [tone(500, 900, 8000)]), /too short/],
    ["dithered silence", () => encodeWav(8000, [tone(500, 2000, 8000, 1)]), /silent/],
    ["huge", () => Buffer.alloc(33 * 1024 * 1024), /32 MiB.*-t 60/],
  ])("that is %s is refused at its place in the pack", (_, content, message) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "noise.wav"), content());
    const [problem] = problemsOf(() => read(withLine(NOISE), join(folder, "pack.yaml")));

    expect(problem).toMatch(message);
    expect(problem).toMatch(/^1:30 /);
  });
});
