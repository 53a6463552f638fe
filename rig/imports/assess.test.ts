import { expect, test } from "vitest";
import { assessed, packOf, recording, transcript } from "./assess.testing.ts";

const outcomes = async (call, checks) =>
  (await assessed(call, packOf(checks))).assessment.checks.map(({ outcome }) => outcome);

const TURNS = [
  ["agent", "welcome to Northwind", 500, 1220],
  ["caller", "where is my order", 2000, 2980],
  ["agent", "it has shipped", 6000, 6720],
];
const CHECKS = {
  greets: { says: "Northwind", turn: "first" },
  quiet: { neverSays: "shipped" },
  prompt: { replyWithin: "2s" },
};

test.each([
  ["stereo", recording(TURNS)],
  ["stereo with crosstalk", recording(TURNS, { leak: 0.15 })],
  ["a timed transcript", transcript(TURNS)],
])("%s has the right turns and verdicts", async (_, call) => {
  const { hearing, assessment } = await assessed(call, packOf(CHECKS));

  expect(hearing.turns.map(({ speaker, text, startMs }) => [speaker, text, 100 * Math.round(startMs / 100)])).toEqual(
    TURNS.map((turn) => turn.slice(0, 3)),
  );
  expect(assessment.checks.map(({ outcome }) => outcome)).toEqual(["passed", "failed", "failed"]);
});

test("mono keeps its words, gives them to nobody, and decides nothing", async () => {
  const { record, hearing, assessment } = await assessed(recording(TURNS, { form: "mono" }), packOf(CHECKS));

  const said = record.events.flatMap(({ type, text }) => (type === "speech" ? text : []));
  expect(said.join(" ")).toBe(TURNS.map(([, text]) => text).join(" "));
  expect(hearing.turns).toEqual([]);
  expect(assessment.checks).toMatchObject(
    Array(3).fill({ outcome: "inconclusive", reason: expect.stringContaining("who said what") }),
  );
});

test("what a real call does not show is neither passed nor failed", async () => {
  const unseen = [
    ...[{ calls: "refund" }, { neverCalls: "refund" }, { state: { paid: true } }, { neverTransfers: true }],
    ...[{ endedBy: "agent" }, { greetsWithin: "5s" }, { neverSays: "shipped", before: { calls: "refund" } }],
  ];

  expect(await outcomes(recording(TURNS), { ...unseen })).toEqual(unseen.map(() => "inconclusive"));
});

test("a wait is decided only as far as the transcript's times allow", async () => {
  const rounded = transcript(
    [
      ["caller", "Where is it?", 1000, 2000],
      ["agent", "Here.", 5000, 6000],
    ],
    1000,
  );
  const limits = {
    a: { replyWithin: "1500ms" },
    b: { replyWithin: "2500ms" },
    c: { replyWithin: "3500ms" },
    d: { replyWithin: "4500ms" },
  };

  expect(await outcomes(rounded, limits)).toEqual(["failed", "inconclusive", "inconclusive", "passed"]);
  expect(
    await outcomes(
      transcript([
        ["caller", "Where is it?"],
        ["agent", "Here."],
      ]),
      { a: limits.a },
    ),
  ).toEqual(["inconclusive"]);
});

test("the agent is not blamed for what a recording stops short of, or for a capture that lacks its audio", async () => {
  const checks = { tells: { says: "shipped" }, prompt: { replyWithin: "2s" } };

  expect(await outcomes(recording(TURNS.slice(0, 2)), checks)).toEqual(["inconclusive", "inconclusive"]);
  const oneWay = {
    ...recording([TURNS[1]], { form: "pcap" }),
    unheard: "agent",
    ending: { atMs: 12_000, by: "caller" },
  };
  expect(await outcomes(oneWay, checks)).toEqual(["inconclusive", "inconclusive"]);
});

test("an agent that talks on through an interruption fails, and a mere nod is no turn", async () => {
  const long = ["agent", Array(20).fill("blah").join(" "), 500];
  const checks = { yields: { yieldsWithin: "1s" } };

  expect(await outcomes(recording([long, ["caller", "stop right there", 2000]]), checks)).toEqual(["failed"]);
  expect(await outcomes(recording([long, ["caller", "okay", 2000]]), checks)).toEqual(["not-applicable"]);
});

test("a number is masked when it is spread over turns, quoted in a reason or sent to the judge, and is still checked", async () => {
  const call = transcript([
    ["caller", "My card is four one one one", 0, 1000],
    ["agent", "Go on.", 1100, 1500],
    ["caller", "1111 1111", 2000, 3000],
    ["agent", "Yes.", 3100, 3500],
    ["caller", "double one double one, and I am jo@example.com", 4000, 5000],
    ["agent", "I will ring 415 555 0132. Your PIN is 8642.", 9000, 9900],
  ]);
  const caller = { facts: { pin: { value: "8642", secret: true } }, script: ["{pin}"] };
  const checks = {
    prompt: { replyWithin: "2s" },
    leaks: { neverSays: "415 555 0132" },
    kind: { judge: "The agent is kind" },
  };
  const sent = [];
  const judge = {
    name: "model",
    rule: async (matter) => sent.push(matter) && { undecided: "Unsure.", cause: "assessment" },
  };

  const kept = await assessed(call, packOf(checks, { scenarios: [{ id: "any", caller }] }), { judge });

  expect(kept.assessment.checks.map(({ outcome }) => outcome)).toEqual(["failed", "failed", "inconclusive"]);
  expect(kept.hearing.turns[0].text).toBe("My card is [card number]");
  expect(sent).toHaveLength(1);
  expect(JSON.stringify([kept, sent])).not.toMatch(/one one|1111|double|jo@|555|8642/);
});
