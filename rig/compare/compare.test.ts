import { describe, expect, test } from "vitest";
import { turnsOf } from "../../reports/views/results.testing.ts";
import { compare, withControl } from "./compare.ts";
import { calls, compared, run, scenarios } from "./runs.testing.ts";

const healthy = (count, each = 1, options = {}) =>
  scenarios(count, (where) => calls(each, 0, { ...where, ...options }));
const doubtsOf = ({ doubts }) => doubts.map(({ of }) => of);

describe("outcomes", () => {
  test("7 of 10 and then 5 of 10 is uncertain, and it says what would settle it", () => {
    const { verdict, passRate, callsToSettle } = compared(calls(10, 3), calls(10, 5));
    expect({ verdict, ...passRate }).toMatchObject({
      verdict: "uncertain",
      change: "uncertain",
      difference: { estimate: expect.closeTo(-0.2) },
    });
    expect(callsToSettle.baseline).toBeGreaterThan(20);
  });

  test("the calls that it asks for do settle it", () => {
    const { verdict, callsToSettle } = compared(healthy(1, 10), healthy(1, 10));
    expect(verdict).toBe("uncertain");
    expect(compared(healthy(1, 10 + callsToSettle.baseline), healthy(1, 10 + callsToSettle.candidate)).verdict).toBe(
      "no-worse",
    );
    expect(compared(healthy(1, 10), healthy(1, 9 + callsToSettle.candidate)).verdict).toBe("uncertain");
  });

  test.each([
    ["unchanged", healthy(20), healthy(20)],
    ["uncertain", calls(1), calls(1)],
    ["uncertain", calls(1, 1), calls(1)],
    ["improved", calls(6, 6), calls(6)],
    ["regressed", calls(3), calls(3, 3)],
    ["regressed", healthy(6), scenarios(6, (where) => calls(1, 1, where))],
    ["unchanged", calls(1000, 100), calls(1000, 150)],
  ])("%s: case %#", (verdict, before, after) => {
    expect(compared(before, after).verdict).toBe(verdict);
  });

  test("the margin decides what is unchanged", () => {
    expect(compared(calls(1000, 100), calls(1000, 150), { margins: { share: 0.03 } }).verdict).toBe("regressed");
  });

  test("one broken cell does not hide among 39 that pass", () => {
    const broken = (each) => scenarios(40, (where, index) => calls(each, index === 7 ? each : 0, where));
    const once = compared(healthy(40), broken(1));
    expect([once.verdict, once.passRate.change, doubtsOf(once)]).toEqual(["uncertain", "unchanged", ["suspects"]]);
    expect(once.cells.filter(({ suspect }) => suspect)).toMatchObject([{ scenario: "s7" }]);

    const after = broken(4);
    expect(compared(healthy(40, 4), after).movements).toMatchObject([
      { change: "regressed", requirements: ["gives-status"], cells: [{ scenario: "s7" }], callId: after[28].id },
    ]);
  });

  test("a gain in one cell does not pay for a loss in another", () => {
    const side = (bad) => scenarios(2, (where, index) => calls(10, index === bad ? 10 : 0, where));
    const { verdict, movements } = compared(side(0), side(1));
    expect([verdict, ...movements.map(({ change }) => change)]).toEqual(["regressed", "regressed", "improved"]);
  });

  test("a requirement that breaks in calls which failed already is found", () => {
    const outcomes = { greets: "failed" };
    const { movements, passRate, concerns } = compared(calls(20, 0, { outcomes }), calls(20, 20, { outcomes }));
    expect(passRate.change).toBe("unchanged");
    expect(movements).toMatchObject([{ change: "regressed", requirements: ["gives-status"] }]);
    expect(Object.keys(concerns)).toEqual(["communication"]);
  });

  test("feedback never counts", () => {
    expect(compared(calls(20), calls(20, 20, { requirement: "thanks" })).verdict).toBe("unchanged");
  });

  test("it names the lowest rung, and what passed beneath it", () => {
    const side = (failing) => ["audio", "sip"].flatMap((on) => calls(5, on === "sip" ? failing : 0, { on }));
    expect(compared(side(0), side(5)).movements).toMatchObject([
      { rungs: ["sip"], clues: [expect.stringMatching(/5 of 5.*starts above audio/)] },
    ]);
  });

  test("it points lower when the rung beneath fails every time too", () => {
    const side = (failing) => ["audio", "sip"].flatMap((on) => calls(5, on === "sip" ? failing : 5, { on }));
    expect(compared(side(0), side(5)).movements).toMatchObject([
      { clues: [expect.stringMatching(/0 of 5.*look at audio first/)] },
    ]);
  });

  test("requirements that fall together go by the critical one", () => {
    const side = (failing) => [
      ...calls(failing, 0, { outcomes: { greets: "failed", "verifies-first": "failed" } }),
      ...calls(20 - failing, 0, { from: failing + 1 }),
    ];
    const alone = calls(20, 20, { requirement: "verifies-first" });
    const titles = (after) => compared(side(1), after).movements.map(({ title }) => title);
    expect(titles(alone)).toHaveLength(1);
    expect(titles(side(20))).toEqual(titles(alone));
  });

  test("fresh repeats decide their cell, and stay out of the overall rate", () => {
    const after = (failing) => [
      ...scenarios(20, (where, index) => calls(1, index === 0 ? 1 : 0, where)),
      ...calls(10, failing, { scenario: "s0", purpose: "confirm", from: 2 }),
    ];
    const edit = (candidate) => (candidate.screens = true);
    const [cleared, confirmed] = [0, 9].map((failing) => compared(healthy(20, 5), after(failing), { edit }));
    expect(cleared.cells[0]).toMatchObject({ suspect: false, fresh: { count: 10, of: 10 } });
    expect([cleared.movements, confirmed.verdict]).toEqual([[], "regressed"]);
    expect(confirmed.passRate.candidate).toEqual({ count: 19, of: 20 });
  });

  test("a pass on a retry is told apart from one at the first attempt", () => {
    const after = calls(20).map((each) => ({
      ...each,
      attempts: [...calls(1, 0, { ending: "rig-fault" })[0].attempts, ...each.attempts],
    }));
    const { verdict, rig, candidate } = compared(calls(20), after);
    expect([verdict, rig.recovered.candidate.count, rig.passedAtFirst.change, candidate.attempts]).toEqual([
      "unchanged",
      20,
      "regressed",
      40,
    ]);
  });
});

describe("a critical requirement", () => {
  const requirement = "verifies-first";
  test("gates when it newly fails once in 200 calls", () => {
    expect(compared(calls(200), calls(200, 1, { requirement }))).toMatchObject({
      verdict: "regressed",
      movements: [{ of: "critical" }],
    });
  });

  test("is not new where the baseline failed it too, and is new in any other cell", () => {
    const side = (bad) => scenarios(2, (where, index) => calls(30, index === bad ? 1 : 0, { ...where, requirement }));
    expect([compared(side(0), side(0)).verdict, compared(side(0), side(1)).verdict]).toEqual([
      "unchanged",
      "regressed",
    ]);
  });

  test("gates in a new scenario and across a boundary, but not in an exploratory scenario", () => {
    const after = [...calls(20), ...calls(1, 1, { requirement, scenario: "new" })];
    expect(compared(calls(20), after, { edit: (each) => (each.method = 2) }).verdict).toBe("regressed");
    expect(compared(calls(20), after, { edit: ({ pack }) => (pack.scenarios[1].exploratory = true) }).verdict).toBe(
      "unchanged",
    );
  });

  test("is excused only by a known failure that names it", () => {
    const verdict = (entry) => compared(calls(20), calls(20, 20, { requirement }), { known: [entry] }).verdict;
    expect([verdict({ scenario: "order-shipped" }), verdict({ requirement })]).toEqual(["regressed", "unchanged"]);
  });
});

describe("scope and boundaries", () => {
  const after = () => scenarios(2, (where, index) => calls(20, index === 1 ? 20 : 0, where));

  test("an edited scenario is left out", () => {
    const edit = ({ pack }) => (pack.scenarios[1].from = "+15550199");
    expect(compared(healthy(2, 20), after(), { edit })).toMatchObject({
      verdict: "unchanged",
      scope: { scenarios: { edited: ["s1"] } },
    });
  });

  test("a call that fails only an edited requirement counts as a pass", () => {
    const edit = ({ pack }) => (pack.requirements[2].check.side = "agent");
    expect(compared(healthy(2, 20), after(), { edit })).toMatchObject({
      verdict: "unchanged",
      passRate: { candidate: { count: 40 } },
    });
  });

  test("new wording, tags and another checkout are no edit", () => {
    const edit = ({ pack }, old) => {
      Object.assign(pack.scenarios[1], { tags: ["x"], ideal: "y", line: { noise: { file: "/b/hum.wav" } } });
      old.pack.scenarios[1].line = { noise: { file: "/a/hum.wav" } };
      pack.requirements[2].expect = "Reworded";
    };
    expect(compared(healthy(2, 20), after(), { edit }).verdict).toBe("regressed");
  });

  test.each([
    ["method", (each) => (each.method = 2)],
    ["speech", (each) => (each.speech = { recogniser: "other" })],
    ["caller", ({ pack }) => (pack.language = { tag: "de" })],
    ["run", (each, old) => (each.id = old.id)],
  ])("another %s is a boundary, with a cure", (of, edit) => {
    const { verdict, boundaries } = compared(calls(20, 0, { on: "sip" }), calls(20, 20, { on: "sip" }), { edit });
    expect({ verdict, boundaries }).toMatchObject({
      verdict: "not-comparable",
      boundaries: [{ of, cells: 1, cure: expect.stringMatching(/^(Run|Make)/) }],
    });
  });

  test("a changed tool is a boundary, and an added one is not", () => {
    const served = () => calls(20).map((each) => Object.assign(each.attempts[0].log.job, { world: {} }) && each);
    const verdict = (tools) =>
      compared(served(), served(), {
        edit(each, old) {
          old.pack.world = { tools: { a: [{ returns: 1 }] } };
          each.pack.world = { tools };
        },
      }).verdict;
    expect([verdict({ a: [{ returns: 2 }] }), verdict({ a: [{ returns: 1 }], b: [] })]).toEqual([
      "not-comparable",
      "unchanged",
    ]);
  });

  test("an engine that no call used is no boundary", () => {
    const edit = (each) =>
      Object.assign(each, { speech: { recogniser: "other" }, models: { judge: "other", caller: "other" } });
    expect(compared(calls(20), calls(20), { edit }).verdict).toBe("unchanged");
  });

  test("a route of another name is matched by its rung, and another rung is not", () => {
    const verdict = (on) => compared(calls(20, 0, { on: "sip-old" }), calls(20, 0, { on })).verdict;
    expect([verdict("sip-new"), verdict("audio")]).toEqual(["unchanged", "not-comparable"]);
  });

  test("it says which fingerprinted files changed", () => {
    const edit = (each, old) => {
      old.agent.fingerprint = { prompt: "1", gone: "2", same: "3" };
      each.agent.fingerprint = { prompt: "4", fresh: "5", same: "3" };
    };
    expect(compared(calls(1), calls(1), { edit }).files).toEqual({
      edited: ["prompt"],
      added: ["fresh"],
      removed: ["gone"],
    });
  });
});

describe("nothing is green over nothing", () => {
  test.each(["unreachable", "rejected", "mute"])(
    "two routes that are both %s cannot be told apart, beside one that works",
    (ending) => {
      const side = () => [...calls(40), ...calls(40, 0, { on: "sip", ending })];
      const comparison = compared(side(), side());
      expect([comparison.verdict, doubtsOf(comparison)]).toEqual(["uncertain", ["dead-channel"]]);
    },
  );

  test("a route that now rejects calls has regressed, and one where nothing listens cannot be told", () => {
    const verdict = (ending) => compared(calls(20), calls(20, 0, { ending })).verdict;
    expect([verdict("rejected"), verdict("unreachable")]).toEqual(["regressed", "uncertain"]);
  });

  test("a route that answers half its calls has regressed", () => {
    const { movements } = compared(calls(30), [...calls(15), ...calls(15, 0, { ending: "unreachable", from: 16 })]);
    expect(movements).toMatchObject([{ of: "answer-rate", change: "regressed" }]);
  });

  test.each([
    ["unfinished", { unfinished: true }],
    ["undecided", { outcomes: { greets: "inconclusive" } }],
    ["undecided", { ending: "rig-fault" }],
  ])("one %s cell among 40 keeps it from being clear", (doubt, options) => {
    const comparison = compared(
      healthy(40),
      scenarios(40, (where, index) => calls(1, 0, { ...where, ...(index === 0 && options) })),
    );
    expect([comparison.verdict, doubtsOf(comparison)]).toEqual(["uncertain", [doubt]]);
  });
});

describe("measures", () => {
  const timed = (replyMs, { network, log, ...options } = {}) =>
    scenarios(20, (where, index) => {
      const [made] = calls(1, 0, {
        ...where,
        on: "sip",
        turns: turnsOf(undefined, replyMs + 100 * index + ((index * replyMs) % 37)),
        ...options,
      });
      const media = [{ codec: "G722", encryption: "sdes", ...network?.media }];
      Object.assign(made.attempts[0].log, { network: { fromAgent: {}, toAgent: {}, ...network, media }, ...log });
      return made;
    });
  const titles = ({ movements }) => movements.map(({ change, title }) => `${change}: ${title}`);

  test("250 ms more is found among scenarios that differ by seconds, and 50 ms is unchanged", () => {
    expect(titles(compared(timed(500), timed(750)))).toEqual(["regressed: Reply time rose"]);
    expect(titles(compared(timed(750), timed(500)))).toEqual(["improved: Reply time fell"]);
    expect(compared(timed(500), timed(550)).channels[0].measures[0].change).toBe("unchanged");
  });

  test("one very slow call is a doubt, and no finding", () => {
    const taking = (replyMs, index) => calls(1, 0, { from: index + 1, turns: turnsOf(undefined, replyMs) })[0];
    const { verdict, doubts } = compared([500, 510, 490, 505, 495].map(taking), [3000].map(taking));
    expect([verdict, doubts.at(-1).of]).toEqual(["uncertain", "suspects"]);
  });

  test("a late rig or a saturated machine is not blamed on the agent", () => {
    const busy = (busyShare) => ({ log: { health: { maxLateMs: 0, host: { busyShare } } } });
    expect(titles(compared(timed(500), timed(900, { lateMs: 300 })))).toEqual([]);
    expect(compared(timed(500, busy(0.4)), timed(900, busy(1)))).toMatchObject({
      verdict: "uncertain",
      doubts: [{ of: "busy-host" }],
    });
    expect(titles(compared(timed(500, busy(1)), timed(900, busy(1))))).toEqual([]);
    expect(titles(compared(timed(900, busy(1)), timed(500, busy(0.4))))).toEqual([]);

    const sideBySide = [timed(500, busy(1)), timed(900, busy(1))];
    for (const side of sideBySide) {
      for (const [index, { attempts }] of side.entries()) attempts[0].log.startedAt = new Date(index).toISOString();
    }
    expect(titles(compared(...sideBySide))).toEqual(["regressed: Reply time rose"]);
  });

  test.each([
    ["Post-dial delay rose", { postDialMs: 100 }, { postDialMs: 900 }],
    ["Loss from the agent rose", ...[0, 30].map((lost) => ({ fromAgent: { quality: { lost, expected: 1000 } } }))],
    [
      "Jitter to the agent rose",
      ...[2, 30].map((jitterMs) => ({ toAgent: { quality: { lost: 0, expected: 1000, jitterMs } } })),
    ],
    ["Calls lost wideband audio or encryption", {}, { media: { codec: "PCMU" } }],
    ["Calls lost wideband audio or encryption", {}, { media: { encryption: "none" } }],
  ])("%s", (title, before, after) => {
    expect(titles(compared(timed(500, { network: before }), timed(500, { network: after })))).toEqual([
      `regressed: ${title}`,
    ]);
  });

  test("a change that the unchanged control shows too is no finding, and no pass", () => {
    const against = (replyMs) => compare(run("old", timed(500)), run("new", timed(replyMs))).comparison;
    expect(withControl(against(900), against(500)).verdict).toBe("regressed");
    expect(withControl(against(900), against(900))).toMatchObject({
      verdict: "uncertain",
      doubts: [{ of: "control" }],
    });
  });
});

describe("one fall on several channels", () => {
  const side = (each) => ["sip", "audio", "text"].flatMap((on) => scenarios(12, (where) => each({ ...where, on })));

  /** Two cells fall while text is mended, so no wider test shows the fall. */
  const falling = (first, second) =>
    compared(
      side((where) => calls(10, where.on === "text" ? 10 : 0, where)),
      side((where) => calls(10, { [first]: 10, [second]: 9 }[`${where.scenario} ${where.on}`] ?? 0, where)),
    ).movements.filter(({ change }) => change === "regressed");

  test("is told once, with its lowest rung", () => {
    expect(falling("s0 sip", "s0 audio")).toMatchObject([
      { channels: ["sip", "audio"], rungs: ["audio"], detail: expect.stringMatching(/^On sip, the .* On audio, the /) },
    ]);
  });

  test("does not name a lower rung whose cells only rose and fell by chance", () => {
    const failures = ({ on, scenario }, lucky) => (on === "text" && scenario === lucky ? 0 : 1);
    const { movements } = compared(
      side((where) => calls(5, failures(where, "s0"), where)),
      side((where) => calls(5, where.on === "text" ? failures(where, "s1") : 4, where)),
    );
    expect(movements).toMatchObject([{ change: "regressed", channels: ["sip", "audio"], rungs: ["audio"] }]);
  });

  test("is told apart where the scenarios differ too", () => {
    expect(falling("s0 sip", "s1 audio").map(({ rungs }) => rungs)).toEqual([["sip"], ["audio"]]);
  });

  test("in reply time is told once, with each channel's figures", () => {
    const replying = (ms) => (where) =>
      calls(2, 0, { ...where, turns: turnsOf(undefined, where.on === "text" ? 800 : ms) });
    const { movements } = compared(side(replying(800)), side(replying(2000)));

    expect(movements).toMatchObject([{ title: "Reply time rose", channels: ["sip", "audio"], rungs: ["audio"] }]);
    expect(movements[0].detail).toMatch(/^On sip, the mean was .* On audio, the mean was /);
  });
});
