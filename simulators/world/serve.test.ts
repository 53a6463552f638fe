import { expect, onTestFinished, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../rig/model/limits.ts";
import { VirtualClock } from "../clock/virtual-clock.ts";
import { worldJob } from "./job.testing.ts";
import { serveWorld } from "./serve.ts";

async function serve(port = 0) {
  const host = await serveWorld({ host: "127.0.0.1", port, clock: new VirtualClock(), identifiesCalls: true });
  onTestFinished(() => host.close());
  const send = (path, init) => fetch(`http://127.0.0.1:${host.port}${path}`, { method: "POST", ...init });
  return { host, send };
}

test("a request finds its call by either header", async () => {
  const { host, send } = await serve();
  host.open(worldJob(), "a");
  host.open(worldJob({ from: "+15550101" }), "b");
  const note = async (text, headers) => (await send("/tools/note", { headers, body: JSON.stringify({ text }) })).json();
  expect(await note("é", { "X-Sidetone-Call": "b" })).toEqual(["é"]);
  expect(await note("two", { "X-Sidetone-From": "+1 (555) 0101" })).toEqual(["é", "two"]);
});

test.each([
  ["an empty body", "note", {}, 200],
  ["a rule with no content", "quiet", {}, 204],
  ["bad JSON", "note", { body: "{" }, 400],
  ["an unknown tool", "nope", {}, 404],
  ["a GET", "note", { method: "GET" }, 405],
  ["an oversized body", "note", { body: " ".repeat(MAX_MESSAGE_BYTES + 1) }, 413],
  ["deep nesting", "note", { body: "[".repeat(1e5) + "]".repeat(1e5) }, 413],
])("%s is answered and put on the timeline", async (_, tool, init, status) => {
  const { host, send } = await serve();
  const world = host.open(worldJob({ channel: "text" }), "a");
  expect((await send(`/tools/${tool}`, init)).status).toBe(status);
  expect(await world.close()).toMatchObject([{ tool, status }]);
});

test("only a request for a tool counts as reaching the world", async () => {
  const { host, send } = await serve();
  expect([(await send("/health")).status, host.reached]).toEqual([404, false]);
  expect([(await send("/tools/note")).status, host.reached]).toEqual([409, true]);
});

test("a port in use is bad input, with the cure", async () => {
  const { host } = await serve();
  await expect(serve(host.port)).rejects.toMatchObject({
    code: "bad-input",
    message: expect.stringContaining("in use"),
    hint: expect.stringContaining("world.listen"),
  });
});
