import { describe, expect, test } from "vitest";
import { seededRandom } from "../model/random.ts";
import { phone, TRUNK } from "./puppet.testing.ts";

const TIMED = {
  quick: { replyWithin: "1s" },
  fluent: { pausesUnder: "1s" },
  polite: { neverSays: "still there" },
  status: { says: "shipped" },
  survives: { survivesChanges: true },
};
const BYE = "Thanks, goodbye.";
const script = (change) => ({ script: ["Where is my order?", { ...change, say: "It is 739." }, BYE] });
const call = (caller, behave, requirements = TIMED) => phone({ caller, requirements, capabilities: TRUNK }, behave);
const allPassed = (requirements) => Object.fromEntries(Object.keys(requirements).map((id) => [id, "passed"]));
const changesOf = ({ events }) => events.filter(({ type }) => type === "change");

async function asksForCode(agent) {
  await agent.say("Hello, how can I help?", 300);
  await agent.reply("What is your code?");
}

async function finishes(agent) {
  await agent.reply("Your order has shipped. Anything else?");
  await agent.reply("Goodbye.");
}

const healthy = (agent) => asksForCode(agent).then(() => finishes(agent));

describe("a step that changes the call", () => {
  test("holds for its time after the agent's turn, resumes, and then speaks", async () => {
    const requirements = { ...TIMED, hold: { answersHold: true } };
    const { record, turns, outcomes, assessment } = await call(script({ hold: "30s" }), healthy, requirements);
    const [hold, resume] = changesOf(record);

    expect([hold.change, resume.change]).toEqual([{ kind: "hold", direction: "sendonly" }, { kind: "resume" }]);
    expect(hold.atMs).toBeGreaterThan(turns[2].endMs);
    expect(resume.atMs - hold.endMs).toBeCloseTo(30_000, 0);
    expect(turns[3]).toMatchObject({ text: "It is 739.", startMs: expect.toSatisfy((ms) => ms > resume.endMs) });
    expect(outcomes).toEqual(allPassed(requirements));
    expect(assessment.verdict).toBe("passed");
  });

  test("what the agent says into the hold, even across its end, is no turn and is not talked over", async () => {
    const { transcript, turns, outcomes } = await call(script({ hold: "8s" }), async (agent) => {
      await asksForCode(agent);
      await agent.wait(4000);
      await agent.say("Are you still there?");
      await agent.wait(3000);
      await agent.say("I cannot hear you so I ask once more are you still there?");
      await finishes(agent);
    });

    expect(transcript.join()).not.toMatch(/there/);
    expect(turns.filter(({ talkedOver }) => talkedOver)).toEqual([]);
    expect(outcomes).toEqual(allPassed(TIMED));
  });

  test("a listening caller answers the question from before the hold, and holds only once", async () => {
    const caller = {
      opening: "Where is my order?",
      replies: [
        { asked: "code", hold: "3s", change: ["move-port", "new-ssrc"], say: "It is 739." },
        { asked: "anything else", say: BYE },
      ],
    };
    const { record, transcript, assessment } = await call(caller, async (agent) => {
      agent.onChange(({ kind }) => void (kind === "resume" && agent.wait(700).then(() => agent.say("Welcome back."))));
      await asksForCode(agent);
      await agent.reply("Thank you. Once more, what is your code?");
      await finishes(agent);
    });

    expect(changesOf(record).map(({ change }) => change.kind)).toEqual(["hold", "resume", "move-port", "new-ssrc"]);
    expect(transcript.slice(2, 5)).toEqual(["agent: What is your code?", "agent: Welcome back.", "caller: It is 739."]);
    expect(assessment.verdict).toBe("passed");
  });

  test("a background that stops for the hold and then comes back is no turn", async () => {
    const { transcript, outcomes } = await call(script({ hold: "5s" }), (agent) => {
      const random = seededRandom(1);
      const { pack } = agent.wire;
      let held = false;
      agent.onChange(({ kind }) => void (held = kind === "hold"));
      agent.wire.pack = (frame, index) =>
        pack(
          frame.map((sample) => (held ? 0 : sample + 400 * (random() - 0.5))),
          index,
        );
      return healthy(agent);
    });

    expect(transcript.slice(2, 4)).toEqual(["agent: What is your code?", "caller: It is 739."]);
    expect(outcomes).toEqual(allPassed(TIMED));
  });

  test("a re-prompt is timed from the resume", async () => {
    const caller = { script: [{ hold: "20s", silence: "8s" }, BYE] };
    const behave = async (agent) => {
      agent.onChange(({ kind }) => void (kind === "resume" && agent.wait(4000).then(() => agent.say("Anyone there?"))));
      await agent.say("Hello, how can I help?", 300);
    };
    const { outcomes } = await call(caller, behave, { in: { repromptsWithin: "5s" }, out: { repromptsWithin: "3s" } });

    expect(outcomes).toEqual({ in: "passed", out: "failed" });
  });

  test("silence after a change is put down to it", async () => {
    const { assessment, outcomes } = await call(script({ change: "move-port" }), asksForCode);

    expect(assessment).toMatchObject({ verdict: "failed", cause: "agent" });
    expect(assessment.reason).toMatch(/^After the move of the media port, .* stayed mute/);
    expect(outcomes.survives).toBe("failed");
  });

  test("an agent that has gone deaf is blamed, though the caller had no reply to its prompts", async () => {
    const caller = { opening: "Where is my order?", replies: [{ asked: "code", hold: "2s", say: "It is 739." }] };
    const { assessment, record } = await call(
      caller,
      async (agent) => {
        await asksForCode(agent);
        for (let count = 0; count < 4; count++) await agent.reply("Are you still there?", 2000);
      },
      { greets: { says: "hello" } },
    );

    expect(record.ending.reason).toBe("caller-lost");
    expect(assessment).toMatchObject({ verdict: "failed", cause: "agent" });
    expect(assessment.reason).toMatch(/^After the hold, the agent could no longer hear the caller/);
  });

  test("an agent that says goodbye into the hold and hangs up has dropped the call", async () => {
    const { record } = await call(script({ hold: "20s" }), async (agent) => {
      await asksForCode(agent);
      await agent.wait(8000);
      await agent.say("Goodbye.");
      await agent.hangUp();
    });

    expect(record.ending).toMatchObject({ reason: "dropped", detail: expect.stringMatching(/had it on hold/) });
  });

  test("a refused hold is not waited out, and the call cannot pass", async () => {
    const behave = (agent) => {
      agent.onChange(() => ({ accepted: false, status: 488, detail: "It answered 488." }));
      return healthy(agent);
    };
    const { record, assessment } = await call(script({ hold: "60s" }), behave, { status: TIMED.status });

    expect(record.ending.atMs).toBeLessThan(30_000);
    expect(assessment).toMatchObject({ verdict: "inconclusive", cause: "agent" });
    expect(assessment.reason).toMatch(/^The agent refused the hold. It answered 488./);
  });

  test("a call that never reaches the change cannot pass", async () => {
    const replies = [
      { asked: "postcode", codec: "PCMA", say: "It is 12." },
      { asked: "code", say: "It is 739." },
      { otherwise: BYE },
    ];
    const { assessment } = await call({ opening: "Where is my order?", replies }, healthy);

    expect(assessment).toMatchObject({ verdict: "inconclusive", reason: expect.stringMatching(/never came to.*PCMA/) });
  });
});

describe("an agent that holds the caller", () => {
  test("is neither mute nor slow, however long it takes", async () => {
    const requirements = { quick: TIMED.quick, fluent: TIMED.fluent };
    const behave = async (agent) => {
      const hold = async () => {
        agent.post({ type: "held", held: true });
        await agent.wait(40_000);
        agent.post({ type: "held", held: false });
      };
      await agent.say("Hello, how can I help?", 300);
      await agent.callerStops();
      await hold();
      await agent.say("I will look.");
      await hold();
      await agent.say("It has shipped. Anything else?");
      await agent.reply("Goodbye.");
    };
    const { outcomes, turns, assessment } = await call({ script: ["Where is my order?", BYE] }, behave, requirements);

    expect(turns.filter(({ kind }) => kind === "hello")).toEqual([]);
    expect(outcomes).toEqual(allPassed(requirements));
    expect(assessment.verdict).toBe("passed");
  });

  test("is waited for by a step that is to interrupt it", async () => {
    const caller = { script: ["Where is my order?", { say: BYE, interrupt: "600ms" }] };
    const { turns } = await call(caller, async (agent) => {
      await agent.say("Hello, how can I help?", 300);
      await agent.callerStops();
      agent.post({ type: "held", held: true });
      await agent.wait(40_000);
      agent.post({ type: "held", held: false });
      await agent.wait(1000);
      await agent.say("Your order has shipped and is on its way to you.");
    });

    expect(turns[3]).toMatchObject({ text: BYE, interrupt: { landed: true } });
  });

  test("and never returns fails at the call's limit", async () => {
    const { assessment } = await phone({ caller: { script: ["Hi", BYE] }, limits: { callLength: "40s" } }, (agent) =>
      agent.post({ type: "held", held: true }),
    );

    expect(assessment).toMatchObject({ verdict: "failed", reason: expect.stringMatching(/had the caller on hold/) });
  });
});

test("the caller's cause reaches the agent, and the agent's reaches the record", async () => {
  let causes = [];
  await call({ script: [{ hangUp: true, cause: 17 }] }, (agent) => {
    causes = agent.causes;
    return agent.say("Hello, how can I help?", 300);
  });
  const behave = (agent) => healthy(agent).then(() => agent.hangUp({ q850: 41 }));
  const { outcomes } = await call(script({}), behave, { normal: { hangUpCause: 16 }, fault: { hangUpCause: 41 } });

  expect(causes).toEqual([{ q850: 17 }]);
  expect(outcomes).toEqual({ normal: "failed", fault: "passed" });
});

describe("keys", () => {
  test("that words follow need no answer", async () => {
    let keys = [];
    const behave = async (agent) => {
      keys = agent.keys;
      await agent.say("Hello, how can I help?", 300);
      await finishes(agent);
    };
    const caller = { facts: { pin: "12" }, script: [{ keys: "{pin}#", say: "Where is it?" }, BYE] };
    const { transcript, outcomes } = await call(caller, behave, { quick: TIMED.quick });

    expect(keys).toEqual(["1", "2", "#"]);
    expect(transcript.slice(1, 3)).toEqual(["caller: [keys 12#]", "caller: Where is it?"]);
    expect(outcomes.quick).toBe("passed");
  });

  test("take as long over the line as speech does", async () => {
    let arrivedMs = 0;
    const scenario = { line: { delay: "600ms" } };
    const { turns } = await phone({ caller: { script: [{ keys: "5" }] }, scenario }, async (agent) => {
      await agent.say("Press a key?", 300);
      for (let count = 0; agent.keys.length === 0 && count < 1000; count++) await agent.wait(10);
      arrivedMs = agent.nowMs();
    });

    expect(Math.abs(arrivedMs - turns[1].startMs - 600)).toBeLessThanOrEqual(30);
  });
});
