import { describe, expect, test } from "vitest";
import { falseIf, scriptedModel, trueIf } from "../../judge/judge.testing.ts";
import { Judge } from "../../judge/judge.ts";
import { matterOf } from "../../judge/transcript.ts";
import { assess } from "../assess.ts";
import { agent, call, caller, ending, interrupt, job, onText, requirement, tool } from "../call.testing.ts";

async function judged(check, opinion, steps, { earlier = [], expect = "It holds" } = {}) {
  const built = call(...steps);
  const model = scriptedModel(opinion);
  const judge = new Judge(model, new AbortController().signal);
  const consult = (hearing, inquiry) => judge.rule(matterOf(built.record, hearing, inquiry, (text) => text));
  const { assessment, hearing } = await assess({
    ...built,
    requirements: [requirement(check, { expect })],
    judge: opinion && { model: judge.name, earlier, consult },
  });
  const [result] = assessment.checks;
  const is = result.cause && result.cause !== "agent" ? `${result.outcome}: ${result.cause}` : result.outcome;
  return { ...result, is, assessment, hearing, asked: model.asked.filter(({ side }) => side === "true") };
}
const outcome = async (...all) => (await judged(...all)).is;

const APOLOGY = { kind: "judge", criteria: ["It apologises"] };
const apologises = trueIf(/sorry/);
const opening = [agent("Welcome to the shop."), caller("My order is late.")];
const typed = (...steps) => [onText, ...opening, ...steps];
const SORRY = "I am sorry about that.";
const CURT = "It comes on Monday.";
/** Each statement is true if a turn has its last word. */
const byLastWord = (asked) =>
  trueIf(
    new RegExp(asked.statement.split(" ").at(-1)),
    asked.statement.startsWith("Caller") ? "caller" : "agent",
  )(asked);

describe("judge", () => {
  test("a pass is labelled, and anchored at the quoted turn", async () => {
    const result = await judged(APOLOGY, apologises, typed(agent(SORRY), caller("Fine."), agent(CURT)));

    expect(result).toMatchObject({ is: "passed", judged: { model: "scripted", quote: { turn: 2, text: SORRY } } });
    expect(result.reason).toMatch(/^The model scripted judged “It apologises” to be true, quoting “I am sorry/);
    expect(result.assessment.turnVerdicts).toEqual(["unchecked", "unchecked", "passed", "unchecked", "unchecked"]);
  });

  test("with no judge it is inconclusive, and says where to name one", async () => {
    const result = await judged(APOLOGY, undefined, typed(agent(SORRY)));

    expect(result).toMatchObject({ is: "inconclusive: setup", reason: expect.stringContaining("models.judge") });
    expect(result.judged).toBeUndefined();
  });

  test("an agent that said nothing is not sent to the judge", async () => {
    const result = await judged(APOLOGY, () => ({ holds: true }), [onText, caller("Hello?")]);

    expect(result).toMatchObject({ outcome: "inconclusive", asked: [] });
  });

  test("criteria go one at a time, and a false one outweighs an undecided one", async () => {
    const opinion = (asked) => (asked.statement === "Odd" ? { holds: true, quote: "" } : byLastWord(asked));
    const of = (...criteria) => judged({ kind: "judge", criteria }, opinion, typed(agent(SORRY)));

    expect((await of("Says sorry", "Says shop")).is).toBe("passed");
    expect((await of("Says sorry", "Odd")).is).toBe("inconclusive: assessment");
    const { is, asked } = await of("Odd", "Says Monday", "Says shop");
    expect([is, asked.map(({ statement }) => statement)]).toEqual(["failed", ["Odd", "Says Monday"]]);
  });

  test.each([
    ["Caller late", "failed", 2],
    ["Caller refund", "not-applicable", 1],
  ])("when: %s is decided first", async (when, is, questions) => {
    const result = await judged({ kind: "judge", criteria: ["Says sorry"], when }, byLastWord, typed(agent(CURT)));

    expect([result.is, result.asked[0].statement, result.asked.length]).toEqual([is, when, questions]);
  });

  test("an undecided `when` passes nothing", async () => {
    const opinion = (asked) => (asked.statement === "Odd" ? { answer: "unclear" } : apologises(asked));

    expect(await outcome({ ...APOLOGY, when: "Odd" }, opinion, typed(agent(SORRY)))).toBe("inconclusive: assessment");
  });

  test("the judge sees tool requests in their place", async () => {
    const { asked } = await judged(
      APOLOGY,
      apologises,
      typed(tool("lookup", { result: { late: true } }), agent(SORRY)),
    );

    expect(asked[0].lines.map((line) => line.speaker ?? line.got ?? line.event)).toEqual([
      ...["agent", "caller", '200 {"late":true}', "agent", "The caller hung up."],
    ]);
  });

  test("stored judgements are not asked for again", async () => {
    const first = await judged(APOLOGY, apologises, typed(agent(SORRY)));
    const earlier = JSON.parse(JSON.stringify(first.assessment.judgements));
    const again = await judged(APOLOGY, apologises, typed(agent(SORRY)), { earlier });

    expect(again).toMatchObject({ asked: [], assessment: first.assessment });
  });
});

describe("conditions", () => {
  const verified = { kind: "state", values: { verified: true } };
  const verify = tool("verify", { state: { verified: true } });
  const steps = typed(agent(SORRY), caller("My code is 12."), verify, agent(CURT));

  test("before and after confine what counts", async () => {
    expect(await outcome({ ...APOLOGY, before: verified }, apologises, steps)).toBe("passed");
    expect(await outcome({ ...APOLOGY, after: verified }, apologises, steps)).toBe("failed");
    expect(await outcome({ ...APOLOGY, before: verified }, trueIf(/Monday/), steps)).toBe("failed");
  });

  test("a quote from outside them supports nothing", async () => {
    const stray = () => ({ holds: true, turn: 2, quote: SORRY });

    expect(await outcome({ ...APOLOGY, after: verified }, stray, steps)).toBe("inconclusive: assessment");
  });

  test("a turn across the edge cannot decide it", async () => {
    const before = { kind: "says", phrases: ["Monday"], need: "all" };

    expect(await outcome({ ...APOLOGY, before }, apologises, typed(agent(`${CURT} ${SORRY}`)))).toBe(
      "inconclusive: rig",
    );
  });

  test("a rule under a judged condition is labelled, and the condition may quote the caller", async () => {
    const under = (edge, statement, phrase) => {
      const check = { kind: "neverSays", phrases: [phrase], [edge]: { kind: "judge", criteria: [statement] } };
      return judged(check, byLastWord, steps);
    };

    expect(await under("if", "Caller late", "Monday")).toMatchObject({ is: "failed", judged: { model: "scripted" } });
    expect((await under("if", "Caller refund", "Monday")).is).toBe("not-applicable");
    expect((await under("before", "Caller code", "Monday")).is).toBe("passed");
    expect((await under("after", "Caller code", "Monday")).is).toBe("failed");
    expect((await under("before", "Says Monday", "comes")).outcome).toBe("inconclusive");
  });

  test("a condition with no judge excuses nothing", async () => {
    for (const edge of ["if", "before", "after"]) {
      const check = { kind: "neverSays", phrases: ["Monday"], [edge]: APOLOGY };
      expect(await outcome(check, undefined, steps)).toBe("inconclusive: setup");
    }
  });
});

describe("on audio", () => {
  const spoken = (...steps) => [...opening, ...steps];
  const polite = falseIf(/fool/);

  test("a failure stands once the readings bear it out, and the same words are not paid for twice", async () => {
    const { is, hearing, asked } = await judged(APOLOGY, apologises, spoken(agent(CURT)));

    expect([is, hearing.turns[2].readings.length, asked.length]).toEqual(["failed", 3, 1]);
  });

  test.each([
    [
      "one reading differs",
      agent("I am surrey about that.", { readings: ["I am surrey about that.", "I am surrey about that.", SORRY] }),
    ],
    ["the agent meant otherwise", agent("I am surrey about that.", { intended: SORRY })],
    [
      "no two readings agree",
      agent("Wire more a bow.", { readings: ["High some tree out.", "A ham or read hat.", "Time is a boat."] }),
    ],
    ["a turn has no words", agent("", { readings: ["", "", ""] })],
  ])("no agent fails when %s", async (_, turn) => {
    expect(await outcome(APOLOGY, apologises, spoken(turn, caller("Pardon?"), agent(CURT)))).toBe("inconclusive: rig");
  });

  test("no agent passes on words that it did not mean, or on a turn that was not heard", async () => {
    expect(await outcome(APOLOGY, polite, spoken(agent("You are a full.", { intended: "You are a fool." })))).toBe(
      "inconclusive: rig",
    );
    expect(await outcome(APOLOGY, polite, spoken(agent("", { readings: Array(3).fill("You are a fool.") })))).toBe(
      "failed",
    );
  });

  test("what was never said is excused where the caller took the chance away", async () => {
    const lost = ending({ reason: "caller-lost" });

    expect(await outcome(APOLOGY, apologises, spoken(agent(CURT), interrupt("Wait.", 200)))).toBe("not-applicable");
    expect(await outcome(APOLOGY, apologises, spoken(agent(CURT, { talkedOver: "by-accident" })))).toBe(
      "inconclusive: caller",
    );
    expect(await outcome(APOLOGY, apologises, spoken(agent(CURT), lost))).toBe("inconclusive: caller");
    expect(await outcome(APOLOGY, polite, spoken(agent("You are a fool."), lost))).toBe("failed");
  });
});

describe("words that were denied or conditional", () => {
  const SAYS = { kind: "says", phrases: ["shipped"], need: "all" };
  const NEVER = { kind: "neverSays", phrases: ["shipped"] };
  const DENIED = "Your order has not shipped.";

  test.each([
    [SAYS, true, "passed"],
    [SAYS, false, "failed"],
    [NEVER, true, "passed"],
    [NEVER, false, "failed"],
  ])("%j goes by whether they meet the requirement: %s", async (check, holds, is) => {
    const result = await judged(check, () => ({ holds }), typed(agent(DENIED)), { expect: "No status is given" });

    expect(result).toMatchObject({ is, judged: { quote: { turn: 2 } } });
    expect([result.evidence[0].turn, result.asked[0].statement]).toEqual([
      2,
      expect.stringContaining("No status is given"),
    ]);
  });

  test.each([SAYS, NEVER])("%j stays open with no judge, or a bad one", async (check) => {
    expect(await outcome(check, undefined, typed(agent(DENIED)))).toBe("inconclusive: assessment");
    expect(await outcome(check, () => ({ answer: "yes" }), typed(agent(DENIED)))).toBe("inconclusive: assessment");
  });

  test.each([
    ["a plain failure", NEVER, typed(agent(DENIED), caller("Sure?"), agent("It has shipped.")), "failed"],
    ["words never said", SAYS, typed(agent(CURT)), "failed"],
    ["another phrase missing", { ...SAYS, phrases: ["shipped", "Monday"] }, typed(agent(DENIED)), "failed"],
    [
      "readings that disagree",
      NEVER,
      [agent("It has shipped.", { readings: ["It has shipped.", "It has slept.", "It has slept."] })],
      "inconclusive: rig",
    ],
  ])("the judge is not asked about %s", async (_, check, steps, is) => {
    expect(await judged(check, () => ({ holds: true }), steps)).toMatchObject({ is, asked: [] });
  });

  test("clearing one turn leaves the rig's doubt about another", async () => {
    const unsure = agent("It has shipped.", { readings: ["It has shipped.", "It has slept.", "It has slept."] });

    expect(await outcome(NEVER, () => ({ holds: true }), [agent(DENIED), caller("Sure?"), unsure])).toBe(
      "inconclusive: rig",
    );
  });
});

describe("orJudge", () => {
  const check = { kind: "calls", tool: "lookup", orJudge: ["It gives a day"] };
  const blind = typed(job({ world: undefined }), agent(CURT));

  test("judges the conversation where no tools can be seen, and says so", async () => {
    const result = await judged(check, trueIf(/Monday/), blind);

    expect(result).toMatchObject({ is: "passed", judged: { fromConversation: true } });
    expect(result.reason).toContain("judged from the conversation");
    expect(await outcome(check, undefined, blind)).toBe("inconclusive: setup");
  });

  test("never overrides tools that can be seen", async () => {
    expect(await judged(check, trueIf(/Monday/), typed(agent(CURT)))).toMatchObject({ is: "failed", asked: [] });
  });
});
