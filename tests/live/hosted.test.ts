import { expect } from "vitest";
import { project, troubles } from "../sidetone.testing.ts";
import { liveTest } from "./live.testing.ts";

const DEEPGRAM_AGENT = {
  greeting: "Hello, how can I help?",
  listen: { provider: { type: "deepgram", model: "nova-3" } },
  think: {
    provider: { type: "open_ai", model: "gpt-4o-mini" },
    prompt: "You help with orders. Answer in one sentence.",
  },
  speak: { provider: { type: "deepgram", model: "aura-2-thalia-en" } },
};
const PLATFORMS = {
  "deepgram-agent": { apiKey: "${DEEPGRAM_API_KEY}", settings: { agent: DEEPGRAM_AGENT } },
  elevenlabs: { apiKey: "${ELEVENLABS_API_KEY}", agentId: "${ELEVENLABS_AGENT_ID}" },
  vapi: { apiKey: "${VAPI_API_KEY}", assistantId: "${VAPI_ASSISTANT_ID}" },
};

async function firstCall(channel, rungs) {
  const channels = Object.fromEntries(rungs.map((rung) => [rung, channel]));
  const { run } = project({ "agent.yaml": { name: "live", channels } });
  return (await run("first-call", ["--concurrency", "1"])).report;
}

for (const [protocol, settings] of Object.entries(PLATFORMS)) {
  const variables = JSON.stringify(settings).match(/(?<=\$\{)\w+/g);

  liveTest(`an agent on ${protocol} answers on every rung`, variables, async () => {
    const report = await firstCall({ protocol, ...settings }, ["text", "spoken", "audio"]);
    expect(troubles(report)).toEqual([]);
    expect(report.calls).toHaveLength(3);
  });

  liveTest(`a key that ${protocol} refuses is an error of setup`, variables, async () => {
    const { calls } = await firstCall({ protocol, ...settings, apiKey: "0".repeat(32) }, ["text"]);
    expect(calls).toMatchObject([{ verdict: "error", cause: "setup" }]);
  });
}

liveTest("a ConversationRelay application answers", ["RELAY_URL"], async () => {
  const channel = { protocol: "conversation-relay", url: "${RELAY_URL}" };
  const authToken = process.env.TWILIO_AUTH_TOKEN && "${TWILIO_AUTH_TOKEN}";
  const report = await firstCall({ ...channel, authToken }, ["text"]);
  expect(troubles(report)).toEqual([]);
  expect(report.calls).toHaveLength(1);
});
