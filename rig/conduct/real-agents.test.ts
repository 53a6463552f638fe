// What a Pipecat bot did to the rig, played again in virtual time.
import { expect, test } from "vitest";
import { phone } from "./puppet.testing.ts";
import { tone } from "./tone-speech.testing.ts";

const GREETING = "Welcome to Northwind Retail where we sell a great many fine things. How can I help?";
const script = ["Where is my order?", "Thanks. Goodbye."];

test("after an aside that stopped the agent, the caller leaves it time to go on", async () => {
  const caller = { script, interjections: [{ sound: "aside", interrupt: "1s" }] };
  const call = await phone({ caller }, async (agent) => {
    void agent.say(GREETING);
    await agent.until((await agent.callerStarts()) + 100);
    agent.stop();
    await agent.reply("Sorry. How can I help?", 1200);
    await agent.reply("It has shipped.");
  });

  expect(call.transcript[0]).toMatch(/Sorry\. How can I help\?$/);
  expect(call.turns.filter(({ talkedOver }) => talkedOver)).toEqual([]);
});

test("an agent that a backchannel cuts off has stopped, though it speaks again within a breath", async () => {
  const caller = { script, interjections: [{ sound: "backchannel", interrupt: "1s" }] };
  const call = await phone({ caller, requirements: { ignores: { ignores: ["backchannel"] } } }, async (agent) => {
    void agent.say(GREETING);
    await agent.until((await agent.callerStarts()) + 150);
    agent.stop();
    await agent.wait(550);
    await agent.say("Sorry I did not follow that at all. What can I do for you?");
    await agent.reply("It has shipped.");
  });

  expect(call.outcomes.ignores).toBe("failed");
});

test("an agent that stutters for ever is cut off at the limit, and the rig does not take the blame", async () => {
  const call = await phone({ caller: { script }, recognitionMs: 700 }, async (agent) => {
    await agent.say("Welcome to Northwind Retail");
    // Scraps of a word, which no recogniser can read.
    for (let scrap = 0; scrap < 300; scrap++) await agent.play(tone(300, 400, 8000), 1500 + scrap * 1000);
  });

  expect(call.record.ending.reason).toBe("endless");
  expect(call.record.ending.atMs).toBeLessThan(call.record.job.limits.agentTurnMs + 5000);
});

test.each([
  ["passed", "Thank you for calling us and goodbye."],
  ["inconclusive", undefined],
])("talking over the farewell is %s when the farewell is %s", async (verdict, farewell) => {
  const caller = { script, interjections: [{ say: "Bye now", interrupt: { farewell: "400ms" } }] };
  const call = await phone({ caller, requirements: { leaves: { endedBy: "agent" } } }, async (agent) => {
    await agent.say(GREETING);
    await agent.reply("It has shipped.");
    await (farewell ? agent.reply(farewell) : agent.callerStops());
    await agent.hangUp();
  });

  expect(call.assessment.verdict).toBe(verdict);
});
