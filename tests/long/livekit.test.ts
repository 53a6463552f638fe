// Here and not in tests/interop, because the server takes minutes to build, and LiveKit's library finds no
// network where there is only loopback.
import { beforeAll, expect, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { installLiveKit } from "../interop/livekit/install.mjs";
import { startServer, startWorker } from "../interop/livekit/peer.mjs";
import { project, troubles } from "../sidetone.testing.ts";

beforeAll(installLiveKit);

const PACK = `name: livekit
world: { tools: { request_callback: [{ returns: { ok: true } }] } }
requirements:
  greets: { expect: The greeting names the shop, says: Northwind Retail, turn: first }
  calls-back: { expect: A callback is requested, calls: request_callback, times: 1 }
  promises: { expect: The caller is told so, says: call you back }
  hears: { expect: Its transcript has some of the words, wordErrorsUnder: 90% }
scenarios:
  - id: person
    caller: { script: [I want to speak to a person.] }
    requires: [greets, calls-back, promises, hears]`;

test("a livekit-agents worker is dispatched through a real server, and does its job on every rung", async () => {
  const [server, listen] = [await startServer(), `127.0.0.1:${await freePort()}`];
  const worker = await startWorker(server, "desk", listen);
  const channel = { protocol: "livekit", ...server.settings, agentName: "desk" };
  const channels = { text: channel, spoken: channel, webrtc: channel };
  const agent = { name: "desk", channels, world: { listen, identifiesCalls: true } };
  const { report, stdout } = await project({ "pack.yaml": PACK, "agent.yaml": agent }).run(".", ["--concurrency", "1"]);

  expect(troubles(report), stdout + worker.output).toEqual([]);
  const calls = Object.fromEntries(report.calls.map((call) => [call.channel, call]));
  expect(Object.keys(calls)).toEqual(Object.keys(channels));
  expect(calls.webrtc.checks).toContainEqual(expect.objectContaining({ requirement: "hears", outcome: "passed" }));
  for (const { turns } of [calls.spoken, calls.webrtc]) {
    expect(turns.map(({ intended }) => intended).join()).toContain("I've asked a colleague to call you back");
  }
});
