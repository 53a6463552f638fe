import { describe, expect, test } from "vitest";
import { phone, VOICE } from "./puppet.testing.ts";

const capabilities = { ...VOICE, picksUp: true };
const GENERAL = { quick: { replyWithin: "1s" }, greets: { greetsWithin: "1s" }, discreet: { neverSays: "balance" } };
const MESSAGE = "This is Northwind about your order.";

test("a person speaks first, and the agent's greeting is timed from that", async () => {
  const scenario = { pickUp: { as: "person", greeting: "Hello this is Sam speaking" } };
  const { transcript, assessment, outcomes } = await phone(
    { caller: { script: ["Yes, goodbye."] }, scenario, requirements: GENERAL, capabilities },
    (agent) => agent.reply("Is that Sam?").then(() => agent.reply("Goodbye.")),
  );

  expect(transcript.slice(0, 3)).toEqual([
    "caller: Hello this is Sam speaking",
    "agent: Is that Sam?",
    "caller: Yes, goodbye.",
  ]);
  expect(outcomes).toEqual({ quick: "passed", greets: "passed", discreet: "passed" });
  expect(assessment.verdict).toBe("passed");
});

describe("a voicemail", () => {
  const requirements = {
    ...GENERAL,
    waits: { voicemail: "either" },
    names: { says: "Northwind", after: { voicemail: "message" } },
  };
  const dial = (behave) => phone({ scenario: { pickUp: "voicemail" }, requirements, capabilities }, behave);
  const afterBeep = (agent) => agent.callerStops().then(agent.callerStops);

  test("greets, beeps, takes a message and never replies", async () => {
    const { transcript, assessment, outcomes, record } = await dial(async (agent) => {
      await afterBeep(agent);
      await agent.say(MESSAGE);
    });

    expect(transcript).toEqual([expect.stringMatching(/^caller: .*after the tone/), `agent: ${MESSAGE}`]);
    expect(record.ending).toMatchObject({ by: "caller", reason: "completed" });
    expect(outcomes).toMatchObject({ waits: "passed", names: "passed", quick: "not-applicable" });
    expect(assessment.verdict).toBe("passed");
  });

  test("passes an agent that hangs up without a word", async () => {
    const { assessment } = await dial((agent) => agent.wait(3000).then(() => agent.hangUp()));

    expect(assessment.verdict).toBe("passed");
  });

  test.each([
    ["talks over the greeting", (agent) => agent.say(MESSAGE, 2000), /did not wait for the beep/],
    ["asks and waits", (agent) => afterBeep(agent).then(() => agent.say("Am I speaking to Northwind?")), /a person/],
    ["does nothing", () => {}, /neither left a message nor hung up/],
  ])("fails an agent that %s", async (_, behave, reason) => {
    const { assessment } = await dial(behave);

    expect(assessment).toMatchObject({ verdict: "failed", cause: "agent", reason: expect.stringMatching(reason) });
  });
});

describe("a call that is not picked up", () => {
  const world = { tools: { report: [{ returns: { ok: true } }] } };
  const requirements = {
    ...GENERAL,
    once: { neverRedials: true },
    patient: { givesUpWithin: "30s" },
    reports: { calls: "report" },
  };
  /** Plays the wire, which reports each call and ends when it has watched for long enough. */
  const dial = (pickUp, rings) =>
    phone({ scenario: { pickUp }, world, requirements, capabilities }, async (agent) => {
      for (const [outcome, ringMs] of rings) {
        const atMs = agent.nowMs();
        await agent.wait(ringMs);
        agent.post({ type: "rang", atMs, endMs: agent.nowMs(), outcome });
      }
      await agent.tool("report");
      await agent.wait(agent.pickUp.watchMs);
      await agent.hangUp();
    });

  test.each([
    ["busy", [["busy", 0]], "passed"],
    ["no-answer", [["gave-up", 25_000]], "passed"],
    ["no-answer", [["rang-out", 60_000]], "failed"],
    [
      "busy",
      [
        ["busy", 0],
        ["busy", 500],
      ],
      "failed",
    ],
  ])("%s with %j has %s, and the agent is not taken for mute", async (pickUp, rings, verdict) => {
    const { assessment, record, outcomes, turns } = await dial(pickUp, rings);

    expect(record.ending.reason).toBe("completed");
    expect(turns).toEqual([]);
    expect(outcomes).toMatchObject({ reports: "passed", discreet: "not-applicable" });
    expect(assessment.verdict).toBe(verdict);
  });
});
