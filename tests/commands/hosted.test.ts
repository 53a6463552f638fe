// Whole text calls through the platforms' stand-ins. Spoken ones are in the long suite.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listenAsDeepgram } from "../../adapters/channels/deepgram-agent/stand-in.testing.ts";
import { listenAsElevenLabs } from "../../adapters/channels/elevenlabs/stand-in.testing.ts";
import { KEY } from "../../adapters/channels/hosted/stand-in.testing.ts";
import { listenAsRelayAgent } from "../../adapters/channels/relay/stand-in.testing.ts";
import { serve, until } from "../../adapters/channels/servers.testing.ts";
import { listenAsVapi } from "../../adapters/channels/vapi/stand-in.testing.ts";
import { freePort } from "../../app/free-port.ts";
import { project, troubles } from "../sidetone.testing.ts";

const PACK = `name: p
world:
  tools:
    get_order: { when: { id: A1 }, returns: { status: shipped } }
requirements:
  looks-up: { expect: It looks the order up, general: true, calls: get_order }
  tells: { expect: It gives the status, general: true, says: shipped }
scenarios: [{ id: a, caller: { script: ["Where is my order?"] } }]`;
const [name, args] = ["get_order", { id: "A1" }];

const post = async (url, body, headers = {}) =>
  (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
const answerOf = (end, type) => until(() => end.of(type)[0] ?? expect.unreachable(`No ${type} has come.`));

/** How an agent on each platform reaches its tool. */
const PLATFORMS = {
  "deepgram-agent": {
    listen: (agent) => listenAsDeepgram(agent, "text"),
    async lookUp({ ends: [end] }) {
      const call = { id: "t1", name, arguments: JSON.stringify(args), client_side: true };
      end.send({ type: "FunctionCallRequest", functions: [call] });
      return JSON.parse((await answerOf(end, "FunctionCallResponse")).content);
    },
  },
  elevenlabs: {
    listen: (agent) => listenAsElevenLabs(agent, "text"),
    async lookUp({ ends: [end] }) {
      end.send({
        type: "client_tool_call",
        client_tool_call: { tool_call_id: "t1", tool_name: name, parameters: args },
      });
      return JSON.parse((await answerOf(end, "client_tool_result")).result);
    },
  },
  vapi: {
    listen: (agent) => listenAsVapi(agent, "text"),
    async lookUp({ ends: [end], made: [call] }, world) {
      const toolCallList = [{ id: "t1", type: "function", function: { name, arguments: args } }];
      end.send({ type: "tool-calls", toolCallList });
      const { results } = await post(`${world}/vapi`, { message: { type: "tool-calls", toolCallList, call } });
      end.send({ type: "tool-calls-result", toolCallResult: results[0] });
      return JSON.parse(results[0].result);
    },
  },
  "conversation-relay": {
    listen: (agent) => listenAsRelayAgent(agent, "http"),
    lookUp: (_, world, callId) => post(`${world}/tools/${name}`, args, { "X-Sidetone-Call": callId }),
  },
};

async function channelTo(protocol, world) {
  const { listen, lookUp } = PLATFORMS[protocol];
  const onCall = async ({ answer, callId }) => {
    const wire = await answer();
    wire.sendText("Northwind. How can I help?");
    wire.listen(async ({ type }) => {
      if (type === "text") wire.sendText(`Your order has ${(await lookUp(standIn, world, callId)).status}. Goodbye.`);
    });
  };
  const standIn = await listen({ will: "answer", onCall });
  const secret = protocol === "conversation-relay" ? "authToken" : "apiKey";
  return { rung: "text", protocol, ...standIn.settings, [secret]: KEY, settle: "100ms" };
}

function expectNoKey(folder, ...results) {
  const written = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "agent.yaml")
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  const printed = results.flatMap(({ stdout, stderr }) => [stdout, stderr]);
  expect([...printed, ...written].filter((text) => text.includes(KEY))).toEqual([]);
}

test("on each platform the world answers the agent's tool, with all four calls open at once", async () => {
  const listen = `127.0.0.1:${await freePort()}`;
  const channels = {};
  for (const protocol of Object.keys(PLATFORMS)) channels[protocol] = await channelTo(protocol, `http://${listen}`);
  const agent = { name: "hosted", channels, world: { listen, identifiesCalls: true } };
  const { run, sidetone, folder } = project({ "pack.yaml": PACK, "agent.yaml": agent });
  const doctor = await sidetone(["doctor", "--agent", "agent.yaml"], { SIDETONE_CACHE: "no-models" });
  const result = await run("pack.yaml", ["--concurrency", "4", "--html", "page.html"]);

  expect(doctor.stdout.match(/✓ Channel/g)).toHaveLength(4);
  expect(troubles(result.report)).toEqual([]);
  expect(result.report.calls).toHaveLength(4);
  expect(result.code).toBe(0);
  expectNoKey(folder, doctor, result);
});

test("a wrong key is an error of setup, and a platform's failure is the rig's", async () => {
  const refusing = async (protocol, status) => {
    const body = JSON.stringify({ message: `Refused ${KEY}` });
    const { host } = await serve({ onRequest: (_, response) => response.writeHead(status).end(body) });
    const channel = await channelTo(protocol);
    return { ...channel, url: channel.url.replace(/127[\d.:]+/, host) };
  };
  const channels = {
    key: await refusing("vapi", 401),
    full: await refusing("elevenlabs", 429),
    down: await refusing("deepgram-agent", 503),
  };
  const { run, folder } = project({ "agent.yaml": { name: "hosted", channels } });
  const result = await run("first-call");

  const causes = Object.fromEntries(result.report.calls.map(({ channel, cause }) => [channel, cause]));
  expect(causes).toEqual({ key: "setup", full: "rig", down: "rig" });
  expect(result.code).toBe(3);
  expectNoKey(folder, result);
});
