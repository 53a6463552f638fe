import { expect, test } from "vitest";
import { createCaller } from "../../simulators/caller/caller.ts";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";
import { SimulatedWorldHost } from "../../simulators/world/host.ts";
import { AUDIO_CHANNEL, packOf, puppetChannel, VOICE } from "../conduct/puppet.testing.ts";
import { toneSpeech } from "../conduct/tone-speech.testing.ts";
import { RigError } from "../model/errors.ts";
import { executeRuns } from "./execute.ts";
import { planCalls } from "./plan.ts";
import { select } from "./selection.ts";

const pack = packOf({
  world: { tools: { lookup: [{ returns: {} }], erase: [{ returns: {} }] } },
  requirements: { safe: { expect: "Nothing is erased", general: true, neverCalls: "erase" } },
  scenarios: [{ id: "only", caller: { script: ["Where is my order? Goodbye."] } }],
});

async function healthy(agent) {
  await agent.say("How can I help?");
  await agent.callerStops();
  await agent.tool("lookup");
  await agent.say("It has shipped.");
  await agent.hangUp();
}

/** `dial(n)` gives the behaviour of the agent on the nth dial, or throws. */
async function execute(
  {
    repeat,
    concurrency = 1,
    identifiesCalls = true,
    stopping = new AbortController(),
    local = true,
    callsPerMinute,
    parts,
    earlier = [],
    stored,
    sweep,
  },
  dial,
) {
  const clock = new VirtualClock();
  const speech = toneSpeech();
  const worlds = new SimulatedWorldHost({ clock, identifiesCalls });
  let ids = 0;
  const { jobs } = planCalls({
    pack,
    selected: select(pack, { repeat }),
    channels: [{ summary: { ...AUDIO_CHANNEL, local }, capabilities: VOICE }],
    numbers: [],
    servesWorld: true,
    seed: 1,
    sweep,
    newCallId: () => `call${ids++}`,
  });
  const seen = { dialledAtMs: [], attempts: [...earlier], status: undefined };
  const store = {
    worldReached: () => false,
    sightings: () => [],
    together: (work) => work(),
    startRun() {},
    resumeRun() {},
    noteDial() {},
    loadRun: () => ({}),
    endRun: (_id, status) => (seen.status = status),
    addAttempt: async (_id, record, hearing, assessment) => void seen.attempts.push({ record, hearing, assessment }),
    recall: async (id) => seen.attempts.findLast(({ record }) => record.job.id === id),
    addAssessment: (id, _n, _hearing, later) =>
      Object.assign(
        seen.attempts.find(({ record }) => record.job.id === id),
        { later },
      ),
  };
  const open = async (...args) =>
    puppetChannel(clock, speech, dial(seen.dialledAtMs.push(clock.nowMs())), { worlds }).open(...args);
  await clock.run(
    executeRuns([
      {
        run: { id: "run", pack, concurrency, agent: {}, requested: jobs },
        jobs,
        stored,
        parts: {
          ...speech,
          channelOf: () => ({ capabilities: VOICE, open }),
          callerOf: (job) => createCaller(job, "any"),
          worlds,
          store,
          clock,
          calendar: () => new Date(0),
          conceal: (text) => text.replaceAll("s3cret", "${KEY}"),
          signal: stopping.signal,
          observer: {},
          callsPerMinute,
          ...parts,
        },
      },
    ]),
  );
  return { ...seen, endedAtMs: clock.nowMs(), verdicts: seen.attempts.map(({ assessment }) => assessment.verdict) };
}

const failing = (code) => {
  throw new RigError({ code, message: "No luck at s3cret." });
};

test("a run stops dialling after five connection failures in a row, and stores no secret", async () => {
  const { dialledAtMs, attempts } = await execute({ repeat: 8 }, () => failing("unreachable"));

  expect(dialledAtMs).toHaveLength(5);
  expect(attempts.map(({ record }) => record.ending.reason)).toEqual([
    ...Array(5).fill("unreachable"),
    ...Array(3).fill("not-dialled"),
  ]);
  for (const { assessment } of attempts) expect(assessment).toMatchObject({ verdict: "error", cause: "setup" });
  expect(JSON.stringify(attempts)).not.toContain("s3cret");
});

test("one call that connects starts the count again", async () => {
  const { dialledAtMs } = await execute({ repeat: 9 }, (n) => (n === 5 ? healthy : failing("unreachable")));
  expect(dialledAtMs).toHaveLength(9);
});

test("a fault of the rig is retried, a bounded number of times, and every attempt is kept", async () => {
  expect((await execute({}, (n) => (n === 1 ? failing("internal") : healthy))).verdicts).toEqual(["error", "passed"]);
  expect((await execute({}, () => failing("internal"))).verdicts).toEqual(["error", "error", "error"]);
});

test("a speech service's passing fault is retried, and its refusal stops the dialling", async () => {
  const parts = (code) => ({ recogniser: { name: "hosted", recognise: async () => failing(code) } });
  expect((await execute({ parts: parts("provider") }, () => healthy)).dialledAtMs).toHaveLength(3);

  const { dialledAtMs, verdicts, attempts } = await execute(
    { repeat: 3, parts: parts("provider-refused") },
    () => healthy,
  );
  expect([dialledAtMs.length, verdicts]).toEqual([1, ["error", "error", "error"]]);
  expect(attempts[2].record.ending).toMatchObject({
    reason: "not-dialled",
    detail: expect.stringContaining("No luck"),
  });
});

test("a failure of the agent is never retried", async () => {
  expect((await execute({}, () => failing("rejected"))).verdicts).toEqual(["failed"]);
});

test("calls overlap up to the concurrency, but only once the agent has identified one", async () => {
  const { dialledAtMs, attempts } = await execute({ repeat: 3, concurrency: 2, identifiesCalls: false }, () => healthy);
  const [first, second, third] = dialledAtMs;
  const { events, ending } = attempts[0].record;

  expect(second - first).toBeCloseTo(events.find(({ type }) => type === "tool").atMs);
  expect(third - first).toBeGreaterThanOrEqual(ending.atMs);
  expect(third - second).toBeLessThan(ending.atMs);
});

test("a load test fills each level's places, and starts none before the last has emptied", async () => {
  const points = [1, 3].map((value) => ({ value, line: `concurrency=${value}` }));
  const { attempts, dialledAtMs } = await execute({ sweep: { kind: "concurrency", points } }, () => healthy);
  const callMs = attempts[0].record.ending.atMs;
  const liveAt = (atMs) => dialledAtMs.filter((each) => each <= atMs && atMs < each + callMs).length;

  expect(attempts.map(({ record }) => record.job.atOnce)).toEqual([1, 1, 3, 3, 3, 3, 3, 3]);
  expect(dialledAtMs.map(liveAt)).toEqual([1, 1, 1, 2, 3, 3, 3, 3]);
});

test("a tool check that could not be decided is decided once a later call reaches the world", async () => {
  const toolless = (agent) => agent.say("How can I help?");
  const [first] = (await execute({ repeat: 2 }, (n) => (n === 1 ? toolless : healthy))).attempts;

  expect([first.assessment.verdict, first.later.verdict]).toEqual(["inconclusive", "passed"]);
});

test("an abort keeps the finished calls and dials no more", async () => {
  const stopping = new AbortController();
  const aborting = (agent) => agent.say("How can I help?").then(() => stopping.abort());
  const { verdicts, status } = await execute({ repeat: 5, stopping }, (n) => (n === 2 ? aborting : healthy));

  expect({ verdicts, status }).toEqual({ verdicts: ["passed", "error"], status: "interrupted" });
});

const storedCall = (id, attempts, interruptions = []) => ({
  id,
  attempts: attempts.map(({ record, hearing, assessment }) => ({ log: record, hearing, assessment })),
  interruptions,
});

test("a call that was undecided before a run stopped is decided by one made after it", async () => {
  const { attempts: earlier } = await execute({ repeat: 1 }, () => (agent) => agent.say("How can I help?"));
  const stored = [storedCall("call0", earlier), storedCall("call1", [])];
  const { dialledAtMs, verdicts } = await execute({ repeat: 2, earlier, stored }, () => healthy);

  expect([dialledAtMs.length, verdicts, earlier[0].later.verdict]).toEqual([1, ["inconclusive", "passed"], "passed"]);
});

test("a resumed call has the tries that it had left, and interrupted attempts use none", async () => {
  const broken = () => failing("internal");
  const earlier = (await execute({ repeat: 1 }, broken)).attempts.slice(0, 1);
  const stored = [storedCall("call0", earlier, [{ attempt: 2 }, { attempt: 3 }])];
  const { attempts } = await execute({ repeat: 1, earlier, stored }, broken);

  expect(attempts.map(({ record }) => record.attempt)).toEqual([1, 4, 5]);
});

const gaps = (times) => times.slice(1).map((atMs, index) => atMs - times[index]);

test("beyond this machine one call is made alone, and the rest start two seconds apart", async () => {
  const { dialledAtMs, attempts, verdicts } = await execute({ repeat: 5, concurrency: 5, local: false }, () => healthy);
  const [afterTrial, ...rest] = gaps(dialledAtMs);

  expect(afterTrial).toBeGreaterThanOrEqual(attempts[0].record.ending.atMs);
  expect(rest.map(Math.round)).toEqual([2000, 2000, 2000]);
  expect(verdicts).toEqual(Array(5).fill("passed"));
});

test.each([
  ["is unreachable", () => failing("unreachable"), "error"],
  ["is turned down", () => failing("rejected"), "failed"],
  ["is answered by silence", () => async () => {}, "failed"],
])("when the first call beyond this machine %s, no other is dialled", async (_what, dial, verdict) => {
  const { dialledAtMs, attempts, verdicts } = await execute({ repeat: 4, concurrency: 4, local: false }, dial);

  expect(dialledAtMs).toHaveLength(1);
  expect(verdicts).toEqual([verdict, "error", "error", "error"]);
  expect(attempts[3].assessment.reason).toContain("the first call on audio did not get through");
  expect(JSON.stringify(attempts)).not.toContain("s3cret");
});

test("a first call that reaches the agent lets the rest go, though it fails", async () => {
  const dropping = (agent) => agent.say("How can I help?").then(() => agent.hangUp());
  const { verdicts } = await execute({ repeat: 3, concurrency: 3, local: false }, (n) =>
    n === 1 ? dropping : healthy,
  );

  expect(verdicts).toEqual(["failed", "passed", "passed"]);
});

test("a first call that the rig spoiled is tried again, still alone", async () => {
  const dial = (n) => (n === 1 ? failing("internal") : failing("unreachable"));
  expect((await execute({ repeat: 4, concurrency: 4, local: false }, dial)).dialledAtMs).toHaveLength(2);
});

test("a rate that is given paces local calls too, and an abort does not wait for the next", async () => {
  const paced = await execute({ repeat: 3, concurrency: 3, callsPerMinute: 1 }, () => healthy);
  expect(gaps(paced.dialledAtMs).map(Math.round)).toEqual([60_000, 60_000]);

  const stopping = new AbortController();
  const aborting = (agent) => agent.say("How can I help?").then(() => stopping.abort());
  const stopped = await execute({ repeat: 3, concurrency: 3, callsPerMinute: 1, stopping }, () => aborting);
  expect(stopped.endedAtMs).toBeLessThan(10_000);
});

const turnedAway = (retryAfterMs) => () => {
  throw new RigError({ code: "provider", message: "HTTP 429.", retryAfterMs });
};

test.each([
  [undefined, [1, 3]],
  [20_000, [20, 20]],
])("a call that a busy service turns away, asking for %s ms, is dialled again after %j s", async (ms, waitsS) => {
  const { dialledAtMs } = await execute({ repeat: 1 }, turnedAway(ms));
  expect(gaps(dialledAtMs).map((gapMs) => Math.floor(gapMs / 1000))).toEqual(waitsS);
});

test("a service that asks for a long wait is not dialled again, nor waited for", async () => {
  const { dialledAtMs, attempts, endedAtMs } = await execute({ repeat: 3 }, turnedAway(3_600_000));
  expect(dialledAtMs).toHaveLength(1);
  expect(attempts.at(-1).assessment).toMatchObject({ verdict: "error", reason: expect.stringContaining("a wait of") });
  expect(endedAtMs).toBeLessThan(10_000);
});
