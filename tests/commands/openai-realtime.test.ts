import { expect, test } from "vitest";
import { socketServer } from "../../adapters/channels/openai-realtime/servers.testing.ts";
import { answering } from "../../adapters/channels/servers.testing.ts";
import { project } from "../sidetone.testing.ts";

const KEY = "sk-test-1234";
const PACK = `name: p
world: { tools: { lookup_order: [{ when: { id: "7" }, returns: { status: shipped } }] } }
requirements:
  looks-up: { expect: It looks the order up, calls: lookup_order, with: { id: "7" } }
  tells: { expect: It gives the status, says: shipped }
scenarios: [{ id: a, caller: { script: [Where is order 7?] }, requires: [looks-up, tells] }]`;

/** A model that calls the session's first function, and then does `last` with its result. */
const model = (last) => (session, socket) => {
  session.onResponse = () => {
    const item = session.of("conversation.item.create").at(-1)?.item;
    if (item?.type === "function_call_output") return last(session, JSON.parse(item.output), socket);
    if (item) session.callFunction(session.session.tools[0].name, '{"id":"7"}');
    else session.write("Order desk. How can I help?");
    session.finish();
  };
  session.open();
};
const says = (words) =>
  model((session, result) => {
    session.write(words(result));
    session.finish();
  });

test("the world answers a session's functions, and only what the model says is held against the agent", async () => {
  const servers = {
    right: await socketServer(says(({ status }) => `Your order has ${status}.`)),
    wrong: await socketServer(says(() => "Your order is lost.")),
    drops: await socketServer(model((_session, _result, socket) => socket.terminate())),
    key: await answering((response) => response.writeHead(401).end()),
  };
  const shared = { rung: "text", protocol: "openai-realtime", apiKey: "${OPENAI_API_KEY}", session: "session.json" };
  const channels = Object.fromEntries(Object.entries(servers).map(([name, { url }]) => [name, { ...shared, url }]));
  const { run } = project({
    "pack.yaml": PACK,
    "session.json": { instructions: "Look orders up.", tools: [{ type: "function", name: "lookup_order" }] },
    "agent.yaml": { name: "desk", channels },
  });
  const { report, stdout } = await run(".", [], { OPENAI_API_KEY: KEY });

  const verdicts = report.calls.map(({ channel, verdict, cause }) => [
    channel,
    cause ? `${verdict} ${cause}` : verdict,
  ]);
  expect(Object.fromEntries(verdicts), stdout).toEqual({
    right: "passed",
    wrong: "failed agent",
    drops: "error rig",
    key: "error setup",
  });
  expect(servers.right.upgrade.headers.authorization).toBe(`Bearer ${KEY}`);
  expect(stdout + JSON.stringify(report)).not.toContain(KEY);
});
