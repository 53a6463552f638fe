import { mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { project } from "../sidetone.testing.ts";
import { installPeers } from "./peers.testing.ts";
import {
  captureCall,
  expectTheConversation,
  ffmpeg,
  PACK,
  REAL_CALL_PACKAGES,
  writeSides,
} from "./real-call.testing.ts";

beforeAll(() => installPeers(REAL_CALL_PACKAGES));

test("a call from SIPp to baresip imports with the right turns, from tcpdump's capture and from baresip's recording as MP3", async () => {
  const { folder, path, read, sidetone } = project({ "pack.json": PACK });
  await writeSides(folder);
  await captureCall(folder);
  mkdirSync(path("calls"));
  renameSync(path("call.pcap"), path("calls/call.pcap"));
  const [heard, said] = ["dec", "enc"].map((way) =>
    readdirSync(path("agent")).find((name) => name.endsWith(`${way}.wav`)),
  );
  await ffmpeg(folder, `-i agent/${heard} -i agent/${said} -filter_complex amerge -ar 44100 -b:a 128k calls/call.mp3`);

  const { code, stdout } = await sidetone(["import", "calls", "--pack", "pack.json", "--json", "report.json"]);

  expect(code, stdout).toBe(1);
  const { calls } = JSON.parse(read("report.json"));
  expect(calls.map(({ channel }) => channel)).toEqual(["stereo", "pcap"]);
  for (const call of calls) expectTheConversation(call);
  const { endedBy, network } = calls[1];
  expect({ endedBy, network }).toMatchObject({ endedBy: "caller", network: { codec: "PCMU" } });
  expect(read("calls/call.pcap")).toContain("4155550132");
  expect(readFileSync(path(calls[1].pcap), "latin1") + read("report.json")).not.toContain("4155550132");
});
