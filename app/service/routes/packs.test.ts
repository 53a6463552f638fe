import { expect, test } from "vitest";
import { call, result } from "../../../reports/views/results.testing.ts";
import { read } from "../../../rig/inputs/inputs.testing.ts";
import { PACK, projectService } from "../jobs/jobs.testing.ts";
import { scratchService } from "../service.testing.ts";

test("packs and agents have ids that hold no path or address", async () => {
  const listed =
    "packs: [orders.yaml, telephony, a/orders/pack.yaml]\nagents: [agent.yaml, 'ws://qa:s3cret@127.0.0.1:1/']";
  const { get, folder } = projectService({ listed });
  const [packs, agents] = [(await get("/packs")).body, (await get("/agents")).body];
  expect(packs.items).toMatchObject([
    { id: "orders", name: "orders", file: "orders.yaml", problems: [] },
    { id: "telephony", file: "sidetone/packs/telephony/pack.yaml" },
    {
      id: "orders-2",
      problems: [{ file: "sidetone.yaml", line: 1, cause: "There is no pack at “a/orders/pack.yaml”." }],
    },
  ]);
  expect(agents.items.map(({ id }) => id)).toEqual(["agent", "agent-2"]);
  expect(JSON.stringify([packs, agents])).not.toMatch(new RegExp(`s3cret|${folder}`));
});

test("a pack is read afresh, with its secrets masked and its problems placed", async () => {
  const { get, write } = projectService();
  const { body } = await get("/packs/orders");
  expect(body.scenarios).toMatchObject([{ line: 5, holdout: false }, { line: 6 }, { line: 8, holdout: true }]);
  expect(body.scenarios[1].view.customer.moves).toEqual([{ does: "Says “My PIN is [secret pin], [secret pin].”" }]);
  expect(JSON.stringify(body)).not.toContain("48213");

  write("orders.yaml", PACK.replace("holdout", "holdot"));
  const problems = [{ file: "orders.yaml", line: 8, cure: "Did you mean “holdout”?" }];
  expect((await get("/packs/orders")).body).toMatchObject({ problems, scenarios: [] });
  write("orders.yaml", PACK.replace("as: digits", "as: date"));
  expect(JSON.stringify((await get("/packs/orders")).body)).toMatch(/^(?!.*48213).*This secret is not a date/);
});

test("a pack's proof follows its file and those that it includes, and holds no secret", async () => {
  const { get, write } = projectService();
  const guest = (check) => `{ name: g, requirements: { late: { expect: e, ${check} } },
    scenarios: [{ id: guest, caller: { script: [Hi, Goodbye] }, requires: late }] }`;
  const idle = async () => (await get("/packs/orders/proof")).body.gaps.filter(({ kind }) => kind === "cannot-fail");
  write("guest.yaml", guest("replyWithin: 9min"));
  write("orders.yaml", `${PACK}\ninclude: guest.yaml`);
  expect(await idle()).toMatchObject([{ requirement: "late" }]);
  expect(JSON.stringify((await get("/packs/orders/proof")).body)).not.toContain("48213");

  write("guest.yaml", guest("replyWithin: 9s"));
  expect(await idle()).toEqual([]);
  write("guest.yaml", "name: [");
  expect((await get("/packs/orders/proof")).status).toBe(404);
});

test("a scenario's last result is the worst call of the last run on each channel, until it is edited", async () => {
  const { get, keep, write } = projectService();
  const { pack } = read(PACK);
  const on = (day, calls, more) =>
    keep(result(calls, { id: `r${day}`, pack, startedAt: `2026-01-0${day}T00:00:00.000Z`, ...more }));
  const failing = { outcomes: { greets: "failed" } };
  await on(1, [call({ on: "sip", id: "old-sip" }), call()]);
  await on(2, [call(), call({ id: "bad", repeat: 2, ...failing }), call({ repeat: 3 })]);
  await on(3, [call({ unfinished: true }), call({ on: "sip", ending: "rig-fault" })], { status: "interrupted" });
  await on(4, [call()], { liveBaseline: true });
  const results = async () => (await get("/packs/orders")).body.scenarios.map((scenario) => scenario.results);
  expect(await results()).toMatchObject([
    [
      { channel: "sip", runId: "r1", callId: "old-sip", verdict: "passed", isOutdated: false },
      { channel: "text", runId: "r2", callId: "bad", verdict: "failed", passed: 2, calls: 3, isOutdated: false },
    ],
    [],
    [],
  ]);
  write("orders.yaml", PACK.replace("says: hello", "says: welcome"));
  expect((await results())[0]).toMatchObject([{ isOutdated: true }, { isOutdated: true }]);
});

test("with no project, the packs are those of stored runs", async () => {
  const { get, keep } = scratchService();
  expect((await get("/packs")).body).toEqual({ items: [], total: 0 });
  await keep(result([call()], { id: "r1" }));
  expect((await get("/packs")).body.items).toEqual([{ id: "orders", name: "orders", runId: "r1", problems: [] }]);
  expect((await get("/packs/orders")).body.scenarios).toMatchObject([
    { id: "order-shipped", results: [{ verdict: "passed" }] },
  ]);
});
