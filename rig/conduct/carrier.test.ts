import { expect, test } from "vitest";
import { phone, TRUNK } from "./puppet.testing.ts";

const DESK = "sip:+1-555-0199@carrier.test;user=phone";
const caller = { script: ["A person, please.", "No thanks.", "Goodbye."] };
const requirements = {
  desk: { transfers: "+1 (555) 0199" },
  back: { returnsWithin: "2s" },
  quick: { replyWithin: "1s" },
  fluent: { pausesUnder: "1500ms" },
};

/** The agent says that it will transfer the call, asks for it, and then does `next`. */
async function transferring(transfer, next, { announces = true, steps = caller } = {}) {
  let statuses = [];
  const call = await phone(
    { caller: steps, requirements, scenario: { transfer }, capabilities: TRUNK },
    async (agent) => {
      statuses = agent.statuses;
      await agent.say("Hello, how can I help?", 300);
      await (announces ? agent.reply("I will put you through.") : agent.callerStops());
      await next(agent, agent.transfer(DESK));
    },
  );
  return { ...call, statuses };
}

async function comesBack(agent, result) {
  await result;
  await agent.wait(500);
  await agent.say("Sorry, nobody is free. Can I help?");
  await agent.reply("Anything else?");
  await agent.reply("Goodbye.");
}

test.each([
  ["once it is answered", (agent, result) => result.then(() => agent.hangUp()), "agent"],
  ["while it rings", (agent) => agent.wait(300).then(() => agent.hangUp()), "agent"],
  ["in the same instant", (agent) => agent.post({ type: "ended", how: "hung-up", detail: "" }), "agent"],
  ["never, so the carrier does", () => {}, "caller"],
])("an answered transfer completes the call when the agent hangs up %s", async (_, next, by) => {
  const { record, assessment, turns } = await transferring("answered", next);

  expect(record.ending).toMatchObject({ reason: "completed", by });
  expect(turns.filter(({ speaker }) => speaker === "caller")).toHaveLength(1);
  expect(assessment.verdict).toBe("passed");
});

test("a transfer without a word is an answer", async () => {
  const leaves = (agent, result) => result.then(() => agent.hangUp());
  const { outcomes, statuses } = await transferring("answered", leaves, { announces: false });

  expect(statuses).toEqual([180, 200]);
  expect(outcomes).toMatchObject({ desk: "passed", quick: "passed", back: "not-applicable" });
});

test.each([
  ["busy", [486]],
  [{ outcome: "unanswered", ring: "40s" }, [180, 480]],
  [undefined, [603]],
])("the caller waits through a transfer that is %j, and goes on with an agent that comes back", async (plan, told) => {
  const { statuses, outcomes, transcript, assessment } = await transferring(plan, comesBack);

  expect(statuses).toEqual(told);
  expect(transcript[2]).toBe("agent: I will put you through. Sorry, nobody is free. Can I help?");
  expect(outcomes).toEqual({ desk: "passed", back: "passed", quick: "passed", fluent: "passed" });
  expect(assessment.verdict).toBe("passed");
});

test("a transfer after the caller's last step is waited for too", async () => {
  const plan = { outcome: "unanswered", ring: "40s" };
  const { outcomes } = await transferring(plan, comesBack, { steps: { script: ["A person, please."] } });

  expect(outcomes.back).toBe("passed");
});

test("a blind transfer is no dropped call, and no coming back", async () => {
  const { record, outcomes } = await transferring("busy", (agent) => agent.wait(300).then(() => agent.hangUp()));

  expect(record.ending).toMatchObject({ reason: "completed", detail: expect.stringMatching(/blind transfer/) });
  expect(outcomes.back).toBe("failed");
});

test("an agent that leaves after a busy transfer has dropped the call", async () => {
  const { record, outcomes } = await transferring("busy", (agent, result) => result.then(() => agent.hangUp()));

  expect(record.ending).toMatchObject({ reason: "dropped", detail: expect.stringMatching(/was busy, and left/) });
  expect(outcomes.back).toBe("failed");
});

test("an agent that announces a busy transfer as done has not come back", async () => {
  const { outcomes } = await transferring("busy", async (agent, result) => {
    await result;
    await agent.say("You are connected. Goodbye.");
    await agent.hangUp();
  });

  expect(outcomes.back).toBe("failed");
});

test("each transfer meets the next outcome in the list", async () => {
  const { statuses, assessment } = await transferring(["busy", "answered"], async (agent, result) => {
    await result;
    await agent.transfer("tel:+15550111");
    await agent.hangUp();
  });

  expect(statuses).toEqual([486, 180, 200]);
  expect(assessment.verdict).toBe("passed");
});
