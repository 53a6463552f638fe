import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../clock/virtual-clock.ts";
import { worldJob } from "../job.testing.ts";
import { serveWorld } from "../serve.ts";

const parameters = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };

/** Two open calls, `a` and `b`. */
async function serve(token = undefined) {
  const jobs = ["+15550100", "+15550101"].map((from) => worldJob({ channel: "text", from }));
  for (const { world } of jobs) world.definitions = { note: { description: "Takes a note", parameters } };
  const host = await serveWorld({
    host: "127.0.0.1",
    port: 0,
    clock: new VirtualClock(),
    identifiesCalls: true,
    jobs,
    token,
  });
  onTestFinished(() => host.close());
  const url = (path) => `http://127.0.0.1:${host.port}${path}`;
  const post = async (path, body, headers = {}) => {
    const response = await fetch(url(path), {
      method: "POST",
      headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  };
  async function mcp(headers = {}, path = "/mcp") {
    const client = new Client({ name: "agent", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(url(path)), { requestInit: { headers } }));
    onTestFinished(() => client.close());
    return client;
  }
  return { host, post, mcp, a: host.open(jobs[0], "a"), b: host.open(jobs[1], "b") };
}

describe("over MCP", () => {
  test("a client lists the tools without that counting as reaching the world", async () => {
    const { mcp, host } = await serve();
    expect((await (await mcp({}, "/mcp/")).listTools()).tools).toEqual([
      { name: "note", description: "Takes a note", inputSchema: parameters },
      { name: "slow", inputSchema: { type: "object" } },
      { name: "quiet", inputSchema: { type: "object" } },
    ]);
    expect(host.reached).toBe(false);
  });

  test("a tool call finds its call by the header, or by _meta on a shared client", async () => {
    const { mcp, a, b } = await serve();
    const own = await (await mcp({ "X-Sidetone-Call": "a" })).callTool({ name: "note", arguments: { text: "é" } });
    expect(own).toEqual({ content: [{ type: "text", text: '["é"]' }], isError: false });
    await (await mcp()).callTool({ name: "note", arguments: { text: "two" }, _meta: { sidetoneCall: "b" } });
    expect([await a.close(), await b.close()]).toMatchObject([[{ args: { text: "é" } }], [{ args: { text: "two" } }]]);
  });

  test("arguments that break the schema are a tool's error, and change nothing", async () => {
    const { mcp, a } = await serve();
    const answer = await (await mcp({ "X-Sidetone-Call": "a" })).callTool({ name: "note", arguments: { text: 1 } });
    expect(answer).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("must be string") }] });
    const [event] = await a.close();
    expect([event.status, event.state, event.invalid]).toEqual([400, undefined, expect.stringContaining("“text”")]);
  });

  test("a web page is refused", async () => {
    await expect((await serve()).mcp({ Origin: "http://page.test" })).rejects.toThrow("web pages");
  });
});

describe("in Vapi's shape", () => {
  const message = (toolCallList, more) => ({ message: { type: "tool-calls", toolCallList, ...more } });

  test("each tool call of a message is answered under its id, and a failure is an error in a 200", async () => {
    const { post, a } = await serve();
    const calls = [
      { id: "1", type: "function", function: { name: "note", arguments: '{"text":"as text"}' } },
      { id: "2", type: "function", function: { name: "note", arguments: { text: "as JSON" } } },
      { id: "3", name: "note", parameters: { text: "flat" } },
      { id: "4", name: "nope", arguments: {} },
    ];
    const call = { assistantOverrides: { variableValues: { sidetoneCall: "a" } } };
    expect(await post("/vapi", message(calls, { call }))).toEqual({
      status: 200,
      body: {
        results: [
          { toolCallId: "1", name: "note", result: '["as text"]' },
          { toolCallId: "2", name: "note", result: '["as text","as JSON"]' },
          { toolCallId: "3", name: "note", result: '["as text","as JSON","flat"]' },
          { toolCallId: "4", name: "nope", error: expect.stringContaining("no tool") },
        ],
      },
    });
    expect(await a.close()).toHaveLength(4);
  });

  test("a phone call is found by its customer's number", async () => {
    const { post, b } = await serve();
    await post("/vapi", message([{ id: "1", name: "quiet" }], { call: { customer: { number: "+15550101" } } }));
    expect(await b.close()).toMatchObject([{ tool: "quiet" }]);
  });

  test("its other server messages are acknowledged, and are no evidence", async () => {
    const { post, host } = await serve();
    expect(await post("/vapi", { message: { type: "status-update" } })).toEqual({ status: 200, body: {} });
    expect(host.reached).toBe(false);
  });
});

describe("in Retell's shape", () => {
  test.each([
    [
      "a variable made from the SIP header",
      { retell_llm_dynamic_variables: { "sidetone-call": "b" }, from_number: "+15550100" },
    ],
    ["metadata", { metadata: { sidetoneCall: "b" } }],
    ["the caller's number", { direction: "inbound", from_number: "+15550101", to_number: "+15550100" }],
    ["the number that the agent dialled", { direction: "outbound", from_number: "+15550100", to_number: "+15550101" }],
  ])("a function call is found by %s", async (_, call) => {
    const { post, b } = await serve();
    expect(await post("/retell", { name: "note", args: { text: "hi" }, call })).toEqual({ status: 200, body: ["hi"] });
    expect(await b.close()).toMatchObject([{ tool: "note", args: { text: "hi" } }]);
  });

  test("a stranger's call changes no world", async () => {
    const { post } = await serve();
    expect((await post("/retell", { name: "quiet", call: { from_number: "+15559999" } })).status).toBe(409);
  });
});

test.each(["/vapi", "/retell", "/mcp"])("%s refuses whatever it cannot read", async (path) => {
  const { post, host } = await serve();
  const statusOf = async (body) => (await post(path, body)).status;
  const bodies = ["{", " ".repeat(MAX_MESSAGE_BYTES + 1), "[".repeat(1e5) + "]".repeat(1e5)];
  expect(await Promise.all(bodies.map(statusOf))).toEqual([400, 413, 413]);
  const refuses = async (json) => /^4/.test(await statusOf(json));
  await fc.assert(fc.asyncProperty(fc.json(), refuses), { seed: 6, numRuns: 40 });
  expect(host.reached).toBe(false);
});

test("with a token, every route needs it", async () => {
  const { post, host } = await serve("s3cret");
  for (const path of ["/tools/note", "/vapi", "/retell", "/mcp", "/events", "/tools/note?token=other"]) {
    expect([path, (await post(path, {})).status]).toEqual([path, 401]);
  }
  expect(host.reached).toBe(false);
  const headers = { "X-Sidetone-Call": "a" };
  expect((await post("/tools/note?token=s3cret", { text: "1" }, headers)).status).toBe(200);
  expect((await post("/tools/note", { text: "2" }, { ...headers, "X-Sidetone-Token": "s3cret" })).status).toBe(200);
});
