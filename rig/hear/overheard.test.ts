import { expect, test } from "vitest";
import { readConversation } from "./overheard.ts";

const said = ["I am sorry. Let me look at your order.", "It is badly broken.", "I have sent your money back."];
const events = [
  ...said.map((text, at) => ({ type: "caller-turn", atMs: at, endMs: at + 1, text })),
  { type: "agent-heard", atMs: 9, text: "I am sorry. Let me look at your order. I have sent your money bag." },
];

test.each([
  ["audio", [said[0], undefined, "I have sent your money bag."]],
  ["text", [undefined, undefined, undefined]],
])("on %s, a copilot's transcript of two lines gives them %j", (rung, heard) => {
  const { turns } = readConversation({ events, job: { channel: { rung } } });

  expect(turns.map(({ heardAs }) => heardAs)).toEqual(heard);
});
