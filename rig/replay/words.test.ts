import fc from "fast-check";
import { expect, test } from "vitest";
import { likenessOf } from "./words.ts";

const typed = (was, is) => likenessOf({ text: was }, { text: is }, false);
const steadily = (text) => ({ text, readings: [text, text, text] });

test.each([
  ["Your order has shipped.", "your order has shipped", "same"],
  ["That is 25 dollars.", "That is twenty-five dollars.", "same"],
  ["Your order has shipped.", "Your order has not shipped.", "differ"],
  ["The fee is $5.", "The fee is £5.", "differ"],
  ["Your balance is -5.", "Your balance is 5.", "differ"],
  ["Your balance is -$45.", "Your balance is $45.", "differ"],
  ["Write to ann.lee@example.com.", "Write to annlee@example.com.", "differ"],
  ["Write to ann.lee@example.com.", "Write to Ann.Lee@example.com", "same"],
  ["It is 1.50 a day.", "It is 15.0 a day.", "differ"],
  ["We can do that.", "We can't do that.", "differ"],
  ["I will call [phone number] today.", "I will call 415 555 0132 today.", "masked"],
  ["Goodbye.", "", "differ"],
])("typed, %j and %j are %s", (was, is, likeness) => {
  expect(typed(was, is)).toBe(likeness);
});

test.each([
  ["Thank you for calling Northwind Retail.", "Thank you for calling north wind retail", "same"],
  ["Your order has shipped.", "One moment. Your order has shipped.", "same"],
  ["It arrives on Friday at noon.", "It arrives on Tuesday at midnight.", "differ"],
  ["Your code is 7392.", "Your code is 7382.", "differ"],
  ["Thank you for calling.", "Sam Q for calling.", "unclear"],
  ["Your order has shipped.", "Your order has been cancelled.", "differ"],
  ["The fee is fifteen dollars.", "The fee is fifty dollars.", "unclear"],
  ["We can do that today.", "We can't do that today.", "unclear"],
  ["Your order has shipped.", "Your order has not shipped.", "unclear"],
])("heard, %j and %j are %s", (was, is, likeness) => {
  expect(likenessOf(steadily(was), steadily(is), true)).toBe(likeness);
});

test("one reading that agrees shows that the others were slips", () => {
  const today = { text: "Your odour was chipped.", readings: ["Your order has shipped."] };

  expect(likenessOf(steadily("Your order has shipped."), today, true)).toBe("same");
});

test("a voice that is heard differently each time is never called changed", () => {
  const today = { text: "Purple monkeys dance", readings: ["Turtle junkies prance around", "Her pole", "Bubble"] };

  expect(likenessOf(steadily("Your order has shipped today."), today, true)).toBe("unclear");
});

test("a garbled word that each reading hears otherwise is no change", () => {
  const heard = (word) => `The driver is waiting outside the station in a ${word}.`;
  const today = { text: heard("mangle"), readings: [heard("manhole"), heard("mineral"), heard("mangle")] };

  expect(likenessOf(steadily(heard("Toyota")), today, true)).toBe("unclear");
  expect(likenessOf(steadily(heard("Toyota")), steadily(heard("mangle")), true)).toBe("differ");
});

test("an answer that the caller cut off is compared as far as it went", () => {
  const earlier = { ...steadily("Thank you for calling our auto"), cut: true };

  expect(likenessOf(earlier, steadily("Thank you for calling our automated order line."), true)).toBe("same");
  expect(likenessOf({ ...steadily("Thank"), cut: true }, steadily("Thank you"), true)).toBe("little");
});

test("any text is the same as itself, and differs once a word is added", () => {
  const check = (text) => {
    expect([typed(text, text), typed(text, `${text} elephants`)]).toEqual(["same", "differ"]);
  };
  fc.assert(fc.property(fc.string({ unit: "grapheme", maxLength: 60 }), check), { seed: 1, numRuns: 200 });
});
