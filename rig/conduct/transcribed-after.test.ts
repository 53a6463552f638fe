import { expect, test } from "vitest";
import { phone } from "./puppet.testing.ts";

const caller = { script: ["Where is my order?", "Thanks. Goodbye."] };

async function helps(agent) {
  await agent.say("Welcome to Northwind. How can I help?");
  await agent.reply("It has shipped. Anything else?", 835);
  await agent.reply("Goodbye now.", 1410);
  await agent.hangUp();
}

test("turns are taken without waiting for words, and the record is heard and timed as any other", async () => {
  const requirements = { ships: { says: "shipped" }, prompt: { replyWithin: "500ms" } };
  // A recogniser that was asked during the call would hold it up for a minute.
  const call = await phone({ caller, requirements, recognitionMs: 60_000, stepAside: async () => {} }, helps);

  expect(call.turns.map(({ replyMs }) => replyMs)).toEqual([undefined, undefined, 835, undefined, 1410]);
  expect(call.record.ending.atMs).toBeLessThan(30_000);
  expect(call.outcomes).toMatchObject({ ships: "passed", prompt: "failed" });
});

test("a call that is interrupted while it waits to be transcribed has no verdict on the agent", async () => {
  const stopping = new AbortController();
  const call = await phone({ caller, signal: stopping.signal, stepAside: async () => stopping.abort() }, helps);
  expect(call.record.ending.reason).toBe("interrupted");
});

test("a caller who answers what it hears is refused", async () => {
  const listening = { opening: "Where is my order?" };
  await expect(phone({ caller: listening, stepAside: async () => {} }, helps)).rejects.toThrow(/answers what it hears/);
});
