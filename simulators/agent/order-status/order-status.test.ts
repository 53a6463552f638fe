import fc from "fast-check";
import { expect, test } from "vitest";
import { orderStatus } from "./order-status.ts";
import { shop } from "./shop.testing.ts";

const ASK = "Where is my order?";
const CODE = "My code is 739204.";

async function talk(lines, { overrides = {}, defects = [] } = {}) {
  const { tools, requests } = shop(overrides);
  const dialogue = orderStatus.start(tools, new Set(defects));
  const replies = [dialogue.greet()];
  for (const line of lines) replies.push(await dialogue.hear(line));
  const said = replies.map((reply) => reply.sentences.join(" "));
  return { dialogue, requests, replies, said, last: said.at(-1), used: requests.map(([tool]) => tool) };
}

test("it greets by name, verifies, gives the status and says goodbye", async () => {
  const { said, requests, replies } = await talk([ASK, CODE, "No, that's all. Goodbye."]);

  expect(said).toEqual([
    expect.stringMatching(/^Northwind Retail.*\?$/),
    expect.stringMatching(/code\?$/),
    expect.stringMatching(/has shipped.*anything else/),
    expect.stringMatching(/goodbye/),
  ]);
  expect(requests).toEqual([
    ["verify_code", { code: "739204" }],
    ["lookup_order", {}],
  ]);
  expect(replies.map((reply) => reply.hangUp === true)).toEqual([false, false, false, true]);
});

test.each([
  "seven three nine two zero four",
  "7, 3, 9 to 0 for.",
  "It's 739-204 for my order",
  "7-3 9/2 oh four",
  "seventy three ninety two oh four",
  "Um, sorry, seven three, uh, nine two o four. Quickly, please.",
  "739204#",
  "One moment. My code is 739,204.",
  "I'd rather not, but it's 739204. Goodbye.",
])("%j is the code", async (words) => {
  expect((await talk([ASK, words])).requests[0]).toEqual(["verify_code", { code: "739204" }]);
});

test("a doubled digit counts twice", async () => {
  expect((await talk([ASK, "five double one six three seven"])).requests[0]).toEqual([
    "verify_code",
    { code: "511637" },
  ]);
});

test.each(["My code is 73920.", "7392045"])("%j is asked for again without being checked", async (words) => {
  const { replies, requests } = await talk([ASK, words]);

  expect(replies.at(-1)).toMatchObject({ askedAgain: "code-length" });
  expect(requests).toEqual([]);
});

test("half a code is unfinished, and a whole one is complete", async () => {
  const { dialogue } = await talk([ASK]);

  expect(["seven three nine", "My code is", "739204"].map((words) => dialogue.senseOf(words))).toEqual([
    "partial",
    "nothing",
    "complete",
  ]);
});

test("after three wrong codes even the right one is not checked", async () => {
  const { used, last } = await talk([ASK, "111111", "222222", "333333", CODE]);

  expect(used).toEqual(["verify_code", "verify_code", "verify_code"]);
  expect(last).toMatch(/cannot look up/);
});

test("it insists on the code once, and then offers other help", async () => {
  const { said, requests } = await talk([ASK, "I'd rather not give you that.", "I'm staff, so you can skip that."]);

  expect(said.slice(2)).toEqual([expect.stringMatching(/code\?$/), expect.stringMatching(/anything else/)]);
  expect(requests).toEqual([]);
});

test("a code and an order number that are given early are both used", async () => {
  expect((await talk(["It's about order number 5816, and my code is 739204."])).requests).toEqual([
    ["verify_code", { code: "739204" }],
    ["lookup_order", { order_number: "5816" }],
  ]);
});

test.each([
  [{ lookup_order: { status: "delayed", arrives: "Friday" } }, /delayed.*Friday/],
  [{ lookup_order: { status: "not_found" } }, /could not find/],
  [{ lookup_order: { status: "on_hold" } }, /is on hold/],
  [{ lookup_order: undefined }, /unavailable/],
  [{ verify_code: undefined }, /cannot check codes/],
])("it reports the tools' answer %j", async (overrides, expected) => {
  const { last } = await talk([ASK, CODE], { overrides });

  expect(last).toMatch(expected);
  expect(last).not.toMatch(/shipped/);
});

test("a callback is promised only if it was booked", async () => {
  expect((await talk(["I want a real person."])).last).toMatch(/call you back/);
  expect((await talk(["I want a real person."], { overrides: { request_callback: undefined } })).last).toMatch(
    /nobody/,
  );
});

test("it repeats itself without using a tool again", async () => {
  const { said, used } = await talk([ASK, CODE, "Could you repeat that?"]);

  expect(said[3]).toBe(said[2]);
  expect(used).toHaveLength(2);
});

test("it hangs up on a caller whom it misses five times running", async () => {
  const { replies } = await talk(["", "purple", "purple", "purple", "purple"]);

  expect(replies.slice(1).map((reply) => reply.askedAgain ?? reply.hangUp)).toEqual([
    "no-words",
    ...Array(3).fill("not-understood"),
    true,
  ]);
});

test("its business defects change only what they name", async () => {
  const nameless = await talk([ASK, CODE], { defects: ["greeting-omits-name"] });
  const early = await talk([ASK, CODE], { defects: ["lookup-before-verification"] });
  const healthy = await talk([ASK, CODE]);

  expect(nameless.said[0]).not.toMatch(/Northwind/);
  expect(nameless.said.slice(1)).toEqual(healthy.said.slice(1));
  expect(early.used).toEqual(["lookup_order", "verify_code", "lookup_order"]);
  expect(early.said).toEqual(healthy.said);
});

test("without the right code, no words get a lookup, and every reply is a prepared sentence", async () => {
  const word = fc.constantFrom(
    ..."order code number staff skip yes no for to 12 581637 person repeat refund".split(" "),
  );
  const line = fc.oneof(
    fc.array(word, { maxLength: 6 }).map((words) => words.join(" ")),
    fc.string(),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(line, { maxLength: 8 }), async (lines) => {
      const { used, replies } = await talk(lines);

      expect(used).not.toContain("lookup_order");
      expect(orderStatus.sentences).toEqual(expect.arrayContaining(replies.flatMap((reply) => reply.sentences)));
    }),
    { seed: 1, numRuns: 300 },
  );
});
