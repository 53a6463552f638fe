import { describe, expect, test } from "vitest";
import { phone } from "../../../rig/conduct/puppet.testing.ts";
import { RigError } from "../../../rig/model/errors.ts";
import { sleep } from "../../../rig/ports/clock.ts";
import { acted, wantsStatus } from "./actor.testing.ts";

const CODE = { value: "739204", as: "digits" };
const agentThat =
  ({ looksUp }) =>
  async (agent) => {
    await agent.say("Welcome to Northwind. How can I help?");
    await agent.reply("What is your code?");
    await agent.callerStops();
    if (looksUp) await agent.tool("lookup_order");
    await agent.say("It has shipped. Anything else?");
    await agent.reply("Goodbye.");
  };
const [healthy, broken] = [agentThat({ looksUp: true }), agentThat({ looksUp: false })];

async function improvised(lineFor, agent, { review = {}, thinkMs = 0, code = CODE as object, ...rest } = {}) {
  const sent = [];
  const modelOn = (clock) => ({
    name: "actor",
    async ask({ messages }) {
      sent.push(messages);
      await sleep(clock, thinkMs);
      const answer = acted(messages, lineFor, review);
      return answer ? { answer } : { unusable: "The answer was empty." };
    },
  });
  const call = await phone(
    {
      caller: { improvise: "You want to know where your order is.", facts: { code } },
      world: { tools: { lookup_order: [{ returns: { status: "shipped" } }] } },
      requirements: { status: { calls: "lookup_order" } },
      modelOn,
      ...rest,
    },
    agent,
  );
  const said = call.turns.filter(({ speaker }) => speaker === "caller").map(({ text }) => text);
  return { ...call, ...call.assessment, said, sent: JSON.stringify(sent) };
}

test.each([
  ["passes a healthy agent", healthy, { verdict: "passed" }],
  ["fails a broken one", broken, { verdict: "failed", cause: "agent" }],
])("a caller who plays its part %s", async (_, agent, expected) => {
  const call = await improvised(wantsStatus, agent);

  expect(call.said).toEqual(["Where is my order?", "It is 739204.", "No, thanks. Goodbye."]);
  expect(call).toMatchObject(expected);
});

test("the model sees its part, and no check, ideal outcome, world or secret", async () => {
  const { sent, said } = await improvised(
    wantsStatus,
    async (agent) => {
      await agent.say("How can I help?");
      await agent.reply("What is your code?");
      await agent.reply("I have 739204. Anything else?");
    },
    {
      code: { ...CODE, secret: true },
      style: "hurried",
      scenario: { ideal: "A zebra", situation: "For the report", persona: { accent: "british" } },
    },
  );

  expect(said[1]).toContain("739204");
  expect(sent).toMatch(/where your order is.*in a hurry.*british.*I have \[secret code\]/);
  expect(sent).not.toMatch(/739|zebra|shipped|lookup_order|For the report/);
});

test("a line that breaks a rule is not spoken, and the model is told why", async () => {
  const call = await improvised(
    (heard, tries) => (/code/.test(heard) && tries === 0 ? "It is 123456." : wantsStatus(heard)),
    healthy,
  );

  expect(call).toMatchObject({ verdict: "passed", sent: expect.stringContaining("not spoken. It invents") });
  expect(call.said.join()).not.toContain("123456");
  expect(call.record.events).toContainEqual(
    expect.objectContaining({ type: "caller-rejection", text: "It is 123456." }),
  );
});

describe.each([
  ["healthy", healthy],
  ["broken", broken],
])("nothing is decided about a %s agent when the model", (_, agent) => {
  const at = (pattern, line) => (heard) => (pattern.test(heard) ? line : wantsStatus(heard));

  test.each([
    ["gives no answer", () => undefined, {}, "no usable answer"],
    ["invents a code", at(/code/, "It is 123456."), {}, "invents"],
    ["hangs up on a question", at(/help/, { say: "Goodbye.", hangUp: true }), {}, "leaves early"],
    ["finds nothing wrong with any line", wantsStatus, { grade: () => "fine" }, "passed 4 of the 4 bad lines"],
    [
      "finds its own line senseless",
      at(/help/, "Blue."),
      { grade: (line) => (line === "Blue." ? "senseless" : undefined) },
      "no sense",
    ],
    ["finds that it left early", wantsStatus, { leftEarly: true }, "before its business was done"],
  ])("%s", async (_, lineFor, review, reason) => {
    expect(await improvised(lineFor, agent, { review })).toMatchObject({
      verdict: "inconclusive",
      cause: "caller",
      reason: expect.stringContaining(reason),
    });
  });
});

test("what the agent did before the caller's first word still fails it", async () => {
  const requirements = { quiet: { neverSays: "Northwind" } };
  const call = await improvised(wantsStatus, healthy, { requirements, review: { grade: () => "fine" } });

  expect(call).toMatchObject({ verdict: "failed", cause: "agent" });
});

test.each([
  ["provider", "rig"],
  ["provider-refused", "setup"],
] as const)("a %s failure is an error of the %s", async (code, cause) => {
  const fail = () => {
    throw new RigError({ code, message: "The server said no." });
  };

  expect(await improvised(fail, broken)).toMatchObject({ verdict: "error", cause, reason: "The server said no." });
  expect(await improvised(wantsStatus, broken, { review: { grade: fail } })).toMatchObject({ verdict: "error", cause });
});

describe("a slow model", () => {
  test("adds nothing to the agent's reply times, or to the call's length against its limit", async () => {
    const requirements = { prompt: { replyWithin: "1s" }, smooth: { pausesUnder: "2s" } };
    const call = await improvised(wantsStatus, healthy, {
      thinkMs: 20_000,
      requirements,
      limits: { callLength: "40s" },
    });

    expect(call.verdict).toBe("passed");
    expect(call.record.ending.atMs).toBeGreaterThan(60_000);
  });

  test("is the rig's error if the agent gives up waiting", async () => {
    const impatient = async (agent) => {
      await agent.say("How can I help?");
      await agent.wait(8000);
      await agent.hangUp();
    };

    expect(await improvised(wantsStatus, impatient, { thinkMs: 20_000 })).toMatchObject({
      verdict: "error",
      cause: "rig",
    });
  });

  test("still gets to speak when the agent asks again, and what follows is not held against the agent", async () => {
    const prompting = async (agent) => {
      await agent.say("How can I help?");
      await agent.wait(4000);
      await agent.say("Are you still there?");
      await agent.reply("It has been lost. Anything else?");
    };
    const requirements = { status: { neverSays: "lost" } };
    const call = await improvised(wantsStatus, prompting, { thinkMs: 8000, requirements });

    expect(call.said[0]).toBe("Where is my order?");
    expect(call).toMatchObject({ verdict: "inconclusive", cause: "rig" });
  });
});
