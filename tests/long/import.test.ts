import { mkdirSync, renameSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { asteriskPrompt, installPeers } from "../interop/peers.testing.ts";
import {
  CONVERSATION,
  captureCall,
  expectTheConversation,
  ffmpeg,
  PACK,
  REAL_CALL_PACKAGES,
  run,
  writeSides,
} from "../interop/real-call.testing.ts";
import { project } from "../sidetone.testing.ts";

beforeAll(() => installPeers([...REAL_CALL_PACKAGES, "tshark"]));

function importing() {
  const own = project({ "pack.json": PACK });
  async function imported(...args) {
    const { code, stdout } = await own.sidetone(["import", ...args, "--pack", "pack.json", "--json", "report.json"]);
    expect([1, 3], stdout).toContain(code);
    return { stdout, calls: JSON.parse(own.read("report.json")).calls };
  }
  return { ...own, imported };
}

test.each([
  { codec: "G722/16000/1", sampleRate: 16_000, via: ";transport=tcp", device: "any", encryption: "none" },
  { codec: "opus/48000/1", sampleRate: 48_000, encryption: "none" },
  { codec: "PCMA", sampleRate: 8000, account: "mediaenc=srtp-mand", encryption: "sdes" },
])(
  "a capture of two baresips has the right turns: $codec, encryption $encryption",
  async ({ sampleRate, encryption, ...call }) => {
    const { folder, imported, read } = importing();
    await writeSides(folder, sampleRate);
    await captureCall(folder, { caller: "baresip", ...call });

    const { calls } = await imported("call.pcap");

    expect(calls).toHaveLength(1);
    expectTheConversation(calls[0]);
    expect(calls[0].network.media[0]).toMatchObject({ codec: call.codec.split("/")[0], encryption });
    expect(read(calls[0].pcap)).not.toMatch(/inline:\w/);
  },
);

test("two calls in one pcapng, with packets lost and SIPp's key presses, are each imported once", async () => {
  const { folder, path, imported, sidetone } = importing();
  await writeSides(folder);
  await captureCall(folder);
  renameSync(path("call.pcap"), path("first.pcap"));
  await captureCall(folder, { keys: ["4", "4", "pound"] });
  const dropped = Array.from({ length: 20 }, (_, index) => String(101 + 41 * index));
  await run("editcap", ["call.pcap", "lossy.pcap", ...dropped], folder);
  await run("mergecap", ["-F", "pcapng", "-w", "both.pcapng", "first.pcap", "lossy.pcap"], folder);

  const { calls } = await imported("both.pcapng");

  expect(calls.map(({ scenario }) => scenario)).toEqual(["both.pcapng#1", "both.pcapng#2"]);
  expectTheConversation(calls[0]);
  expectTheConversation(calls[1], [["caller", "44#"]]);
  expect(calls.map(({ network }) => network.fromAgent.lost > 0)).toEqual([false, true]);
  const again = await sidetone(["import", "first.pcap", "--pack", "pack.json"]);
  expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining("1 call had been imported already") });
});

test("ffmpeg's recordings in each form and format have their turns where ffmpeg put them", async () => {
  const { folder, path, write, imported } = importing();
  await writeSides(folder);
  mkdirSync(path("calls"));
  const both = "-i caller.wav -i agent.wav -t 11 -filter_complex amerge";
  const formats = [
    "a.flac",
    "-ar 44100 b.m4a",
    "c.opus",
    "-c:a pcm_mulaw d.wav",
    "-ar 48000 -c:a pcm_s24le e.wav",
    "-c:a adpcm_ima_wav f.wav",
  ];
  for (const format of formats) await ffmpeg(folder, `${both} ${format.replace(/\S+$/, "calls/$&")}`);
  await ffmpeg(folder, "-i caller.wav -t 11 calls/g-caller.wav");
  await ffmpeg(folder, "-i agent.wav -t 11 -ar 22050 calls/g-agent.mp3");
  await ffmpeg(folder, `${both} -ac 1 calls/mono.wav`);
  await ffmpeg(folder, "-i calls/mono.wav -ac 2 calls/mono-in-both.mp3");

  write("calls/list.mp3", "ffconcat version 1.0\nfile d.wav\n");

  const { calls, stdout } = await imported("calls");

  expect(calls.map(({ channel }) => channel)).toEqual([...formats.map(() => "stereo"), "two-files", "mono", "mono"]);
  const leadsMs = await Promise.all(
    CONVERSATION.map(async ({ prompt }) => {
      const { stderr } = await run("ffmpeg", [
        "-i",
        asteriskPrompt(prompt),
        "-af",
        "silencedetect=-40dB:d=0.01",
        "-f",
        "null",
        "-",
      ]);
      return /silence_start: -?0\s/.test(stderr) ? 1000 * Number(/silence_end: ([\d.]+)/.exec(stderr)[1]) : 0;
    }),
  );
  for (const call of calls.slice(0, -2)) {
    expectTheConversation(call);
    const errorsMs = CONVERSATION.map(({ atMs }, turn) => Math.abs(call.turns[turn].startMs - atMs - leadsMs[turn]));
    expect(Math.max(...errorsMs), `${call.scenario}: ${errorsMs}`).toBeLessThan(100);
  }
  for (const { verdict, turns, checks } of calls.slice(-2)) {
    expect([verdict, turns, ...checks.map(({ outcome }) => outcome)]).toEqual([
      "inconclusive",
      [],
      "inconclusive",
      "inconclusive",
    ]);
  }
  expect(stdout).toContain("who said what");
  expect(stdout).toContain("list.mp3: ffmpeg cannot read it");
});
