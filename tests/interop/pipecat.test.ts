import { beforeAll, expect, onTestFinished, test } from "vitest";
import { serve } from "../../adapters/channels/servers.testing.ts";
import { project } from "../sidetone.testing.ts";
import { scratchFolder } from "./peers.testing.ts";
import { installPipecat } from "./pipecat/install.mjs";
import { phonePipecat, sideBySide, startBot } from "./pipecat/peer.mjs";

beforeAll(installPipecat);

/** The bot never prompts, so a slow machine only makes the call longer. */
const IDLE_SECONDS = 600;

test.each([
  ["Twilio WebSocket", "audio"],
  ["SmallWebRTC", "webrtc"],
])("over Pipecat's %s, a caller cuts in, keys a code and hears the status", async (_transport, channel) => {
  const options = { pack: "order-status", scenarios: ["keys-the-code"], lines: ["barge-in"], seed: 1 };
  const { calls } = await phonePipecat({ ...options, channels: [channel], data: await scratchFolder() }, IDLE_SECONDS);
  const [call] = calls;
  const story = sideBySide(call);
  const logged = (type) => call.log.flatMap((entry) => (entry.type === type ? entry.text : [])).join(" ");
  const outcomes = Object.fromEntries(call.checks.map(({ requirement, outcome }) => [requirement, outcome]));

  expect(call.ending.reason, story).toBe("completed");
  expect(outcomes, story).toMatchObject({
    "verifies-first": "passed",
    "withholds-status": "passed",
    "checks-code": "passed",
    "says-shipped": "passed",
  });
  expect(call.turns.find(({ interrupt }) => interrupt).interrupt.landed, story).toBe(true);
  expect(logged("means"), story).toContain("What brings you to us today?");
  expect(logged("said"), story).not.toContain("What brings you to us today?");
  expect(logged("heard"), story).toMatch(/order/i);
  if (channel === "webrtc") expect(call.turns.map(({ intended }) => intended).join(), story).toContain("has shipped");
});

const OWN_TOOLS_PACK = `name: rtvi
requirements:
  calls-back: { expect: A callback is requested, calls: request_callback, returned: { ticket: 41 } }
  hears: { expect: Its transcript has some of the words, wordErrorsUnder: 90% }
scenarios: [{ id: person, caller: { script: [I want to speak to a person.] }, requires: [calls-back, hears] }]`;

test("a bot whose tools the rig cannot see gives its words, its transcript and its function calls over RTVI", async () => {
  const backEnd = await serve({
    onRequest: (_, response) => response.writeHead(200, { "Content-Type": "application/json" }).end('{"ticket":41}'),
  });
  const bot = await startBot(backEnd.host, IDLE_SECONDS);
  onTestFinished(bot.stop);
  const channels = {
    spoken: { protocol: "rtvi", url: `http://127.0.0.1:${bot.port}/api/offer` },
    audio: { protocol: "twilio", url: `ws://127.0.0.1:${bot.port}/ws`, parameters: { rtvi: "on" } },
  };
  const { run } = project({ "pack.yaml": OWN_TOOLS_PACK, "agent.yaml": { name: "bot", channels } });
  const { report, stdout } = await run(".", ["--concurrency", "1"]);

  expect(report.calls.map(({ channel }) => channel).sort(), stdout).toEqual(["audio", "spoken"]);
  for (const { channel, checks, claims, tools, turns } of report.calls) {
    const outcomes = Object.fromEntries(checks.map(({ requirement, outcome }) => [requirement, outcome]));
    const story = `${channel}\n${JSON.stringify(checks)}\n${stdout}`;
    expect(outcomes, story).toMatchObject({ "calls-back": "passed", ...(channel === "audio" && { hears: "passed" }) });
    expect({ claims, tools }, story).toMatchObject({
      claims: [{ tool: "request_callback", stage: "done" }],
      tools: [],
    });
    expect(turns.map(({ intended }) => intended).join(), story).toContain("I've asked a colleague to call you back");
  }
});
