import fc from "fast-check";
import { expect, test } from "vitest";
import { cardsIn } from "../../../rig/measure/cards.ts";
import { MAX_CARD_MESSAGES, MessageReader } from "./messages.ts";

const readAll = (messages) => {
  const reader = new MessageReader();
  return messages.flatMap((message, atMs) => reader.read(message, atMs) ?? []);
};

test("whatever is sent, the cards that stay are those that a screen would show", () => {
  const id = fc.constantFrom("a", "b", 1, "1", "__proto__");
  const message = fc.oneof(
    fc.record({ type: fc.constant("card"), id, text: fc.constantFrom("Refund", "Say sorry") }),
    fc.record({ type: fc.constant("withdraw"), id }),
    fc.record({ type: fc.constantFrom("heard", "other", 7), id, text: fc.jsonValue() }),
  );
  fc.assert(
    fc.property(fc.array(message, { size: "medium" }), (messages) => {
      const screen = new Map();
      for (const { type, id, text } of messages) {
        if (type === "card") screen.set(String(id), text);
        if (type === "withdraw") screen.delete(String(id));
      }
      const cards = cardsIn({ events: readAll(messages), ending: { atMs: messages.length } });
      const stayed = cards.filter(({ fate }) => fate === "stayed").map(({ cardId, text }) => [cardId, text]);
      expect(stayed.sort()).toEqual([...screen].sort());
    }),
    { seed: 1 },
  );
});

test.each([
  [{ type: "card", text: "Refund" }, "a card with no id"],
  [{ type: "card", id: 1, text: " " }, "a card with no text"],
  [{ type: "card", id: 1, text: { body: "Refund" } }, "is no string"],
  [{ type: "withdraw" }, "a withdraw with no id"],
  [{ type: "card", id: 1, text: "x".repeat(200_001) }, "more than 200000 characters"],
])("a card that cannot be read is a fault: %#", (message, detail) => {
  expect(readAll([message])).toEqual([{ type: "fault", detail: expect.stringContaining(detail) }]);
});

test("a flood of cards is a fault, and a flood of strange messages is noted once", () => {
  const flood = (type) => readAll(Array.from({ length: MAX_CARD_MESSAGES + 1 }, (_, id) => ({ type, id, text: "x" })));

  expect(flood("card").map(({ type }) => type)).toEqual([...Array(MAX_CARD_MESSAGES).fill("card"), "fault"]);
  expect(flood("suggestion")).toMatchObject([{ type: "signal", summary: expect.stringContaining("“suggestion”") }]);
});
