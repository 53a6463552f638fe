import { describe, expect, test } from "vitest";
import { phone } from "./puppet.testing.ts";

const GREETING = "Welcome to Northwind Retail where we sell a great many fine things. How can I help?";
const script = ["Where is my order?", "Thanks. Goodbye."];
const callerTurns = ({ turns }) => turns.filter(({ speaker }) => speaker === "caller");

describe("a sound over the agent's speech", () => {
  const caller = { script, interjections: [{ sound: "backchannel", interrupt: "1500ms" }] };

  test("lands when it was meant to, is no turn, and leaves the script where it was", async () => {
    const call = await phone({ caller }, async (agent) => {
      await agent.say(GREETING, 500);
      await agent.reply("It has shipped.");
    });
    const [injection] = call.hearing.injections;

    expect(injection).toMatchObject({ kind: "backchannel", meantAtMs: 2000, landed: true, turn: 0 });
    expect(injection.startMs - 2000).toBeLessThanOrEqual(20);
    expect(injection.startMs + injection.spokeOnMs).toBe(call.turns[0].endMs);
    expect(callerTurns(call).map(({ text }) => text)).toEqual(script);
    expect(call.turns[0].talkedOver).toBeUndefined();
  });

  test("shows how soon the agent stopped", async () => {
    const call = await phone({ caller }, async (agent) => {
      void agent.say(GREETING, 500);
      await agent.until((await agent.callerStarts()) + 300);
      agent.stop();
    });

    expect(call.hearing.injections[0].spokeOnMs).toBeLessThan(400);
  });

  test("is recorded as missed when no turn is long enough", async () => {
    const call = await phone({ caller }, async (agent) => {
      await agent.say("Can I help?");
      await agent.reply("It shipped.");
    });

    expect(call.hearing.injections).toMatchObject([{ kind: "backchannel", landed: false }]);
  });

  test("comes in every turn on a line that says so", async () => {
    const lines = { nods: { interjections: [{ sound: "cough", interrupt: "1s", every: true }] } };
    const call = await phone({ caller: { script }, lines, line: "nods" }, async (agent) => {
      await agent.say(GREETING);
      await agent.reply(GREETING);
    });

    expect(call.hearing.injections.map(({ turn }) => turn)).toEqual([0, 2]);
  });
});

test("words timed from a tool request land during it, and the answer to them is waited for", async () => {
  const world = { tools: { book: [{ delay: "3s", returns: {} }] } };
  const caller = { script, interjections: [{ say: "Did that work?", interrupt: { tool: "book", after: "700ms" } }] };
  const call = await phone({ caller, world }, async (agent) => {
    await agent.say(GREETING);
    await agent.callerStops();
    await agent.tool("book");
    await agent.say("It is booked. Anything else?");
  });
  const request = call.record.events.find(({ type }) => type === "tool");

  expect(call.transcript.slice(1)).toEqual([
    "caller: Where is my order?",
    "caller: Did that work?",
    "agent: It is booked. Anything else?",
    "caller: Thanks. Goodbye.",
  ]);
  expect(call.turns[2].interrupt).toMatchObject({ from: "tool", landed: true });
  expect(Math.abs(call.turns[2].startMs - request.atMs - 700)).toBeLessThanOrEqual(5);
});

test("words timed from the farewell land in it, and need no answer", async () => {
  const caller = { script, interjections: [{ say: "Bye now", interrupt: { farewell: "400ms" } }] };
  const call = await phone({ caller }, async (agent) => {
    await agent.say(GREETING);
    await agent.reply("It has shipped.");
    await agent.reply("Thank you for calling us and goodbye.");
  });

  expect(call.turns.at(-1)).toMatchObject({ text: "Bye now", expectsAnswer: false, interrupt: { landed: true } });
  expect(call.turns.at(-1).startMs - call.turns.at(-2).startMs).toBe(400);
  expect(call.record.ending).toMatchObject({ reason: "completed", by: "caller" });
});

test("pauses fall between the groups of a number, and nowhere else", async () => {
  const caller = {
    facts: { code: { value: "739204118", as: "digits" } },
    script: [{ say: "It is {code}.", pauses: "700ms" }],
  };
  const gapsMs = [];
  await phone({ caller }, async (agent) => {
    await agent.say(GREETING);
    for (;;) {
      const stoppedMs = await agent.callerStops();
      gapsMs.push((await agent.callerStarts()) - stoppedMs);
    }
  });

  expect(gapsMs).toEqual([700, 700]);
});

test("a mumble comes before the silence, which is still timed from the agent's last turn", async () => {
  const caller = { script: [{ silence: "12s", sound: "mumble" }, "Goodbye."] };
  const call = await phone({ caller, requirements: { checks: { repromptsWithin: "8s" } } }, async (agent) => {
    await agent.say(GREETING);
    await agent.reply("Are you there?", 3000);
  });

  expect(call.hearing.injections).toMatchObject([{ kind: "mumble", landed: true }]);
  expect(call.outcomes.checks).toBe("passed");
});

test("a step's line lasts until the next step", async () => {
  const caller = { script: [{ say: "Where is my order?", line: "noisy" }, "Goodbye."] };
  const { record, turns } = await phone({ caller }, async (agent) => {
    await agent.say(GREETING);
    await agent.wait(3000);
    await agent.say("It has shipped.");
  });
  const noisyAt = (ms) => record.tracks.sent.subarray(ms * 8, ms * 8 + 80).some(Boolean);

  expect([turns[0].startMs, turns[2].startMs, turns[3].endMs + 500].map(noisyAt)).toEqual([false, true, false]);
});

test.each([
  [{ bargeIn: "1s" }, (call) => expect(call.turns[0].talkedOver).toBe("on-purpose")],
  [{ silence: "6s" }, (call) => expect(call.turns[1].startMs - call.turns[0].endMs).toBeGreaterThan(6000)],
])("the line %j changes the start of any scenario", async (habits, check) => {
  const caller = { opening: "Where is my order?", replies: [{ otherwise: "Goodbye." }] };
  const call = await phone({ caller, lines: { habits }, line: "habits" }, async (agent) => {
    void agent.say(GREETING);
    await agent.reply("It has shipped.");
  });

  check(call);
  expect(callerTurns(call)[0].text).toBe("Where is my order?");
});

describe("a preset over a scenario that knows nothing of it", () => {
  const talk = async (agent) => {
    await agent.say(GREETING, 500);
    await agent.reply("It has shipped.");
  };

  test.each([
    ["backchannels", "backchannel"],
    ["coughs", "cough"],
    ["asides", "aside"],
  ])("%s lands in the greeting", async (line, kind) => {
    const call = await phone({ caller: { script }, line }, talk);

    expect(call.hearing.injections[0]).toMatchObject({ kind, meantAtMs: 1700, landed: true, turn: 0 });
  });

  test("barge-in makes the opening an interruption", async () => {
    const call = await phone({ caller: { script }, line: "barge-in" }, talk);

    expect(call.turns[1]).toMatchObject({ text: script[0], startMs: 2000, interrupt: { landed: true } });
  });

  test("silent-start keeps the opening back", async () => {
    const call = await phone({ caller: { script }, line: "silent-start" }, talk);

    expect(call.turns[1].startMs - call.turns[0].endMs).toBeGreaterThan(8000);
    expect(callerTurns(call).map(({ text }) => text)).toEqual(script);
  });

  test("hesitant pauses inside a number", async () => {
    const caller = { facts: { code: { value: "739204", as: "digits" } }, script: ["It is {code}."] };
    const lengthOn = async (line) => {
      const [turn] = callerTurns(await phone({ caller, line }, (agent) => agent.say(GREETING)));
      return turn.endMs - turn.startMs;
    };

    expect((await lengthOn("hesitant")) - (await lengthOn("clean"))).toBeGreaterThan(600);
  });
});

describe.each(["stream", "packets"])("on a wire of %s", (carrier) => {
  const over = (conditions, answer) =>
    phone({ caller: { script }, lines: { conditions }, line: "conditions", carrier }, async (agent) => {
      await agent.say(GREETING, 500);
      if (answer) await agent.reply(answer);
    });

  test("the line's delay stays in the reply time", async () => {
    const [clean, delayed] = [await over({}, "It shipped."), await over({ delay: "250ms" }, "It shipped.")];

    expect(delayed.turns[2].replyMs - clean.turns[2].replyMs).toBeCloseTo(250, -1);
  });

  test("the shortest echo sends back all that the caller heard, and the rig's own tracks stay clean", async () => {
    const { record, turns } = await over({ echo: { delay: "150ms", level: "-20dB" } });
    const { caller, sent, heard } = record.tracks;
    const greeting = heard.subarray(0, 8 * turns[0].endMs);

    expect(greeting.every((sample, at) => Math.abs(sent[at + 1200] - sample / 10) <= 0.51)).toBe(true);
    expect(caller.subarray(0, greeting.length).some(Boolean)).toBe(false);
    expect(turns[0].text).toBe(GREETING);
  });
});
