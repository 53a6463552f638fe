// The reference agent, behind the stand-in of each platform.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { listenAsDeepgram } from "../../adapters/channels/deepgram-agent/stand-in.testing.ts";
import { listenAsElevenLabs } from "../../adapters/channels/elevenlabs/stand-in.testing.ts";
import { dialPcm } from "../../adapters/channels/pcm/dial.ts";
import { listenAsVapi } from "../../adapters/channels/vapi/stand-in.testing.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { referenceProject, troubles } from "../sidetone.testing.ts";

const PLATFORMS = { "deepgram-agent": listenAsDeepgram, elevenlabs: listenAsElevenLabs, vapi: listenAsVapi };

function bridgeTo(settings) {
  const pass = (from, to) =>
    from.listen((input) => {
      if (input.type === "stream") to.pack(input.samples)();
      if (input.type === "text") to.sendText?.(input.text);
      if (input.type === "mark") input.reached();
      if (input.type === "ended") void to.hangUp();
    });
  const onCall = async ({ answer, rung, callId, from }) => {
    const agent = await dialPcm({ rung, callId, from, settings }, { clock, signal: new AbortController().signal });
    const caller = await answer();
    pass(agent, caller);
    pass(caller, agent);
  };
  return { will: "answer", onCall };
}

test.each(["spoken", "audio"])("first-call passes on %s through each platform", async (rung) => {
  const { read, write, run } = await referenceProject();
  const agent = parse(read("agent.yaml"));
  const channels = {};
  for (const [protocol, listenAs] of Object.entries(PLATFORMS)) {
    channels[protocol] = { rung, protocol, ...(await listenAs(bridgeTo(agent.channels.spoken), rung)).settings };
  }
  write("agent.yaml", { ...agent, channels });
  const { code, report } = await run("first-call", ["--concurrency", "3"]);

  expect(troubles(report)).toEqual([]);
  expect(report.calls).toHaveLength(3);
  expect(code).toBe(0);
});
