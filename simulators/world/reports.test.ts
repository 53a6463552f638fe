import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_CLAIM_WAIT_MS } from "../../rig/measure/open-claims.ts";
import { VirtualClock } from "../clock/virtual-clock.ts";
import { SimulatedWorldHost } from "./host.ts";
import { worldJob } from "./job.testing.ts";

function setUp(job = {}) {
  const clock = new VirtualClock();
  const host = new SimulatedWorldHost({ clock, identifiesCalls: false });
  const world = host.open(worldJob(job), "a");
  const post = (body, callId = "a") => host.report({ body: JSON.stringify(body), callId }).status;
  return { clock, host, world, post, timeline: () => clock.run(world.close()) };
}

test("reports go on their call's timeline, and do not count as reaching the world", async () => {
  const { post, timeline, host } = setUp();
  expect(
    post([
      { type: "tool", name: "note", id: 7, result: null },
      { type: "mechanism", name: "guard" },
    ]),
  ).toBe(200);
  expect(await timeline()).toEqual([
    { type: "agent-tool", atMs: 0, tool: "note", id: "7", stage: "done", posted: true },
    { type: "mechanism", atMs: 0, name: "guard" },
  ]);
  expect(host.reached).toBe(false);
});

test.each([
  [{ type: "tool", name: "note", arguments: {} }, "a", 400],
  [{ type: "mechanism", name: "guard" }, "unknown", 409],
  [Array(6).fill({ type: "mechanism", name: "guard" }), "a", 429],
])("a report that is refused leaves a mark: %j", async (body, callId, status) => {
  const { post, timeline } = setUp({ toolRequests: 1 });
  expect(post(body, callId)).toBe(status);
  expect(await timeline()).toMatchObject([{ type: "unclaimed-request", tool: "/events" }]);
});

test("a started tool is pending until it ends, or has had its time", async () => {
  const { post, world, clock } = setUp();
  post(["1", "2"].map((id) => ({ type: "tool", name: "note", id, stage: "started" })));
  post({ type: "tool", name: "note", id: "1" });
  expect(world.pending).toBe(1);
  await clock.advance(MAX_CLAIM_WAIT_MS);
  expect(world.pending).toBe(0);
});

test.each([
  ["only named reports", ({ post }) => post({ type: "mechanism", name: "guard" }), true],
  ["only tools asked for over the channel", ({ world }) => world.ask("note", "{}"), true],
  ["a nameless request too", ({ world, host }) => world.ask("note", "{}") && host.request({ tool: "note" }), false],
])("after a call with %s, the next may overlap: %#", async (_, act, overlaps) => {
  const parts = setUp();
  await act(parts);
  await parts.timeline();
  parts.host.open(worldJob(), "b");
  expect(parts.host.admits(worldJob())).toBe(overlaps);
});

test("any JSON is taken or refused", () => {
  const near = fc.record(
    { type: fc.constantFrom("tool", "mechanism"), name: fc.jsonValue(), id: fc.jsonValue() },
    { requiredKeys: [] },
  );
  const property = fc.property(fc.oneof(fc.jsonValue(), near), (body) => [200, 400, 413].includes(setUp().post(body)));
  fc.assert(property, { seed: 1 });
});
