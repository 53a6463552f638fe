import { dispose } from "@livekit/rtc-node";
import { afterAll, describe, expect } from "vitest";
import { keepsTheContract } from "../../adapters/channels/contract-suite.testing.ts";
import { listenThrough } from "../../adapters/channels/livekit/agent.testing.ts";
import { livekitProtocol as protocol } from "../../adapters/channels/livekit/protocol.ts";
import { project } from "../sidetone.testing.ts";
import { liveTest } from "./live.testing.ts";

const KEY = ["LIVEKIT_API_KEY", "LIVEKIT_API_SECRET"];

afterAll(dispose);

liveTest("a LiveKit agent answers on every rung", ["LIVEKIT_URL", ...KEY], async () => {
  const channel = {
    ...{ protocol: "livekit", url: "${LIVEKIT_URL}", apiKey: "${LIVEKIT_API_KEY}", apiSecret: "${LIVEKIT_API_SECRET}" },
    agentName: process.env.LIVEKIT_AGENT_NAME,
  };
  const channels = Object.fromEntries(protocol.rungs.map((rung) => [rung, channel]));
  const { run } = project({ "agent.yaml": { name: "live", channels } });
  const { report, stdout } = await run("first-call", ["--concurrency", "1"]);
  expect(
    report.calls.map(({ verdict }) => verdict),
    stdout,
  ).toEqual(["passed", "passed", "passed"]);
});

// The suite brings its own agent, so it needs a ws:// server on which no worker joins every room.
const NEEDS = ["LIVEKIT_BARE_URL", ...KEY];
const [url, apiKey, apiSecret] = NEEDS.map((name) => process.env[name]);
if (url && apiKey && apiSecret) {
  describe.each(protocol.rungs)("a real LiveKit server on %s", (rung) => {
    keepsTheContract({ protocol, rung, listen: (agent) => listenThrough({ url, apiKey, apiSecret }, agent, rung) });
  });
} else liveTest("a real LiveKit server keeps the channel contract", NEEDS, () => expect.unreachable());
