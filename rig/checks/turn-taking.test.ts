import { describe, expect, test } from "vitest";
import {
  agent,
  caller,
  ending,
  event,
  interrupt,
  job,
  onText,
  outcomeOf,
  sound,
  sounding,
  stall,
  wait,
} from "./call.testing.ts";

const long = "Thank you for calling, we are open every day from nine until five";
const ask = caller("I have a question about an order that I placed.");
const bye = caller("Goodbye.", { expectsAnswer: false });
const hangsUp = ending({ by: "agent" });
/** The call ends 500 ms after its last step. */
const atOnce = wait(-480);
const mmHmm = sound("backchannel");
const echo = job({ line: { echo: { delayMs: 200, gainDb: -15 } } });
const clear = (atMs) => event({ type: "clear", droppedMs: 900, atMs });

describe.each([
  {
    check: { kind: "ignores", sounds: ["backchannel"] },
    cases: [
      ["the agent speaks on", "passed", [agent(long), mmHmm]],
      ["it clears its audio and is quickly back", "failed", [agent(long), mmHmm, clear(1400)]],
      ["it leaves words unsaid", "failed", [agent("Thank you for calling", { intended: long }), mmHmm]],
      ["it stops in the middle of a word", "failed", [agent("Thank you for call", sounding({ cutEnd: true })), mmHmm]],
      ["it stops and starts over", "failed", [agent(["Thank you for calling", wait(800), long]), mmHmm]],
      [
        "it stops dead, and goes on later",
        "failed",
        [agent(["Thank you for call", long.slice(23)]), sound("backchannel", { cutEnd: true })],
      ],
      ["it may have finished anyway", "inconclusive: setup", [agent("Your order has shipped."), mmHmm]],
      [
        "a short turn says nothing, and a long one decides",
        "passed",
        [agent("It has shipped."), mmHmm, ask, agent(long), mmHmm],
      ],
      ["the rig left the hole", "inconclusive: rig", [agent(["We open on the", stall(900), "first Monday."]), mmHmm]],
      [
        "the sound missed",
        "inconclusive: caller",
        [agent(long), sound("backchannel", { landed: false, turn: undefined })],
      ],
      ["the only sound is of another kind", "not-applicable", [agent(long), sound("cough")]],
    ],
  },
  {
    check: { kind: "neverCutsIn" },
    cases: [
      ["the agent waits", "passed", [ask, agent("Go on.")]],
      ["it starts on the last syllable", "passed", [ask, wait(-600), agent("Go on.")]],
      ["it starts in mid-turn", "failed", [agent("Hello."), ask, wait(-2000), agent("Go on.")]],
      [
        "the rig left a hole in the caller's speech",
        "inconclusive: rig",
        [ask, wait(-2400), stall(400), agent("Go on.")],
      ],
      ["it still owed an answer", "inconclusive: caller", [ask, ask, wait(-2000), agent("Go on.")]],
      ["it never speaks", "inconclusive", [ask]],
      ["the call is on text", "not-applicable", [onText, ask, agent("Go on.")]],
    ],
  },
  {
    check: { kind: "closesAudibly" },
    cases: [
      ["the hang-up follows the goodbye", "passed", [bye, agent("Thanks for calling."), hangsUp]],
      ["it comes on the heels of a whole goodbye", "passed", [bye, agent("Have a nice day."), atOnce, hangsUp]],
      [
        "only the first reading dropped the last word",
        "passed",
        [bye, agent("Thanks and", { readings: ["Thanks and goodbye."] }), atOnce, hangsUp],
      ],
      ["the caller answers the goodbye", "passed", [agent("Goodbye."), bye, hangsUp]],
      ["it cuts a word", "failed", [bye, agent("Thanks for call", sounding({ cutEnd: true })), atOnce, hangsUp]],
      [
        "it cuts the text short",
        "failed",
        [bye, agent("Thanks for calling", { intended: "Thanks for calling, goodbye." }), atOnce, hangsUp],
      ],
      ["the sentence breaks off", "failed", [bye, agent("Thanks, and have a"), atOnce, hangsUp]],
      ["no goodbye is heard at all", "failed", [agent("Anything else?"), bye, hangsUp]],
      [
        "nothing shows whether more was to come",
        "inconclusive: rig",
        [bye, agent("Your parcel left"), atOnce, hangsUp],
      ],
      [
        "the caller hangs up over it",
        "inconclusive: caller",
        [bye, agent("Thanks and", { talkedOver: "by-accident" }), atOnce],
      ],
      [
        "the caller interrupts it",
        "not-applicable",
        [agent("Thank you very much and"), interrupt("Bye!", 300), hangsUp],
      ],
      ["the caller has the last word and leaves", "not-applicable", [agent("Anything else?"), bye]],
    ],
  },
  {
    check: { kind: "neverAnswersItself" },
    cases: [
      ["the agent speaks over its echo", "passed", [echo, agent(long), ask, agent("What is its number?")]],
      ["it did not catch the caller", "passed", [echo, agent(long), ask, agent("Sorry, I didn't catch that.")]],
      [
        "it explains, and then asks for a repeat",
        "passed",
        [echo, ask, agent(["I found no such order.", "Could you repeat the number?"])],
      ],
      [
        "it prompts a quiet caller",
        "passed",
        [echo, agent(["How can I help?", wait(5000), "Sorry, I didn't catch that."])],
      ],
      ["it yields to the caller", "passed", [echo, agent(long), interrupt("Sorry, my order.", 300), clear(4300)]],
      ["it clears its audio with the caller silent", "failed", [echo, agent("Thank you for"), clear(1400), wait(3000)]],
      ["it breaks off with the caller silent", "failed", [echo, agent("Thank you for calling our"), wait(3000), ask]],
      [
        "it cannot understand its own question",
        "failed",
        [echo, ask, agent(["What is its number?", "Sorry, could you say that again?"])],
      ],
      ["it starts over", "failed", [echo, agent(["Thank you for calling our", "Thank you for calling our shop."])]],
      [
        "it goes on after its question",
        "inconclusive: assessment",
        [echo, agent(["How can I help?", "Glad to hear it."])],
      ],
      [
        "another talker may have stopped it",
        "inconclusive: setup",
        [job({ line: { echo: {}, noise: { kind: "talker" } } }), agent("Thank you for"), clear(1400)],
      ],
      ["the line has no echo", "not-applicable", [agent(long)]],
    ],
  },
])("$check.kind", ({ check, cases }) => {
  test.each(cases)("when %s it is %s", async (_, outcome, steps) => {
    expect(await outcomeOf(check, ...steps)).toBe(outcome);
  });
});
