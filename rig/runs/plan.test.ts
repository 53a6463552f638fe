import { expect, test } from "vitest";
import { AUDIO_CHANNEL, packOf, VOICE } from "../conduct/puppet.testing.ts";
import { planCalls, worldKindOf } from "./plan.ts";
import { select } from "./selection.ts";

const pack = packOf({
  world: { state: { account: { open: true, owes: 0 } }, tools: { lookup: [{ returns: "pack" }] } },
  scenarios: [
    { id: "plain", tags: ["smoke"], caller: { script: ["Hi"] } },
    { id: "quiet", caller: { script: [{ silence: "5s" }] } },
    { id: "phone-only", channels: ["sip"], caller: { script: ["Hi"] } },
    {
      id: "owing",
      from: "+15550100",
      world: { state: { account: { owes: 5 } }, tools: { lookup: [{ once: true, returns: "scenario" }] } },
      caller: { script: ["Hi"] },
    },
  ],
});
const channels = [
  {
    summary: { ...AUDIO_CHANNEL, name: "text", rung: "text" },
    capabilities: { sends: "text", hears: "text", keys: false },
  },
  { summary: { ...AUDIO_CHANNEL, name: "new-trunk", rung: "sip" }, capabilities: VOICE },
];
const plan = (selection, rest) =>
  planCalls({
    pack,
    selected: select(pack, selection),
    channels,
    numbers: [],
    servesWorld: true,
    seed: 7,
    newCallId: () => "",
    ...rest,
  });

test("a call that a channel cannot make is left out, with the reason", () => {
  const { jobs, leftOut } = plan({});

  expect(jobs).toHaveLength(6);
  expect(leftOut).toEqual([
    { scenario: "quiet", channel: "text", reason: expect.stringContaining("silent") },
    { scenario: "phone-only", channel: "text", reason: expect.stringContaining("only for sip") },
  ]);
});

test("styles, lines and repeats multiply, and a noisy line is left out where the caller types", () => {
  const { jobs, leftOut } = plan({
    tags: ["smoke"],
    styles: ["calm", "hurried"],
    lines: ["clean", "noisy"],
    repeat: 3,
  });

  expect(jobs).toHaveLength(3 * 2 * 3);
  expect(leftOut).toMatchObject([{ channel: "text", line: "noisy" }]);
  expect(new Set(jobs.map(({ from }) => from)).size).toBe(jobs.length);
});

test("every channel meets the same caller, and every repeat another", () => {
  const [a, b, c] = plan({ scenarios: ["plain"], repeat: 2 }).jobs.map(({ seed }) => seed);

  expect(a).toBe(b);
  expect(a).not.toBe(c);
});

test("a scenario's world is laid over the pack's", () => {
  const [job] = plan({ scenarios: ["owing"] }).jobs;

  expect(job.world.state).toEqual({ account: { open: true, owes: 5 } });
  expect(job.world.tools.lookup.map(({ returns }) => returns)).toEqual(["scenario", "pack"]);
  expect(job.from).toBe("+15550100");
  expect(plan({ scenarios: ["owing"] }, { servesWorld: false }).jobs[0].world).toBeUndefined();
});

test.each([
  [{ scenarios: ["plian"] }, {}, { hint: "Did you mean “plain”?" }],
  [{ styles: ["angry"] }, {}, { hint: expect.stringContaining("frustrated") }],
  [
    { scenarios: ["quiet"] },
    { channels: channels.slice(0, 1) },
    { message: expect.stringContaining("no call to make") },
  ],
  [{ repeat: 100_000 }, {}, { message: expect.stringContaining("at most") }],
])("the selection %j is bad input", (selection, rest, fields) => {
  expect(() => plan(selection, rest)).toThrow(expect.objectContaining({ code: "bad-input", ...fields }));
});

test("keys with a quirk are left out where they do not travel as RTP", () => {
  const quirky = packOf({ scenarios: [{ id: "held", caller: { script: [{ keys: "1", quirk: "long-press" }] } }] });
  const rtp = { summary: { ...AUDIO_CHANNEL, name: "rtp" }, capabilities: { ...VOICE, keyPackets: true } };
  const { jobs, leftOut } = plan({}, { pack: quirky, selected: select(quirky, {}), channels: [channels[1], rtp] });

  expect(jobs.map(({ caller }) => caller.steps)).toEqual([[{ kind: "keys", keys: "1", quirk: "long-press" }]]);
  expect(leftOut).toMatchObject([{ channel: "new-trunk", reason: expect.stringContaining("RTP") }]);
});

test("with no port, only a channel whose agent asks for tools gets the world", () => {
  const asking = [channels[0], { ...channels[1], capabilities: { ...VOICE, asksTools: true } }];
  const { jobs } = plan({ scenarios: ["plain"] }, { servesWorld: false, channels: asking });

  expect(jobs.map(({ world, portless }) => [world, portless])).toEqual([
    [undefined, undefined],
    [pack.world, true],
  ]);
  expect(worldKindOf(jobs)).toBe("simulated");
});

test("a real back end gets a scenario with rules of its own only if it stages it", () => {
  const planned = (backEnd) =>
    plan({ scenarios: ["plain", "owing"] }, { world: { backEnd: { stages: [], ...backEnd } } });

  expect(planned({ after: "url" }).leftOut.map(({ scenario }) => scenario)).toEqual(["owing", "owing"]);
  expect(planned({ before: "url", stages: ["owing"] }).leftOut).toEqual([]);
  expect(worldKindOf(planned({ after: "url" }).jobs)).toBe("connected");
  expect(() => planned({ forward: "url" })).toThrow("no port");
});
