import { mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { samplesIn } from "../../rig/audio/clip.ts";
import { encodeWav } from "../../rig/audio/wav.ts";
import { tone } from "../../rig/conduct/tone-speech.testing.ts";
import { findSounds } from "../../rig/hear/sounds.ts";
import { keyTone } from "../wire/codecs/tones.ts";
import { holdersIn } from "./files.ts";

function track(hz, atMs, { sampleRate = 8000, lengthMs = 3000 } = {}) {
  const samples = new Int16Array(samplesIn(lengthMs, sampleRate));
  samples.set(tone(hz, 500, sampleRate), samplesIn(atMs, sampleRate));
  return samples;
}
const [CALLER, AGENT] = [track(300, 500), track(450, 2000)];
const mixed = (a, b, share = 1) => a.map((sample, at) => sample + share * b[at]);
const wav = (...tracks) => encodeWav(8000, tracks);

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), "sidetone-import-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
const find = (folder, agentSide = "right") =>
  holdersIn([folder], join(folder, "store"), { agentSide, outbound: false, env: { PATH: folder } });
const readIn = async (folder, agentSide) => (await (await find(folder, agentSide)).holders[0].offers())[0].read();
const read = (files, agentSide) => readIn(folderOf(files), agentSide);
const startsIn = ({ tracks: { sampleRate, caller, heard } }) =>
  [caller, heard].map((samples) => 20 * Math.round(findSounds({ sampleRate, samples })[0].startMs / 20));

test("a folder is walked, sides are paired, and the store and hidden files are left alone", async () => {
  const names =
    "b_Customer.WAV b_bot.mp3 c/agent.wav c/caller.wav angry-customer.wav d.csv notes.json .e.wav store/f.wav";
  const { holders, passedOver } = await find(folderOf(Object.fromEntries(names.split(" ").map((name) => [name, "x"]))));

  expect(holders.map(({ name }) => name)).toEqual([
    "angry-customer.wav",
    "b_Customer.WAV + b_bot.mp3",
    "c/caller.wav + agent.wav",
    "d.csv",
  ]);
  expect(passedOver).toBe(1);
});

test("the agent is on the right, unless it is said to be on the left", async () => {
  expect(startsIn(await read({ "a.wav": wav(CALLER, AGENT) }))).toEqual([500, 2000]);
  expect(startsIn(await read({ "a.wav": wav(CALLER, AGENT) }, "left"))).toEqual([2000, 500]);
});

test("two files at different rates keep their times, however long", async () => {
  const [caller, agent] = [
    track(300, 500, { lengthMs: 25_000 }),
    track(450, 24_000, { sampleRate: 44_100, lengthMs: 25_000 }),
  ];
  const call = await read({ "a-caller.wav": wav(caller), "a-agent.wav": encodeWav(44_100, [agent]) });

  expect([call.form, call.tracks.sampleRate, ...startsIn(call)]).toEqual(["two-files", 16_000, 500, 24_000]);
});

test.each([
  ["one channel", "mono", [mixed(CALLER, AGENT)]],
  ["the same in both channels", "mono", [mixed(CALLER, AGENT), mixed(CALLER, AGENT)]],
  ["voices that are only panned", "mono", [mixed(CALLER, AGENT, 0.6), mixed(AGENT, CALLER, 0.6)]],
  ["a silent channel", "mono", [new Int16Array(CALLER.length), mixed(CALLER, AGENT)]],
  ["crosstalk", "stereo", [mixed(CALLER, AGENT, 0.1), mixed(AGENT, CALLER, 0.1)]],
])("a recording with %s is %s", async (_, form, tracks) => {
  expect((await read({ "a.wav": wav(...tracks) })).form).toBe(form);
});

test("the caller's key tones are presses", async () => {
  const caller = CALLER.slice();
  for (const [at, key] of [..."41#"].entries()) caller.set(keyTone(key, 100, 8000), 9600 + 1600 * at);

  expect((await read({ "a.wav": wav(caller, AGENT) })).keys.map(({ key }) => key)).toEqual([..."41#"]);
});

test.each([
  ["needs ffmpeg, which is not on the PATH", { "a.mp3": "ID3 and so on" }],
  ["is empty", { "a.wav": "" }],
  ["has 3 channels", { "a.wav": wav(CALLER, AGENT, AGENT) }],
  ["rate is 100 Hz", { "a.wav": encodeWav(100, [CALLER]) }],
  ["differ in length by 2 s", { "caller.wav": wav(CALLER.subarray(0, 8000)), "agent.wav": wav(AGENT) }],
  ["not a pcap or pcapng", { "a.pcap": wav(CALLER) }],
])("it refuses, and says: %s", async (message, files) => {
  await expect(read(files)).rejects.toThrow(message);
});

test("a file past the limit is refused by its size", async () => {
  const folder = folderOf({ "a.csv": "x" });
  truncateSync(join(folder, "a.csv"), 64 * 2 ** 20 + 1);

  await expect(readIn(folder)).rejects.toThrow("over the limit of 64 MiB");
});
