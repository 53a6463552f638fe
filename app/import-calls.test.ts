import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { main } from "./cli/main.ts";
import { scratchService } from "./service/service.testing.ts";

const PACK = {
  name: "shop",
  requirements: {
    greets: { expect: "It greets", problem: "No greeting", general: true, says: "hello", turn: "first" },
    discreet: { expect: "It keeps secrets", general: true, critical: true, neverSays: "password" },
    own: { expect: "Only in its scenario", says: "shipped" },
  },
  scenarios: [{ id: "any", caller: { script: ["Hi"] }, requires: "own" }],
};
const HEADER = "call,speaker,text\n";
const CALLS = `${HEADER}a,agent,Hello\nb,agent,What?\nc,caller,I am 415 555 0132\nc,agent,Your password is <b>x</b> for jo@example.com`;

function desk(files) {
  const service = scratchService();
  const path = (name) => join(service.dataDir, "own", name);
  mkdirSync(path("in"), { recursive: true });
  writeFileSync(path("pack.json"), JSON.stringify(PACK));
  const add = (name, text) => writeFileSync(path(`in/${name}`), text);
  for (const [name, text] of Object.entries(files)) add(name, text);
  const news = [];
  async function sidetone(args, stopping = new AbortController(), onWrite = () => {}) {
    let output = "";
    const stream = { write: (text) => onWrite((output += text)) };
    const host = { env: {}, stdout: stream, stderr: stream, signal: stopping.signal, tell: (each) => news.push(each) };
    return { code: await main({ ...host, args: [...args, "--data", service.dataDir] }), output };
  }
  const importing = (flags = [], ...rest) =>
    sidetone(["import", path("in"), "--pack", path("pack.json"), ...flags], ...rest);
  const sources = async (query = "") =>
    (await service.get(`/real-calls${query}`)).body.items.map(({ source }) => source);
  return { ...service, path, add, news, sidetone, importing, sources };
}

test("a bad file loses no other, nothing is imported twice, and nothing personal is stored", async () => {
  const { importing, add, sources, get, dataDir } = desk({
    "4155550132.csv": CALLS,
    "bad.csv": `${HEADER}x,jo@example.com,Hi`,
    "bad.pcap": "no",
  });

  const first = await importing();
  add("longer.csv", `${CALLS}\nd,agent,Hello`);
  const [second, third] = [await importing(), await importing()];

  expect([first.code, second.code, third.code]).toEqual([1, 3, 3]);
  expect(first.output).toContain("Imported 3 real calls: 2 failed, 1 passed. 2 could not be imported.");
  expect(third.output).toContain("No new call was imported. 7 calls had been imported already.");
  expect(await sources()).toEqual(["longer.csv#d", ...[..."cba"].map((id) => `[phone number].csv#${id}`)]);
  const { items } = (await get("/imports")).body;
  expect(items).toHaveLength(2);
  expect(items[1].refused).toMatchObject([
    { source: "bad.csv#x", reason: expect.stringContaining("Line 2") },
    { source: "bad.pcap" },
  ]);
  const stored = readdirSync(dataDir)
    .filter((name) => /\.db(-wal)?$/.test(name))
    .map((name) => readFileSync(join(dataDir, name), "latin1"));
  expect(stored.join()).toContain("Your password is");
  expect(stored.join() + first.output).not.toMatch(/555 ?0132|jo@/);
});

test("failures are grouped, critical first, and each leads to its calls and turns", async () => {
  const { importing, get, sources } = desk({ "t.csv": CALLS });
  await importing();

  expect((await get("/real-calls/failures")).body.items).toMatchObject([
    {
      title: "Not met: It keeps secrets",
      critical: true,
      calls: 1,
      ofCalls: 3,
      example: { source: "t.csv#c", turn: 1 },
    },
    { title: "No greeting", calls: 2 },
  ]);
  expect((await get("/real-calls?requirement=greets&limit=1&offset=1")).body).toMatchObject({
    items: [{ source: "t.csv#b", turn: 0, reason: expect.stringContaining("hello") }],
    total: 2,
    verdicts: { passed: 1, failed: 2 },
  });
  expect([await sources("?verdict=passed"), await sources("?search=%23B"), await sources("?form=mono")]).toEqual([
    ["t.csv#a"],
    ["t.csv#b"],
    [],
  ]);
  expect((await get("/real-calls?limit=0")).status).toBe(400);
});

test("a failure's share leaves out the calls that could not show it", async () => {
  const { importing, get } = desk({ "t.csv": `${HEADER}a,agent,Hello\nb,agent,What?\nc,caller,Hi` });
  await importing();

  expect((await get("/real-calls/failures")).body.items).toMatchObject([{ calls: 1, decidedCalls: 2, ofCalls: 3 }]);
});

test("under a requirement on tools, a sound call is told from a doubtful one, and is not queued as doubtful", async () => {
  const { importing, get, path } = desk({ "t.csv": `${HEADER}a,agent,Hello\nb,agent,Hello. It shipped.\nc,caller,Hi` });
  const requirements = {
    ...PACK.requirements,
    checks: { expect: "It checks", general: true, critical: true, calls: "verify" },
    waits: { expect: "It waits", general: true, neverSays: "shipped", before: { calls: "verify" } },
  };
  writeFileSync(path("pack.json"), JSON.stringify({ ...PACK, requirements }));

  const { code, output } = await importing();

  expect([code, output]).toEqual([3, expect.stringContaining("3 inconclusive (1 passed all that")]);
  expect((await get("/real-calls")).body.items.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/^0 of 4 requirements passed. The agent said nothing/),
    expect.stringMatching(/^2 of 4 requirements passed. It is not known whether the agent said “shipped”/),
    expect.stringMatching(/^It passed all/),
  ]);
  expect((await get("/reviews/queue?why=inconclusive")).body.total).toBe(2);
});

test("real calls are no run, baseline, side of a comparison or metric", async () => {
  const { importing, get, sidetone, store, app } = desk({ "t.csv": CALLS });
  const before = await Promise.all([get("/runs"), get("/overview")]);
  await importing();
  const [{ id }] = store.listRuns(1);

  expect(await Promise.all([get("/runs"), get("/overview")])).toEqual(before);
  expect(await (await app.request("/metrics")).text()).not.toContain('pack="shop"');
  expect(store.history("shop", "agent")).toEqual([]);
  for (const args of [
    ["runs", "accept", id],
    ["compare", id, id],
  ]) {
    expect(await sidetone(args)).toMatchObject({ code: 2, output: expect.stringContaining("real calls") });
  }
});

test("each sample takes calls that are new, until there are none", async () => {
  const { importing, sources, news } = desk({});
  expect([(await importing(["--sample", "2"])).code, (await importing()).code]).toEqual([0, 2]);
  const full = desk({ "t.csv": CALLS });
  const counts = [];
  for (const _ of [1, 2, 3]) {
    await full.importing(["--sample", "2"]);
    counts.push((await full.sources()).length);
  }

  expect([await sources(), counts]).toEqual([[], [2, 3, 3]]);
  expect(news[0]).toEqual({ type: "outcome", message: "No new call was imported." });
  expect(full.news.filter(({ type }) => type === "runs")).toHaveLength(2);
});

test("an agent file gives its name and version, without the secrets of channels that are not dialled", async () => {
  const { importing, path, get } = desk({ "t.csv": CALLS });
  const channels = { sip: { uri: "sip:agent@127.0.0.1", password: "$".concat("{UNSET}") } };
  writeFileSync(path("agent.json"), JSON.stringify({ name: "northwind", version: "2.1", channels }));

  const { code, output } = await importing(["--agent", path("agent.json")]);

  expect(code, output).toBe(1);
  expect((await get("/imports")).body.items).toMatchObject([{ agent: { name: "northwind", version: "2.1" } }]);
});

test("a stopped import keeps what it had, and the same command takes the rest", async () => {
  const { importing, sources, get } = desk({ "t.csv": CALLS });
  const stopping = new AbortController();

  await importing([], stopping, () => stopping.abort());
  expect([await sources(), (await get("/imports")).body.items[0].status]).toEqual([["t.csv#a"], "interrupted"]);
  await importing();
  expect(await sources()).toHaveLength(3);
});

test("two imports at once do not both take a call", async () => {
  const { importing, sources } = desk({ "t.csv": CALLS });

  await Promise.all([importing(), importing()]);

  expect(await sources()).toHaveLength(3);
});

test("the command and the desk write the same scenario, and replace no file", async () => {
  const { importing, get, sidetone, path } = desk({ "t.csv": CALLS });
  await importing();
  const [{ id }] = (await get("/real-calls")).body.items;

  expect((await sidetone(["runs", "scenario", id, "--out", path("new.yaml")])).code).toBe(0);
  expect((await get(`/calls/${id}/scenario`)).body).toEqual({
    id: `call-${id}`,
    yaml: readFileSync(path("new.yaml"), "utf8"),
  });
  expect(await sidetone(["runs", "scenario", id, "--out", path("pack.json")])).toMatchObject({
    code: 2,
    output: expect.stringContaining("there already"),
  });
  expect([(await get("/calls/none/scenario")).status, (await sidetone(["runs", "scenario", "latest"])).code]).toEqual([
    404, 2,
  ]);
});
