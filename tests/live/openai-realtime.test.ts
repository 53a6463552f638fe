import { expect } from "vitest";
import { openAiRealtimeProtocol as protocol } from "../../adapters/channels/openai-realtime/protocol.ts";
import { project, troubles } from "../sidetone.testing.ts";
import { liveTest } from "./live.testing.ts";

const PACK = `name: live
world: { tools: { lookup_order: [{ returns: { status: shipped } }] } }
requirements:
  looks-up: { expect: It looks the order up, calls: lookup_order }
  tells: { expect: It gives the status, says: shipped }
scenarios: [{ id: status, caller: { script: [Where is my order?] }, requires: [looks-up, tells] }]`;

const session = {
  instructions:
    "You answer an order line, in English and in one short sentence. Begin by asking how you can help. Asked about an " +
    "order, call lookup_order at once, with no questions, and say its status in the function's own word.",
  tools: [{ type: "function", name: "lookup_order", parameters: { type: "object", properties: {} } }],
};

liveTest("OpenAI Realtime calls a function and gives its result on every rung", ["OPENAI_API_KEY"], async () => {
  const channel = { protocol: protocol.name, apiKey: "${OPENAI_API_KEY}", session };
  const channels = Object.fromEntries(protocol.rungs.map((rung) => [rung, channel]));
  const { run } = project({ "pack.yaml": PACK, "agent.yaml": { name: "live", channels } });
  const { report, stdout } = await run(".", ["--concurrency", "1"]);
  expect(report.calls, stdout).toHaveLength(protocol.rungs.length);
  expect(troubles(report)).toEqual([]);
});
