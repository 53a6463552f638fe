import { expect, test } from "vitest";
import { serve, until } from "../../adapters/channels/servers.testing.ts";
import { VirtualClock } from "../clock/virtual-clock.ts";
import { SimulatedWorldHost } from "./host.ts";
import { worldJob } from "./job.testing.ts";
import { routes } from "./routes.ts";

const { signal } = new AbortController();

/** `answers` holds, by path, the status and body, or a function that writes the response. */
async function setUp(answers = {}, { forwardQuery = "", ...settings } = {}, use = {}) {
  const server = await serve({
    onRequest({ url }, response) {
      const answer = answers[url] ?? [200, '{"notes":[]}'];
      if (typeof answer === "function") answer(response);
      else response.writeHead(answer[0], { location: "/elsewhere" }).end(answer[1]);
    },
  });
  const url = `http://${server.host}`;
  const urls = { forward: `${url}${forwardQuery}`, before: `${url}/reset`, after: `${url}/state` };
  const backEnd = { ...urls, timeoutMs: 60_000, keepsCallsApart: false, conceal: (text) => text, ...settings };
  const clock = new VirtualClock();
  const host = new SimulatedWorldHost({ clock, identifiesCalls: true, backEnd });
  const job = { ...worldJob({ channel: "text" }), key: { scenario: "late" }, today: "2031-03-14", backEnd: use };
  return { server, clock, host, job, world: host.open(job, "a") };
}

test("it is reset, read, sent each tool with the agent's credentials, and read again", async () => {
  const answers = { "/tools/note": [409, '{"refused":"agent-secret own-secret"}'] };
  const { server, host, world } = await setUp(answers, { headers: { "X-Api-Key": "own-secret" } });
  await world.ready(signal);
  const headers = { authorization: "Bearer agent-secret", "x-sidetone-token": "the-rigs", host: "rig" };
  const answer = await host.request({ tool: "note", body: '{"id":12345678901234567890}', headers });
  const timeline = await world.close();

  const [reset, , forwarded] = server.requests;
  expect(server.requests.map(({ method, url }) => `${method} ${url}`)).toEqual([
    "POST /reset",
    "GET /state",
    "POST /tools/note",
    "GET /state",
  ]);
  expect(JSON.parse(reset.body)).toMatchObject({ call: "a", scenario: "late", state: { notes: [] } });
  expect(forwarded.body).toBe('{"id":12345678901234567890}');
  expect(forwarded.headers).toMatchObject({
    authorization: "Bearer agent-secret",
    "x-api-key": "own-secret",
    "x-sidetone-call": "a",
  });
  expect(forwarded.headers).not.toHaveProperty("x-sidetone-token");
  expect(answer).toEqual({ status: 409, result: { refused: "agent-secret own-secret" } });
  expect(timeline.map(({ type }) => type)).toEqual(["back-end-state", "tool", "back-end-state"]);
  expect(JSON.stringify(timeline)).not.toContain("secret");
});

test.each([
  [{ "/reset": [500, ""] }, /world.before answered HTTP 500/],
  [{ "/reset": [307, ""] }, /world.before answered with a redirect/],
  [{ "/state": [200, "<html>"] }, /world.after answered with a body that is not JSON/],
  [{ "/state": [200, "[]"] }, /world.after did not answer with a JSON object/],
  [{ "/state": [200, '{"notes":["old"]}'] }, /world.before did not set notes/],
])("%j is found before dialling", async (answers, message) => {
  const { world, server } = await setUp(answers);
  await expect(world.ready(signal)).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringMatching(message),
  });
  expect(server.requests.map(({ url }) => url)).not.toContain("/elsewhere");
});

test.each([
  ["an error", [503, "{}"], /HTTP 503/],
  ["a missing route", [404, "{}"], /HTTP 404/],
  ["a refusal of its credentials", [403, "{}"], /HTTP 403. Check world.headers/],
  ["nonsense", [200, "ok"], /not JSON/],
  ["too much", [200, JSON.stringify("x".repeat(5 * 2 ** 20))], /more than 4 MiB/],
  ["too deep an answer", [200, "[".repeat(50) + "]".repeat(50)], /32 deep/],
  ["a cut", (response) => response.destroy(), /cut the connection/],
])("%s from a tool is the back end's fault", async (_, answer, detail) => {
  const { world } = await setUp({ "/tools/note": answer });
  await world.ready(signal);
  expect((await world.ask("note", "{}")).status).toBe(502);
  expect(await world.close()).toContainEqual(
    expect.objectContaining({ type: "back-end-fault", tool: "note", detail: expect.stringMatching(detail) }),
  );
});

test("a staged failure, a tool that the agent made up, and a name that is a path are no fault of it", async () => {
  const answers = { "/tools/note": [503, "{}"], "/tools/refund": [404, "Cannot POST"] };
  const { world, server } = await setUp(answers, {}, { staged: { note: { statuses: [503], delayMs: 0 } } });
  await world.ready(signal);
  for (const tool of ["note", "refund", ".."]) await world.ask(tool, "{}");
  expect((await world.close()).map(({ type, status }) => status ?? type).slice(1, -1)).toEqual([503, 404, 404]);
  expect(server.requests).toHaveLength(5);
});

test("a call keeps its place, and its state stays unread, until a stalled request has had its time", async () => {
  const { world, host, job, clock, server } = await setUp({ "/tools/note": () => {} });
  await world.ready(signal);
  const answer = world.ask("note", "{}");
  const closed = world.close();
  await until(() => expect(server.requests).toHaveLength(3));
  expect([world.pending, host.admits(job)]).toEqual([1, false]);
  await clock.advance(60_000);
  expect((await answer).status).toBe(502);
  expect((await closed).map(({ type }) => type).slice(-2)).toEqual(["back-end-fault", "back-end-state"]);
  expect(host.admits(job)).toBe(true);
});

test("calls overlap on a back end that keeps them apart", async () => {
  const { host, job } = await setUp({}, { keepsCallsApart: true });
  expect(host.admits(job)).toBe(true);
});

test.each([
  [200, false],
  [2000, true],
])("an agent that stops waiting after %i ms marks the back end as slow: %s", async (waitMs, isSlow) => {
  const { world, host, clock } = await setUp({ "/tools/note": () => {} }, { after: undefined });
  await world.ready(signal);
  const agent = new AbortController();
  void host.request({ tool: "note", signal: agent.signal });
  await clock.advance(waitMs);
  agent.abort();
  await clock.advance(60_000);
  expect((await world.close()).some(({ type }) => type === "back-end-slow")).toBe(isSlow);
});

test("the agent's query goes on, without the world's token, and its key is not recorded", async () => {
  const sent = "/tools/note?db=test&tenant=a%20b&api_key=agent%2Bsecret";
  const answers = { [sent]: [200, JSON.stringify({ url: sent, key: "agent+secret" })] };
  const { server, host, world } = await setUp(answers, { forwardQuery: "?db=test" });
  await world.ready(signal);
  const path = "/tools/note?token=the-rigs&tenant=a%20b&db=live&api_key=agent%2Bsecret";
  await routes(host, [], "the-rigs").request(path, { method: "POST", body: "{}" });

  expect(server.requests.at(-1).url).toBe(sent);
  const recorded = JSON.stringify(await world.close());
  expect(recorded).toContain("tenant=a%20b");
  expect(recorded).not.toContain("secret");
});

test("a 403 from a back end that has served the call is its word on the request", async () => {
  const { world } = await setUp({ "/tools/note": [403, "{}"] });
  await world.ready(signal);
  await world.ask("lookup", "{}");
  expect((await world.ask("note", "{}")).status).toBe(403);
});
