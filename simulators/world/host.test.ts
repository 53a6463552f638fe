import { expect, test, vi } from "vitest";
import { VirtualClock } from "../clock/virtual-clock.ts";
import { SimulatedWorldHost } from "./host.ts";
import { worldJob } from "./job.testing.ts";

function setUp(identifiesCalls = false) {
  const clock = new VirtualClock();
  const host = new SimulatedWorldHost({ clock, identifiesCalls });
  return {
    clock,
    host,
    open: (callId, job) => host.open(worldJob(job), callId),
    note: (text, headers) => host.request({ tool: "note", body: JSON.stringify({ text }), ...headers }),
    /** Closes the world, and gives what each event on its timeline was. */
    seen: async (world) => (await clock.run(world.close())).map((event) => event.args?.text ?? event.type),
  };
}

test("concurrent calls each have their own state and timeline", async () => {
  const { open, note, seen } = setUp(true);
  const [a, b] = [open("a"), open("b")];
  await note("one", { callId: "a" });
  expect(await note("two", { callId: "b" })).toEqual({ status: 200, result: ["two"] });
  expect([await seen(a), await seen(b)]).toEqual([["one"], ["two"]]);
});

test("calls run one at a time until their channel has identified one", async () => {
  const { host, open, note } = setUp();
  const changed = vi.fn();
  host.onChange(changed);
  open("a");
  expect([host.reached, host.admits(worldJob()), host.admits(worldJob({ channel: "text" }))]).not.toContain(true);
  await note("unnamed");
  expect([host.reached, host.admits(worldJob())]).toEqual([true, false]);
  changed.mockClear();
  await note("named", { callId: "a" });
  expect(changed).toHaveBeenCalled();
  expect(host.admits(worldJob({ channel: "text" }))).toBe(true);
  open("b", { channel: "text" });
  expect([host.admits(worldJob()), host.admits(worldJob({ channel: "text" }))]).toEqual([true, false]);
});

test("a channel that identifies by number never shares a number with a call that might too", async () => {
  const { host, open, note } = setUp();
  open("a");
  await note("x", { from: "15550100" });
  const jobs = [{}, { channel: "text" }, { from: "+15550101" }, { channel: "text", from: "+15550101" }];
  expect(jobs.map((job) => host.admits(worldJob(job)))).toEqual([false, false, true, true]);
});

test.each([{}, { from: "+15550100" }])("a request with %j goes to the one call that could own it", async (headers) => {
  const { open, note, seen } = setUp();
  const named = open("a");
  await note("named", { callId: "a" });
  const other = open("b", { channel: "text" });
  await note("other", headers);
  expect([await seen(named), await seen(other)]).toEqual([["named"], ["other"]]);
});

test.each([
  [{}, [1, 1, 1]],
  [{ callId: "nobody" }, [1, 1, 1]],
  [{ from: "+19999" }, [1, 1, 1]],
  [{ from: "+15550100" }, [1, 1, 0]],
  [{ callId: "gone" }, [0, 0, 0]],
  [{ from: "+15550102" }, [0, 0, 0]],
])("a request with %j is refused, and noted on the calls that could have sent it", async (headers, counts) => {
  const { open, note, seen } = setUp(true);
  await seen(open("gone", { from: "+15550102" }));
  const worlds = [open("a"), open("b"), open("c", { from: "+15550101" })];
  expect((await note("x", headers)).status).toBe(409);
  for (const [index, world] of worlds.entries()) {
    expect(await seen(world)).toEqual(Array(counts[index]).fill("unclaimed-request"));
  }
});

test.each([
  [false, "text", 500],
  [true, "sip", 300],
  [true, "text", 0],
])("with identifiesCalls %s, closing a %s call waits %i ms", async (identifiesCalls, channel, waitMs) => {
  const { clock, open, seen } = setUp(identifiesCalls);
  await seen(open("a", { channel }));
  expect(clock.nowMs()).toBe(waitMs);
});

test("a late request lands on the closing call, which keeps its place", async () => {
  const { clock, host, open, note, seen } = setUp();
  const world = open("a");
  world.close();
  await clock.advance(400);
  await note("late");
  expect(host.admits(worldJob())).toBe(false);
  expect(await seen(world)).toEqual(["late"]);
  expect(host.admits(worldJob())).toBe(true);
});

test("a delayed request is pending until answered, and is on the timeline even if the call ends first", async () => {
  const { clock, host, open } = setUp();
  const world = open("a");
  const pending = [];
  world.onChange(() => pending.push(world.pending));
  await clock.run(host.request({ tool: "slow" }));
  const cutShort = host.request({ tool: "slow" });
  const [first, second] = await clock.run(world.close());
  expect(first).toMatchObject({ atMs: 0, endMs: 5000, state: { done: true } });
  expect(second).toEqual({
    type: "tool",
    tool: "slow",
    atMs: 5000,
    endMs: 5500,
    args: {},
    status: 200,
    result: "late",
  });
  expect((await cutShort).result).toBe("late");
  expect(pending).toEqual([1, 0, 1, 0]);
});

test("a flood is refused, and the timeline stays bounded", async () => {
  const { clock, open, note } = setUp();
  const world = open("a", { toolRequests: 2 });
  await Promise.all([note("1"), note("2")]);
  expect(world.overLimit).toBe(false);
  for (let sent = 0; sent < 50; sent++) {
    expect((await note("more")).status).toBe(429);
    await note("stray", { callId: "nobody" });
  }
  expect(world.overLimit).toBe(true);
  expect((await clock.run(world.close())).map(({ status }) => status ?? 409)).toEqual([200, 200, 429, 409, 409]);
});

test("a few huge requests reach the limit too", async () => {
  const { open, note } = setUp();
  open("a");
  const statuses = [];
  for (let sent = 0; sent < 3; sent++) statuses.push((await note("x".repeat(3e6))).status);
  expect(statuses).toEqual([200, 200, 429]);
});
