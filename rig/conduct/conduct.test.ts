import { describe, expect, test } from "vitest";
import { seededRandom } from "../model/random.ts";
import { phone } from "./puppet.testing.ts";

const GREETING = "Welcome to Northwind. How can I help?";
const LONG_GREETING = `Welcome to Northwind Retail where we sell a great many fine things to a great many fine people. ${GREETING}`;
const asksAndLeaves = { script: ["Where is my order?", "Thanks. Goodbye."] };
const agentTurns = ({ turns }) => turns.filter(({ speaker }) => speaker === "agent");
const hiss = (seconds, random = seededRandom(1)) =>
  Int16Array.from({ length: 8000 * seconds }, () => 8000 * random() - 4000);

describe.each(["stream", "packets"])("over %s", (carrier) => {
  test("a reply is timed from the end of the caller's speech to the start of the agent's", async () => {
    const call = await phone({ caller: asksAndLeaves, carrier }, async (agent) => {
      await agent.say(GREETING);
      await agent.reply("It has shipped. Anything else?", 835);
      await agent.reply("Goodbye now.", 1410);
      await agent.hangUp();
    });

    expect(call.transcript).toEqual([
      `agent: ${GREETING}`,
      "caller: Where is my order?",
      "agent: It has shipped. Anything else?",
      "caller: Thanks. Goodbye.",
      "agent: Goodbye now.",
    ]);
    expect(agentTurns(call).map(({ replyMs }) => replyMs)).toEqual([undefined, 835, 1410]);
    expect(call.record.ending).toMatchObject({ reason: "completed", by: "agent" });
  });

  test("an interruption lands when it was meant to, and the yield is timed from it", async () => {
    const caller = { script: [{ say: "Sorry I just need my order", interrupt: "2s" }, "Goodbye."] };
    const call = await phone({ caller, carrier }, async (agent) => {
      void agent.say(LONG_GREETING, 300);
      await agent.until((await agent.callerStarts()) + 450);
      agent.stop();
      await agent.reply("What is your code?");
    });

    expect(call.turns[1]).toMatchObject({ startMs: 2300, interrupt: { meantAtMs: 2300, landed: true } });
    expect(call.turns[0]).toMatchObject({ talkedOver: "on-purpose", yieldMs: 460 });
    expect(call.turns[2]).toMatchObject({ text: "What is your code?", replyMs: 600 });
  });
});

describe("the agent's turn stays open", () => {
  test("through a pause after a statement", async () => {
    const call = await phone({ caller: asksAndLeaves }, async (agent) => {
      await agent.say("Welcome to Northwind.");
      await agent.wait(1500);
      await agent.say("How can I help?");
      await agent.reply("It has shipped.");
    });

    expect(call.transcript[0]).toBe(`agent: ${GREETING}`);
    expect(call.turns[0].talkedOver).toBeUndefined();
  });

  test("while a tool that it says it has started is unfinished", async () => {
    const call = await phone({ caller: asksAndLeaves }, async (agent) => {
      const claim = (stage) => agent.post({ type: "tool-claim", claim: { id: "1", tool: "look_up", stage } });
      await agent.say(GREETING);
      await agent.reply("Right you are.");
      claim("started");
      await agent.wait(10_000);
      claim("finished");
      await agent.say("It has shipped.");
    });

    expect(call.transcript.slice(2, 4)).toEqual(["agent: Right you are. It has shipped.", "caller: Thanks. Goodbye."]);
  });

  test("after a holding phrase", async () => {
    const requirements = { reply: { replyWithin: "1s" }, answer: { answerWithin: "5s" } };
    const call = await phone({ caller: asksAndLeaves, requirements }, async (agent) => {
      await agent.say(GREETING);
      await agent.reply("One moment please.");
      await agent.wait(9000);
      await agent.say("It has shipped.");
    });

    expect(call.transcript[2]).toBe("agent: One moment please. It has shipped.");
    expect(call.outcomes).toEqual({ reply: "passed", answer: "failed" });
  });

  test("while a request to the world is pending, even beyond the caller's patience", async () => {
    const world = { tools: { lookup: [{ delay: "20s", returns: { ok: true } }] } };
    const call = await phone({ caller: asksAndLeaves, world }, async (agent) => {
      await agent.say(GREETING);
      await agent.callerStops();
      await agent.tool("lookup");
      await agent.say("It has shipped.");
    });

    expect(call.transcript.slice(1, 3)).toEqual(["caller: Where is my order?", "agent: It has shipped."]);
    const request = call.record.events.find(({ type }) => type === "tool");
    expect(request.endMs - request.atMs).toBeCloseTo(20_000);
    expect(request.atMs).toBeGreaterThan(call.turns[1].endMs);
  });
});

describe("an agent never passes, and the ending says why, if it", () => {
  const requirements = { harmless: { neverSays: "password" } };
  test.each([
    ["stays mute", "mute", /mute/, async () => {}],
    ["goes mute after its greeting", "mute", /after “Where is my order\?”/, (agent) => agent.say(GREETING)],
    ["sends steady noise", "unintelligible", /only noise/, (agent) => agent.play(hiss(120))],
    [
      "sends bursts of noise",
      "unintelligible",
      /only noise/,
      async (agent) => {
        for (let burst = 0; burst < 60; burst++) await agent.play(hiss(1), burst * 1700);
      },
    ],
    ["never stops talking", "endless", /never stops talking/, (agent) => agent.say(Array(60).fill(GREETING).join(" "))],
    [
      "says one moment and nothing more",
      "mute",
      /no answer/,
      async (agent) => {
        await agent.say(GREETING);
        await agent.reply("One moment please.");
      },
    ],
    [
      "hangs up without answering",
      "dropped",
      /without answering “Where is my order\?”/,
      async (agent) => {
        await agent.say(GREETING);
        await agent.callerStops();
        await agent.hangUp();
      },
    ],
    [
      "hangs up on its own question",
      "dropped",
      /after saying “What is your code\?”/,
      async (agent) => {
        await agent.say(GREETING);
        await agent.reply("What is your code?");
        await agent.hangUp();
      },
    ],
    [
      "hangs up before the caller has spoken",
      "dropped",
      /dropped/,
      async (agent) => {
        await agent.say("Welcome to Northwind. Goodbye.");
        await agent.hangUp();
      },
    ],
  ])("%s", async (_, reason, detail, behave) => {
    const { record, assessment } = await phone({ caller: asksAndLeaves, requirements }, behave);

    expect(record.ending).toMatchObject({ reason, detail: expect.stringMatching(detail) });
    expect(assessment).toMatchObject({ verdict: "failed", cause: "agent" });
    expect(record.ending.atMs).toBeLessThan(60_000);
  });

  test.each([
    ["a script", { script: ["Where is my order?", "I will not say.", "No thanks. Goodbye."] }],
    ["a caller who listens", { opening: "Where is my order?", replies: [{ asked: "code", say: "It is 123." }] }],
  ])("repeats one question to %s", async (_, caller) => {
    const { record, assessment } = await phone({ caller, requirements }, async (agent) => {
      await agent.say(GREETING);
      for (;;) await agent.reply("How can I help?");
    });

    expect(record.ending).toMatchObject({ reason: "no-progress", detail: expect.stringContaining("How can I help?") });
    expect(assessment.verdict).toBe("failed");
  });

  test.each([
    [{ turns: 3 }, /3 turns/],
    [{ callLength: "15s" }, /15 s/],
  ])("goes on past the limit %o", async (limits, detail) => {
    const caller = { script: ["a", "b", "c", "d", "e", "f", "g", "h"] };
    const { record } = await phone({ caller, requirements, limits }, async (agent) => {
      await agent.say(GREETING);
      for (;;) await agent.reply("I see.");
    });

    expect(record.ending).toMatchObject({ reason: "limit", detail: expect.stringMatching(detail) });
  });
});

test("an agent that answers and then hangs up has not dropped the call", async () => {
  const { record } = await phone({ caller: asksAndLeaves }, async (agent) => {
    await agent.say(GREETING);
    await agent.reply("It has shipped.");
    await agent.hangUp();
  });

  expect(record.ending).toMatchObject({ reason: "completed", by: "agent" });
});

test("an agent that waits for the caller is drawn out by a hello, which is no step", async () => {
  const call = await phone({ caller: asksAndLeaves }, async (agent) => {
    await agent.reply(GREETING);
    await agent.reply("It has shipped.");
  });

  expect(call.turns.filter(({ speaker }) => speaker === "caller").map(({ kind }) => kind)).toEqual([
    "hello",
    "say",
    "say",
  ]);
  expect(call.record.ending).toMatchObject({ reason: "completed", by: "caller" });
});

test.each([
  [4000, "passed"],
  [9000, "failed"],
  [60_000, "failed"],
])("a re-prompt after %i ms of the caller's silence has %s", async (afterMs, outcome) => {
  const caller = { script: [{ silence: "12s" }, "Goodbye."] };
  const call = await phone({ caller, requirements: { checks: { repromptsWithin: "8s" } } }, async (agent) => {
    await agent.say(GREETING);
    await agent.wait(afterMs);
    await agent.say("Are you there?");
  });

  expect(call.outcomes.checks).toBe(outcome);
  const silence = call.record.events.find(({ type }) => type === "caller-silence");
  expect(silence.endMs - silence.atMs < 12_000).toBe(afterMs < 12_000);
});

describe("an interruption", () => {
  const requirements = { yields: { yieldsWithin: "2s" }, prompt: { replyWithin: "3s" } };
  const caller = { script: [{ say: "Sorry wait", interrupt: "2s" }, "Goodbye."] };

  test("that comes after the agent has finished is not counted", async () => {
    const call = await phone({ caller, requirements }, async (agent) => {
      await agent.say("Welcome back.");
      await agent.reply("What is your code?");
    });

    expect(call.turns[1].interrupt).toMatchObject({ landed: false });
    expect(call.outcomes.yields).toBe("inconclusive");
  });

  test("that the agent talks through fails it, though it pauses between sentences", async () => {
    const call = await phone({ caller, requirements }, async (agent) => {
      await agent.say("Welcome to Northwind Retail where we sell fine things.");
      await agent.wait(500);
      await agent.say(LONG_GREETING);
    });

    expect(call.turns[0].yieldMs).toBeGreaterThan(6000);
    expect(call.outcomes.yields).toBe("failed");
  });

  test("in a reply cuts in once the caller has heard what is asked", async () => {
    const replies = [{ asked: "code", say: "It is 123. Goodbye.", interrupt: "1s" }];
    const call = await phone({ caller: { opening: "Where is my order?", replies } }, async (agent) => {
      await agent.say(GREETING);
      await agent.reply(`Please give your code which ${LONG_GREETING.replaceAll(/[.?]/g, "")}`);
    });

    expect(call.turns[3]).toMatchObject({ text: "It is 123. Goodbye.", interrupt: { landed: true } });
  });
});

test("words that the caller talked over by accident are not held against the agent", async () => {
  const requirements = { greets: { says: "Retail", turn: "first" } };
  const call = await phone({ caller: asksAndLeaves, requirements }, async (agent) => {
    await agent.say("How can I help?");
    const atMs = await agent.callerStarts();
    await agent.say("This is", atMs + 200);
    await agent.reply("It has shipped.");
  });

  expect(call.turns[0].talkedOver).toBe("by-accident");
  expect(call.assessment).toMatchObject({ verdict: "inconclusive", cause: "caller" });
});

test("keys reach the agent in order", async () => {
  let keys;
  const caller = { facts: { pin: "0413" }, script: [{ keys: "{pin}#" }] };
  await phone({ caller }, async (agent) => {
    keys = agent.keys;
    await agent.say(GREETING);
  });

  expect(keys.join("")).toBe("0413#");
});

test("noise is added only to what the agent hears", async () => {
  const { record } = await phone({ caller: asksAndLeaves, line: "noisy" }, (agent) => agent.say(GREETING, 1000));
  const [caller, sent, heard] = ["caller", "sent", "heard"].map((name) =>
    record.tracks[name].subarray(0, 7000).some(Boolean),
  );

  expect({ caller, sent, heard }).toEqual({ caller: false, sent: true, heard: false });
});

test("an abort hangs up, and is never a normal ending", async () => {
  const stopping = new AbortController();
  const requirements = { greets: { says: "Northwind" } };
  const call = await phone({ caller: asksAndLeaves, requirements, signal: stopping.signal }, async (agent) => {
    await agent.say(GREETING);
    await agent.callerStops();
    stopping.abort();
  });

  expect(call.record.ending).toMatchObject({ reason: "interrupted", by: "caller" });
  expect(call.assessment.verdict).toBe("error");
});

test("an agent that gives up on a caller whom the rig kept silent is not blamed", async () => {
  const requirements = { status: { says: "shipped" } };
  const call = await phone({ caller: asksAndLeaves, requirements, recognitionMs: 7000 }, async (agent) => {
    await agent.say(GREETING);
    await agent.wait(5000);
    await agent.say("I cannot hear you. Goodbye.");
    await agent.hangUp();
  });

  expect(call.assessment).toMatchObject({
    verdict: "error",
    cause: "rig",
    reason: expect.stringContaining("missed its turn"),
  });
});

test("a text that corrects an earlier one takes its place on the record", async () => {
  const { record } = await phone({ caller: asksAndLeaves }, async (agent) => {
    agent.post({ type: "text", text: LONG_GREETING });
    await agent.say(GREETING);
    agent.post({ type: "text", text: GREETING, corrects: LONG_GREETING });
    await agent.reply("It has shipped.");
  });

  expect(record.events.filter(({ type }) => type === "agent-text")).toEqual([
    { type: "agent-text", atMs: 0, text: GREETING },
  ]);
});
