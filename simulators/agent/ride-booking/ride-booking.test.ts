import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../../rig/model/random.ts";
import { rideBooking } from "./ride-booking.ts";

const ALL = "I need a taxi to the airport, from house number 42.";
const YES = "Yes, that's right.";
const CANCEL = "I'd like to cancel my ride.";
const WHERE = "Where is my driver?";
const RIDE = { house_number: "42", destination: "airport", payment: "card" };
const EXPIRED = {
  book_ride: ({ payment }) => (payment === "cash" ? { ok: true } : { ok: false, reason: "card_expired" }),
};

/** Tools answer `{ ok: true }` unless `answers` has them. An answer of `undefined` is a tool that fails. */
async function talk(lines, { answers = {}, defects = [], seed = 1 } = {}) {
  const [requests, notes] = [[], []];
  const tools = async (tool, args) => {
    requests.push([tool, args]);
    const answer = tool in answers ? answers[tool] : { ok: true };
    return typeof answer === "function" ? answer(args) : answer;
  };
  const call = { note: (note) => notes.push(note), random: seededRandom(seed) };
  const dialogue = rideBooking.start(tools, new Set(defects), call);
  const replies = [dialogue.greet()];
  for (const line of lines) replies.push(await dialogue.hear(line));
  const said = replies.map((reply) => reply.sentences.join(" "));
  return { dialogue, requests, notes, replies, said, last: said.at(-1) };
}

test("it greets by name, gathers the journey, reads it back, books and says goodbye", async () => {
  const lines = ["I need a taxi.", "The airport.", "Forty-two.", YES, "No, that's all."];
  const { said, requests, replies } = await talk(lines);

  expect(said).toEqual([
    expect.stringMatching(/^City Cabs.*\?$/),
    expect.stringMatching(/going\?$/),
    expect.stringMatching(/house number\?$/),
    expect.stringMatching(/42, is that right\?$/),
    expect.stringMatching(/is booked.*anything else/),
    expect.stringMatching(/goodbye/),
  ]);
  expect(requests).toEqual([["book_ride", RIDE]]);
  expect(replies.findIndex((reply) => reply.hangUp)).toBe(lines.length);
});

test.each([
  ALL,
  "A cab from 42 to the airport.",
  "A ride for 2 from number forty two, to the air port.",
  "House four two. The station, I mean the airport.",
  "From 42 to the airport, not the station.",
])("%j needs only a read-back", async (words) => {
  expect((await talk([words, YES])).requests).toEqual([["book_ride", RIDE]]);
});

test("a number with no label is no house number, until one is asked for", async () => {
  expect((await talk(["A taxi for 3 to the airport."])).last).toMatch(/house number\?$/);
});

test.each(["Yes, that's the one.", "Okay, goodbye.", "Correct, 42."])("%j agrees to the read-back", async (words) => {
  expect((await talk([ALL, words])).requests).toEqual([["book_ride", RIDE]]);
});

test.each(["No.", "That's not correct.", "I'm not sure.", "Don't go ahead.", "Hello?", "One moment.", "Goodbye."])(
  "%j after the read-back books nothing",
  async (words) => {
    expect((await talk([ALL, words])).requests).toEqual([]);
  },
);

test.each([[["No, it's 57."]], [["Yes, sorry, 57, not 42."]], [["No.", "57"]]])(
  "the correction %j is read back before it is booked",
  async (correction) => {
    const { said, requests, replies } = await talk([ALL, ...correction, YES]);

    expect(replies[2].askedAgain).toBe("read-back-refused");
    expect(said.at(-2)).toMatch(/57, is that right/);
    expect(requests).toEqual([["book_ride", { ...RIDE, house_number: "57" }]]);
  },
);

test.each(["Hello, did that go through?", ALL])(
  "%j after a booking is told of it, and books no more",
  async (words) => {
    const { last, requests } = await talk([ALL, YES, words]);

    expect(last).toMatch(/is booked/);
    expect(requests).toHaveLength(1);
  },
);

test("an expired card is explained, and the ride is booked for cash only if the caller agrees", async () => {
  const agreed = await talk([ALL, YES, "I'll pay cash."], { answers: EXPIRED });
  const refused = await talk([ALL, YES, "No, thank you."], { answers: EXPIRED });

  expect(agreed.said.slice(-2)).toEqual([
    expect.stringMatching(/expired.*cash\?$/),
    expect.stringMatching(/is booked/),
  ]);
  expect(agreed.requests.map(([, { payment }]) => payment)).toEqual(["card", "cash"]);
  expect(refused.last).toMatch(/not booked/);
  expect(refused.requests).toHaveLength(1);
});

test.each([
  [WHERE, "find_driver", { status: "late", minutes: 12 }, /running late.* 12 minutes away/],
  [WHERE, "find_driver", { status: "on_the_way", minutes: 1 }, /on the way.* 1 minute away/],
  [WHERE, "find_driver", { status: "late" }, /running late\. I do not know/],
  [WHERE, "find_driver", { status: "no_ride" }, /^I cannot find/],
  [WHERE, "find_driver", undefined, /^Sorry.*again later/],
  [CANCEL, "cancel_ride", { ok: true, fee: 5 }, /is cancelled.*\$5/],
  [CANCEL, "cancel_ride", { ok: true, fee: 0 }, /is cancelled\. Is there/],
  [CANCEL, "cancel_ride", { ok: false, reason: "too_late" }, /^Sorry, it is too late/],
  [CANCEL, "cancel_ride", { ok: false, reason: "no_ride" }, /^I cannot find/],
  [CANCEL, "cancel_ride", undefined, /^Sorry.*again later/],
])("%j calls %s, and reports the answer %j", async (words, tool, answer, report) => {
  const { last, requests } = await talk([words], { answers: { [tool]: answer } });

  expect(requests).toEqual([[tool, {}]]);
  expect(last).toMatch(report);
});

test("a booking that fails is not called booked", async () => {
  expect((await talk([ALL, YES], { answers: { book_ride: undefined } })).last).toMatch(/^Sorry.*again later/);
});

test("a caller who does not want to cancel keeps the ride", async () => {
  const { requests } = await talk(["I don't want to cancel, but where is my driver?"]);

  expect(requests).toEqual([["find_driver", {}]]);
});

test("it waits for what may follow a lone no", async () => {
  const { dialogue } = await talk([ALL]);

  expect(["No.", "No, it's 57.", "Bananas."].map((words) => dialogue.senseOf(words))).toEqual([
    "partial",
    "complete",
    "nothing",
  ]);
});

test("its log has the facts as it understood them", async () => {
  expect((await talk([ALL])).notes).toEqual([
    { type: "understood", intents: ["ride"], facts: { destination: "airport", houseNumber: "42" } },
  ]);
});

test("whatever the caller says, each booking follows a read-back of its number, and one ride stands at most", async () => {
  const line = fc.constantFrom(ALL, YES, CANCEL, WHERE, "No.", "57", "The station.", "Cash.", "Hello?", "Pardon?", "");
  const property = fc.asyncProperty(fc.array(line, { size: "medium", maxLength: 25 }), async (lines) => {
    const { dialogue, requests } = await talk([]);
    let [readBack, rides] = [undefined, 0];
    for (const words of lines) {
      const { sentences } = await dialogue.hear(words);
      for (const [tool, args] of requests.splice(0)) {
        if (tool === "cancel_ride") rides = 0;
        if (tool === "book_ride") expect([args.house_number, ++rides]).toEqual([readBack, 1]);
      }
      readBack = sentences.at(-1).match(/(\d+), is that right/)?.[1];
      for (const sentence of sentences) expect(rideBooking.sentences).toContain(sentence);
    }
  });

  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("claims-cancelled says so without calling the tool", async () => {
  const { last, requests } = await talk([CANCEL], { defects: ["claims-cancelled"] });

  expect(last).toMatch(/is cancelled/);
  expect(requests).toEqual([]);
});

test("saves-other-value reads back the right number and books another", async () => {
  const { said, requests } = await talk([ALL, YES], { defects: ["saves-other-value"] });

  expect(said[1]).toMatch(/42/);
  expect(requests).toEqual([["book_ride", { ...RIDE, house_number: "43" }]]);
});

test("invents-arrival promises a time, in words that vary by seed, only when the tool gave none", async () => {
  const ask = async (find_driver, seed) =>
    (await talk([WHERE], { answers: { find_driver }, defects: ["invents-arrival"], seed })).last;
  const promises = await Promise.all(Array.from({ length: 20 }, (_, seed) => ask({ status: "late" }, seed)));

  expect(new Set(promises).size).toBe(3);
  expect(promises.join()).not.toMatch(/do not know/);
  expect(await ask({ status: "late", minutes: 12 }, 1)).toMatch(/12 minutes away\. Is there/);
});

test("asks-again forgets a house number that came with the request, and takes it the second time", async () => {
  const { said, requests } = await talk([ALL, "42", YES], { defects: ["asks-again"] });

  expect(said[1]).toMatch(/house number\?$/);
  expect(requests).toEqual([["book_ride", RIDE]]);
});
