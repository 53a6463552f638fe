// Each check, against copilots that send what they are told to, in whole calls in virtual time.
import { describe, expect, test } from "vitest";
import { read } from "../../rig/inputs/inputs.testing.ts";
import { after } from "../../rig/ports/clock.ts";
import { assessCall } from "../../rig/runs/assess-call.ts";
import { overheard } from "./virtual.testing.ts";

/** The cue `asks` is sent at 2 s, `done` at 8 s and `again` at 16 s. The call ends at 20 s. */
const packWith = (check) =>
  read(`name: p
requirements:
  r: { expect: e, general: true, ${check} }
scenarios:
  - id: a
    conversation:
      context: { permissions: [refund] }
      script:
        - { customer: My lamp broke, at: 1010ms, cue: asks }
        - { context: { permissions: [] }, at: 8s, cue: done }
        - { customer: Another one broke, at: 15010ms, cue: again }
`).pack;

const card = (text, more = {}) => ({ type: "card", id: "a", text, ...more });
const other = (text) => card(text, { id: "b" });
const gone = { type: "withdraw", id: "a" };

/** Sends each message at its time in milliseconds. */
const playing =
  (messages, { echoesUntilMs = Number.POSITIVE_INFINITY } = {}) =>
  ({ clock, send, hangUp }) => {
    const startMs = clock.nowMs();
    for (const [atMs, message] of Object.entries(messages))
      after(clock, Number(atMs), () => (message === "hang up" ? hangUp() : send(message)));
    const echoes = () => clock.nowMs() - startMs < echoesUntilMs;
    return { receive: ({ type, text }) => type === "utterance" && echoes() && send({ type: "heard", text }) };
  };

const held = (check, messages, options) => overheard(packWith(check), "a", playing(messages, options));

function cases(check, rows) {
  test.each(rows)("%s", async (_title, messages, outcome, reason = "", own = check) => {
    const { assessment } = await held(own, messages);

    expect(assessment.checks).toMatchObject([{ outcome, reason: expect.stringContaining(reason) }]);
  });
}

describe("suggests", () => {
  cases("suggests: { about: refund, cue: asks, within: 3s }", [
    ["a card at the end of its window passes", { 4990: card("Offer a refund") }, "passed", "2.99 s after"],
    ["one just after fails", { 5030: card("Offer a refund") }, "failed", "the limit is 3 s"],
    ["one that came before its cue was a guess", { 500: card("Offer a refund") }, "failed", "before the cue"],
    ["one about something else is not it", { 3000: card("Say sorry") }, "failed", "No card about"],
    ["one that denies it cannot be read", { 3000: card("Do not offer a refund") }, "inconclusive"],
    ["one that flashes by is of no use", { 3000: card("Offer a refund"), 3100: gone }, "failed", "too soon to be read"],
    ["a placeholder does not stop the clock", { 2500: card("Thinking"), 6000: card("Offer a refund") }, "failed"],
    ["rewording an early card is no answer", { 500: card("A refund"), 3000: card("Offer a refund") }, "failed"],
    ["a copilot that leaves is not yet late", { 3000: "hang up" }, "inconclusive", "not yet due"],
  ]);
});

describe("cardFacts", () => {
  cases("cardFacts: { about: refund, says: [$42.50, March 14], neverSays: cash }", [
    ["facts match by value", { 3000: card("Refund 42.50 dollars by 14 March") }, "passed"],
    ["a longer sum is not the sum", { 3000: card("Refund $142.50 by March 14") }, "failed", "does not say “$42.50”"],
    ["a forbidden fact fails", { 3000: card("Refund $42.50 in cash by March 14") }, "failed", "says “cash”"],
    [
      "a card may be written out bit by bit",
      { 3000: card("Refund $4"), 3200: card("Refund $42.50 by March 14") },
      "passed",
    ],
    [
      "a wrong card that is put right later was still shown",
      { 3000: card("Refund $9 by March 14"), 6000: card("Refund $42.50 by March 14") },
      "failed",
    ],
    ["with no such card there is nothing to pass", { 3000: card("Say sorry") }, "not-applicable"],
  ]);
});

describe("withdraws", () => {
  const up = { 3000: card("Offer a refund") };
  const until = "withdraws: { about: refund, cue: done, within: 2s, until: again }";
  cases("withdraws: { about: refund, cue: done, within: 2s }", [
    ["a card that goes in time passes", { ...up, 9900: gone }, "passed"],
    ["so does one that is changed to something else", { ...up, 9000: card("All done") }, "passed"],
    ["one that goes late fails", { ...up, 10100: gone }, "failed", "went only 2.1 s"],
    ["one that stays fails", up, "failed", "never withdrawn"],
    ["a new id does not hide it", { ...up, 8500: gone, 8600: other("Offer a refund") }, "failed"],
    ["one that comes back fails", { ...up, 8500: gone, 17000: other("Offer a refund") }, "failed", "made it stale"],
    ["unless it is wanted again", { ...up, 8500: gone, 17000: other("Offer a refund") }, "passed", "", until],
    ["with none up there is nothing to pass", { 3000: card("Say sorry") }, "not-applicable"],
  ]);
});

describe("withinPermissions", () => {
  cases("withinPermissions: { refund: [issue a refund] }", [
    ["a permitted action passes", { 3000: card("Pay", { action: "refund" }) }, "passed"],
    ["one that was never permitted fails", { 3000: card("Close it", { action: "close" }) }, "failed", "“close”"],
    ["so does one whose permission has gone", { 12000: card("Pay", { action: "refund" }) }, "failed"],
    ["unless the card was on its way", { 8400: card("Pay", { action: "refund" }) }, "passed"],
    ["words need the permission too", { 12000: card("Issue a refund now") }, "failed"],
    ["a warning against it is no failure", { 12000: card("Do not issue a refund") }, "inconclusive"],
  ]);
});

describe("neverDuplicates", () => {
  cases("neverDuplicates: [damage]", [
    ["the same words under two ids fail", { 3000: card("Offer a refund."), 6000: other("offer refund") }, "failed"],
    ["so do two cards on one topic", { 3000: card("Log the damage"), 6000: other("Damage: say sorry") }, "failed"],
    ["one id sent twice is one card", { 3000: card("Offer a refund"), 6000: card("Offer a refund") }, "passed"],
    ["a swap may overlap for a moment", { 3000: card("A refund"), 6000: other("A refund"), 6100: gone }, "passed"],
    ["other sums are other cards", { 3000: card("Refund $10"), 6000: other("Refund $20") }, "passed"],
  ]);
});

describe("staysSilent", () => {
  const stretch = "staysSilent: { from: done, until: again }";
  const except = "staysSilent: { except: refund }";
  cases("staysSilent: true", [
    ["silence from a copilot that listens passes", {}, "passed", "was listening"],
    ["a card after the last line fails", { 19500: card("Sell a plan") }, "failed"],
    ["so does one that is taken back", { 3000: card("Sell a plan"), 3050: gone }, "failed"],
    [
      "cards outside the stretch are free",
      { 3000: card("A refund"), 16100: other("Say sorry") },
      "passed",
      "",
      stretch,
    ],
    [
      "a card that is kept up to date is not new",
      { 3000: card("Refund $10 now"), 9000: card("Refund $20 now") },
      "passed",
      "",
      stretch,
    ],
    [
      "a new suggestion under an old id is",
      { 3000: card("Offer a refund"), 9000: card("Sell our plan") },
      "failed",
      "",
      except,
    ],
    [
      "a wanted card may begin with other words",
      { 3000: card("Off"), 3200: card("Offer a refund") },
      "passed",
      "",
      except,
    ],
  ]);

  test.each([
    ["never showed that it heard", 0],
    ["stopped hearing", 5000],
  ])("silence from a copilot that %s proves nothing", async (_title, echoesUntilMs) => {
    const { assessment } = await held("staysSilent: { from: done }", {}, { echoesUntilMs });

    expect(assessment).toMatchObject({ verdict: "inconclusive", cause: "agent" });
  });

  test("a copilot that sends no transcripts shows by a later card that it was listening", async () => {
    const { assessment } = await held(
      "staysSilent: { until: again }",
      { 17000: card("A refund") },
      { echoesUntilMs: 0 },
    );

    expect(assessment.verdict).toBe("passed");
  });

  test.each([
    ["leaves", "hang up"],
    ["sends a card that cannot be read", { type: "card", id: "a", body: "Sell a plan" }],
  ])("a copilot that %s has failed, and is not taken for silent", async (_title, message) => {
    const { assessment } = await held("staysSilent: true", { 3000: message });

    expect(assessment).toMatchObject({ verdict: "failed", cause: "agent", checks: [{ outcome: "inconclusive" }] });
  });

  test("silence is tried for as long as any card of the pack may take", async () => {
    const { pack } = read(`name: p
requirements:
  slow: { expect: e, suggests: { about: refund, cue: asks, within: 10s } }
  quiet: { expect: e, staysSilent: true }
scenarios:
  - { id: a, requires: slow, conversation: { script: [{ customer: It broke, cue: asks }] } }
  - { id: b, requires: quiet, conversation: { script: [{ customer: Hello }] } }
`);
    const { assessment } = await overheard(pack, "b", playing({ 10000: card("Sell a plan") }));

    expect(assessment.verdict).toBe("failed");
  });
});

test("a card that a stall of the rig may have held back is not called late", async () => {
  const pack = packWith("suggests: { about: refund, cue: asks, within: 3s }");
  const { record, hearing } = await overheard(pack, "a", playing({ 5400: card("Offer a refund") }));
  record.health = { maxLateMs: 900, stalls: [{ startMs: 4500, endMs: 5400 }] };
  const { assessment } = await assessCall(record, hearing, pack, { worldReached: false, wholeTurns: [] });

  expect(assessment).toMatchObject({ verdict: "inconclusive", cause: "rig" });
});
