import { beforeAll, expect, onTestFinished, test } from "vitest";
import { serve } from "../../adapters/channels/servers.testing.ts";
import { installPipecat } from "../interop/pipecat/install.mjs";
import { startBot } from "../interop/pipecat/peer.mjs";
import { expectKeyedCall, IDLE_SECONDS } from "../interop/pipecat.testing.ts";
import { project } from "../sidetone.testing.ts";

beforeAll(installPipecat);

test("over Pipecat's Twilio WebSocket, a caller cuts in, keys a code and hears the status", () =>
  expectKeyedCall("audio"));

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
