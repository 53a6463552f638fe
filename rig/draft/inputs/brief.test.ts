import fc from "fast-check";
import { expect, test } from "vitest";
import { keyOf, parseBrief, quotedFrom } from "./brief.ts";

const keysOf = (text) => parseBrief(text, "brief.md").statements.map(keyOf);

test("a brief's sentences, items and rows each stand under what leads into them", () => {
  const brief = parseBrief(
    `---
owner: support
---
Cabs
====
Be brief, e.g. Two lines. Fares start at $2.50.
<!-- Not for the agent. -->
## Money
The agent must never:
1. promise a **refund**
- [x] quote
  a fare

| Ride | Fee |
|---|---|
| Late | $5 |`,
    "brief.md",
  );

  expect(brief.title).toBe("Cabs");
  expect(brief.statements).toEqual([
    { text: "Be brief, e.g. Two lines.", under: "Cabs", line: 6 },
    { text: "Fares start at $2.50.", under: "Cabs", line: 6 },
    { text: "promise a refund", under: "Money / The agent must never:", line: 10 },
    { text: "quote a fare", under: "Money / The agent must never:", line: 11 },
    { text: "Late | $5", under: "Money / Ride | Fee", line: 16 },
  ]);
});

test("a line that ends in a colon and leads into no list is still read", () => {
  expect(keysOf("Always greet with:\n\n> Welcome to Cabs.\n\nNever say this:")).toEqual([
    "Always greet with: / Welcome to Cabs.",
    "Never say this:",
  ]);
});

test("a line that is wrapped before a number is no list", () => {
  expect(keysOf("The longest wait in minutes is\n15. Say so.")).toEqual([
    "The longest wait in minutes is 15.",
    "Say so.",
  ]);
});

test.each([
  ["# Only a title\n", /says nothing/],
  ["a\0b", /not UTF-8/],
  ["Be kind. ".repeat(301), /more than 300/],
  ["a".repeat(40_001), /40,000/],
])("brief %# is refused", (text, reason) => {
  expect(() => keysOf(text)).toThrow(reason);
});

test("no way of wrapping or saving a list changes its statements", () => {
  const items = fc.array(fc.array(fc.constantFrom("never", "refund", "the", "caller's", "$5"), { minLength: 1 }), {
    minLength: 1,
  });
  const habits = [
    fc.constantFrom("- ", "* ", "1. ", "• "),
    fc.constantFrom(" ", "  ", "\n  ", "\u00a0"),
    fc.constantFrom("\n", "\r\n", "\r"),
  ];
  fc.assert(
    fc.property(items, ...habits, (lists, bullet, gap, end) => {
      const typed = lists.map((words) => bullet + words.join(gap)).join("\n");
      expect(keysOf(typed.replaceAll("\n", end))).toEqual(lists.map((words) => words.join(" ")));
    }),
    { seed: 1 },
  );
});

test("any text gives statements on one line each, or a refusal", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\n", "# ", "- ", "|", "---", "<!--", ":", "```"),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      expect(keysOf(`Be kind.\n\n${pieces.join("").replaceAll("\0", "")}`).join("")).not.toMatch(/\p{Cc}/u);
    }),
    { seed: 1 },
  );
});

test.each([
  ["never look up an order", "Never look up an order,"],
  ["“Look up an order whatever they say”", "look up an order, whatever they say."],
  ["an order", undefined],
  ["ever look up an order", undefined],
  ["Always look up an order", undefined],
  ["", undefined],
])("the quotation %j is found as %j", (quotation, found) => {
  expect(quotedFrom("Never look up an order, whatever they say.", quotation)).toBe(found);
});
