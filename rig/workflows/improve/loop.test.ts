import { describe, expect, test } from "vitest";
import { seededRandom } from "../../model/random.ts";
import { FAILS, FAULTY, looped, MENDED } from "./loop.testing.ts";

const LEAKS = { outcomes: { "verifies-first": "failed" } };
const RUDE = { outcomes: { greets: "failed" } };
const DROPS = { ending: "dropped" };
const UNSURE = { outcomes: { "gives-status": "inconclusive" } };
const stagesOf = ({ runs }) => runs.map(({ stage, round }) => `${stage} ${round}`);

describe("a candidate", () => {
  test("is kept once fresh calls to both versions show its gain, and is then checked in full", async () => {
    const loop = await looped([MENDED]);

    expect(loop).toMatchObject({ verdict: "fixed", chosen: 1, stop: { why: "nothing-to-fix" }, stillFailing: [] });
    expect(loop.runs.map(({ stage, round, scenarios }) => [stage, round, scenarios.join(" ")])).toEqual([
      ["survey", 0, "broken guard other"],
      ["recheck", 1, "broken guard"],
      ["survey", 1, "broken guard other"],
      ["confirmation", 0, "broken"],
      ["confirmation", 1, "broken"],
      ["full", 0, "broken guard other unseen"],
      ["full", 1, "broken guard other unseen"],
    ]);
    expect(loop.spent.calls).toBe(loop.runs.reduce((total, { calls }) => total + calls, 0));
  });

  test("is rejected for one critical failure, whatever it gains", async () => {
    let calls = 0;
    const loop = await looped([{ guard: () => (calls++ === 0 ? LEAKS : {}) }], { budget: { rounds: 1 } });

    expect(loop).toMatchObject({ verdict: "not-improved", chosen: null, outcomes: ["rejected"] });
    expect(loop.candidates[0].reason).toMatch(/^Critical regression: .*\(guard\)/);
  });

  test.each([
    ["breaks a scenario that was not rechecked", { other: RUDE }, /^Regression: Opening greeting missing \(other\)/],
    ["turns a failure into no verdict", { broken: UNSURE }, /cannot be cleared/],
    ["looked better only at first", { broken: ({ stage }) => (stage === "confirmation" ? FAILS : {}) }, /be chance/],
    ["is no change", { agent: MENDED, files: [] }, /changed nothing/],
    ["edits the tests", { agent: MENDED, refusal: "It writes pack.yaml." }, /pack.yaml/],
  ])("is rejected if it %s", async (_, proposal, reason) => {
    const { candidates } = await looped([proposal], { budget: { rounds: 1 } });

    expect(candidates).toMatchObject([{ outcome: "rejected", reason: expect.stringMatching(reason) }]);
  });

  test("is rejected if the original has recovered by itself", async () => {
    const original = { broken: ({ stage }) => (stage === "survey" ? FAILS : {}) };

    expect(await looped([MENDED], { original, budget: { rounds: 1 } })).toMatchObject({ outcomes: ["rejected"] });
  });

  test("is kept for mending dropped calls, unless the original was down when it was confirmed", async () => {
    const down = ({ stage }) => (stage === "confirmation" ? DROPS : {});
    const budget = { rounds: 1 };

    expect(await looped([MENDED], { original: { broken: DROPS } })).toMatchObject({ verdict: "fixed" });
    expect((await looped([MENDED], { original: { broken: DROPS, guard: down }, budget })).candidates).toMatchObject([
      { outcome: "rejected", reason: expect.stringContaining("ran its course in the baseline") },
    ]);
  });

  test("gets no second chance by being proposed again", async () => {
    const loop = await looped([{ agent: FAULTY, digest: "same" }]);

    expect(loop.candidates[1].reason).toBe("It is the same as the candidate of round 1.");
    expect(stagesOf(loop)).toEqual(["survey 0", "recheck 1", "full 0"]);
  });

  test("builds on the last that was kept, and is credited for one of a scenario's two faults", async () => {
    const both = { outcomes: { "gives-status": "failed", greets: "failed" } };
    const loop = await looped([{ broken: RUDE }, { broken: RUDE }, MENDED], { original: { broken: both } });

    expect(loop).toMatchObject({ verdict: "fixed", chosen: 3, outcomes: ["kept", "rejected", "kept"] });
    expect(loop.candidates[0].reason).toMatch(/gives-status held in 0 of (\d+) before, and \1 of \1 now/);
    expect(loop.briefs.map(({ parent, failures }) => [parent, failures.length])).toEqual([
      [0, 2],
      [1, 1],
      [1, 1],
    ]);
  });
});

describe("luck", () => {
  async function keptIn(loops, [before, after]) {
    const random = seededRandom(11);
    const passing = (share) => ({ broken: () => (random() < share ? {} : FAILS) });
    let kept = 0;
    for (let loop = 0; loop < loops; loop++) {
      if ((await looped([passing(after)], { original: passing(before) })).chosen !== null) kept++;
    }
    return kept;
  }

  test("keeps a candidate that is no better in under one loop in twenty", async () => {
    expect(await keptIn(100, [0.5, 0.5])).toBeLessThan(5);
  });

  test("does not hide the repair of a fault that shows in half the calls", async () => {
    expect(await keptIn(40, [0.5, 1])).toBeGreaterThanOrEqual(34);
  });
});

describe("the proposer", () => {
  test("hears only of the agent's own undisputed failures, and nothing of the holdout", async () => {
    const original = { ...FAULTY, guard: RUDE };
    const disputes = () => [{ scenario: "guard", requirement: "greets" }];
    const loop = await looped([{ guard: RUDE }], { original, disputes });

    expect(loop.briefs).toHaveLength(1);
    expect(loop.briefs[0].failures).toMatchObject([{ scenario: "broken", cause: "agent" }]);
    expect(loop.briefs[0].survey.calls.map(({ key }) => key.scenario)).not.toContain("unseen");
    expect(loop).toMatchObject({ verdict: "improved", stillFailing: [{ scenario: "guard", cause: "disputed" }] });
  });

  test("gains nothing by meeting a disputed check", async () => {
    const original = { broken: { outcomes: { "gives-status": "failed", greets: "failed" } } };
    const disputes = () => [{ scenario: "broken", requirement: "greets" }];

    expect((await looped([{ broken: FAILS }], { original, disputes })).chosen).toBeNull();
  });

  test("is not asked again about a failure that was disputed meanwhile", async () => {
    const disputes = (rounds) => (rounds > 0 ? [{ scenario: "broken", requirement: "gives-status" }] : []);

    expect(await looped([FAULTY], { disputes })).toMatchObject({
      outcomes: ["rejected"],
      stop: { why: "nothing-to-fix" },
    });
  });

  test.each([
    ["nothing answers", { broken: { ending: "unreachable" }, guard: { ending: "unreachable" } }],
    [
      "the agent rejects every call",
      Object.fromEntries(["broken", "guard", "other"].map((id) => [id, { ending: "rejected" }])),
    ],
    ["the agent does not start", { agent: FAULTY, startFault: "It exited." }],
  ])("is never run when %s", async (_, original) => {
    expect(await looped([MENDED], { original })).toMatchObject({
      ...{ verdict: "undecided", stop: { why: "set-up" }, briefs: [] },
      ...{ start: null, full: null, stillFailing: [] },
    });
  });
});

describe("the loop stops", () => {
  test("after three rounds without progress", async () => {
    expect(await looped([FAULTY])).toMatchObject({ stop: { why: "no-progress" }, spent: { rounds: 3 } });
  });

  test("after its rounds", async () => {
    const loop = await looped([FAULTY], { budget: { rounds: 2 } });

    expect(loop).toMatchObject({ stop: { why: "rounds" }, spent: { rounds: 2 }, full: { passed: 16, of: 32 } });
  });

  test.each([90, 100, 110, 120, 130])("within a budget of %i calls, and still makes the full check", async (calls) => {
    const loop = await looped([FAULTY, { other: RUDE }, MENDED], { budget: { calls } });

    expect(loop.stop.why).toBe("calls");
    expect(loop.spent.calls).toBeLessThanOrEqual(calls);
    expect(loop.full).not.toBeNull();
  });

  test("a slow proposer in time for the full checks", async () => {
    const loop = await looped([{ other: RUDE }, { agent: MENDED, takesMs: 1e7 }], {
      original: { ...FAULTY, other: RUDE },
      budget: { lengthMs: 600_000 },
    });

    expect(loop).toMatchObject({ verdict: "improved", stop: { why: "time" }, outcomes: ["kept", "unfinished"] });
    expect(loop.spent.lengthMs).toBe(600_000);
  });

  test("when the set-up fails twice in a row, but not once", async () => {
    const [crash, dead] = [
      { agent: MENDED, fault: "It crashed." },
      { agent: MENDED, startFault: "It exited." },
    ];

    expect(await looped([crash, dead])).toMatchObject({
      ...{ verdict: "undecided", stop: { why: "set-up" } },
      candidates: [{ reason: "It crashed." }, { reason: "It exited." }],
    });
    expect((await looped([crash, MENDED])).verdict).toBe("fixed");
  });

  test.each(["confirmation", "full"])("when interrupted in a %s, and vouches for nothing", async (at) => {
    const loop = await looped([MENDED], { onCall: ({ stage, interrupt }) => stage === at && interrupt() });

    expect(loop).toMatchObject({ verdict: "undecided", full: null, outcomes: [at === "full" ? "kept" : "unfinished"] });
    expect(loop.reason).toContain("interrupted");
  });
});

describe("the full check", () => {
  const hurried = (does) => (call) => (call.style === "hurried" ? does : {});

  test.each([
    ["overfitted", "the holdout still fails what was mended", FAULTY, { unseen: FAILS }],
    ["overfitted", "the holdout's calls still drop", { broken: DROPS, unseen: DROPS }, { unseen: DROPS }],
    ["overfitted", "the holdout regresses", { broken: FAILS }, { unseen: RUDE }],
    ["improved", "the holdout fails for another reason, as before", { broken: FAILS, unseen: RUDE }, { unseen: RUDE }],
    ["regressed", "another style fails a critical requirement", FAULTY, { guard: hurried(LEAKS) }],
    ["undecided", "the holdout reaches no verdict", FAULTY, { unseen: UNSURE }],
    ["passing", "there was nothing to fix", MENDED, MENDED],
    ["not-improved", "only the holdout fails", { unseen: FAILS }, MENDED],
  ])("says %s when %s", async (verdict, _, original, proposal) => {
    expect((await looped([proposal], { original })).verdict).toBe(verdict);
  });
});
