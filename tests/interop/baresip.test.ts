import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { joinSamples, silence } from "../../rig/audio/clip.ts";
import { decodeMonoWav, encodeWav } from "../../rig/audio/wav.ts";
import { startBaresip } from "./baresip.testing.ts";
import { asteriskPrompt, installPeers, runPack, scratchFolder, shareReceived } from "./peers.testing.ts";

beforeAll(() => installPeers(["baresip-core", "asterisk-core-sounds-en-wav"]));

const PACK = {
  name: "baresip",
  requirements: {
    greets: { expect: "The greeting asks for the password", says: "password", turn: "first" },
    closes: { expect: "The far end thanks the caller", says: "thank you", turn: "last" },
    leaves: { expect: "The far end hangs up", endedBy: "agent" },
  },
  scenarios: [
    {
      id: "call",
      caller: { script: ["I have forgotten my password.", { silence: "20s" }] },
      requires: ["greets", "closes", "leaves"],
    },
  ],
};

/** It answers, plays `say.wav`, keeps what it decodes, and hangs up when the file ends. */
async function startSpeaker(folder, speech) {
  await writeFile(join(folder, "say.wav"), encodeWav(8000, [speech]));
  const config = ["audio_source aufile,say.wav", "audio_player aubridge,nil", `snd_path ${folder}`];
  return (await startBaresip(folder, { config, modules: ["aufile", "sndfile"], account: "audio_codecs=PCMA" })).uri;
}

test("a call to baresip carries speech both ways in PCMA, and baresip hangs up", async () => {
  const folder = await scratchFolder();
  const prompt = async (name) => decodeMonoWav(await readFile(asteriskPrompt(name))).samples;
  const pause = (ms) => silence(ms, 8000).samples;
  const speech = joinSamples([
    pause(500),
    await prompt("agent-pass"),
    pause(7000),
    await prompt("auth-thankyou"),
    pause(500),
  ]);

  const { call, caller, heard } = await runPack(folder, PACK, await startSpeaker(folder, speech));

  expect(call).toMatchObject({ verdict: "passed", endedBy: "agent" });
  expect(shareReceived(speech, heard)).toBeGreaterThan(0.8);
  await vi.waitFor(async () => {
    const dump = (await readdir(folder)).find((name) => name.endsWith("-dec.wav"));
    const decoded = decodeMonoWav(await readFile(join(folder, dump))).samples;
    expect(shareReceived(caller, decoded)).toBeGreaterThan(0.8);
    expect(shareReceived(speech, decoded)).toBe(0);
  }, 30_000);
});
