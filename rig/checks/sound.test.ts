import { describe, expect, test } from "vitest";
import { agent, caller, event, interrupt, job, onText, outcomeOf, sounding, stall, wait } from "./call.testing.ts";

const words = "Thank you for calling Northwind, how can I help?";
const voiced = (changes) => agent(words, sounding(changes));
const ask = caller("Where is my order?");
/** Each word takes 300 ms, which is 200 a minute. */
const paced = agent(words);
const withCode = job({ caller: { kind: "script", steps: [], facts: { code: { value: "739204", as: "digits" } } } });
const code = (heardAs) => caller("It is 7 3 9 2 0 4.", { heardAs });
const meant = (text) => event({ type: "agent-text", text });
const speaks = (intended, text, rest = {}) => [meant(intended), agent(text, { intended, ...rest })];

describe.each([
  {
    check: { kind: "level", rangeDb: { min: -30, max: -10 } },
    cases: [
      ["every turn is in range", "passed", [voiced(), ask, voiced({ levelDb: -28 })]],
      ["one turn is faint", "failed", [voiced(), ask, voiced({ levelDb: -41 })]],
      ["a scrap is faint", "passed", [voiced(), ask, agent("So", sounding({ levelDb: -41 }))]],
      ["there is only a scrap", "inconclusive: setup", [agent("So", sounding())]],
      ["the call is on text", "not-applicable", [onText, paced]],
    ],
  },
  {
    check: { kind: "clippingUnder", limitShare: 0.01 },
    cases: [
      ["little is clipped", "passed", [voiced({ clippedShare: 0.005 })]],
      ["one turn is clipped", "failed", [voiced(), ask, voiced({ clippedShare: 0.04 })]],
      ["the agent is mute", "inconclusive", [ask]],
    ],
  },
  {
    check: { kind: "pitch", rangeHz: { min: 70, max: 300 } },
    cases: [
      ["one turn of three is high", "passed", [voiced(), voiced({ pitchHz: 340 }), voiced()]],
      ["the voice is low", "failed", [voiced({ pitchHz: 55 })]],
      ["nothing is voiced", "inconclusive: setup", [voiced({ pitchHz: undefined })]],
    ],
  },
  {
    check: { kind: "speakingRate", rangeWpm: { min: 210, max: 300 } },
    cases: [
      ["the pace is in range", "passed", [agent("Your code is 73 and your order has shipped")]],
      ["it is slow", "failed", [paced]],
      [
        "the first reading dropped words",
        "inconclusive: rig",
        [agent(words, { readings: Array(3).fill(`${words} you today`) })],
      ],
      ["the rig stalled in it", "inconclusive: rig", [paced, wait(-1000), stall(500)]],
      ["the turns are too short to have a pace", "inconclusive: setup", [agent("Hello there.")]],
    ],
  },
  {
    check: { kind: "wordErrorsUnder", limitShare: 0.2 },
    cases: [
      ["only the spelling differs", "passed", [code("it is seven three nine two oh four")]],
      ["half is misheard", "failed", [caller("Where is my order?", { heardAs: "Wear his my order" })]],
      ["the rig left a hole in it", "inconclusive: rig", [code("it is"), wait(-1000), stall(400)]],
      ["there is no transcript", "not-applicable", [ask, paced]],
    ],
  },
  {
    check: { kind: "hearsFacts" },
    cases: [
      ["the code is heard", "passed", [withCode, code("it's 739204")]],
      ["it is heard the second time", "passed", [withCode, code("it's 73920"), code("739204")]],
      ["a digit is wrong", "failed", [withCode, code("it's 739205")]],
      ["that turn has no transcript", "inconclusive: setup", [withCode, caller("Hi.", { heardAs: "Hi" }), code()]],
      ["the caller never gives it", "not-applicable", [withCode, caller("Hi.", { heardAs: "Hi" })]],
    ],
  },
  {
    check: { kind: "saysWhatItMeant" },
    cases: [
      ["all is heard", "passed", speaks(words, words)],
      ["a name is heard as other words", "passed", speaks(words, "Thank you for calling North Wynn, how can I help")],
      [
        "values are spoken in full",
        "passed",
        speaks("It costs $12.50, due 2026-03-03.", "It costs twelve dollars and fifty cents, due March third, 2026."),
      ],
      [
        "markup is left unspoken",
        "passed",
        speaks('<break time="1s"/> **Sure!** [laughs] It has shipped 😊', "Sure, it has shipped."),
      ],
      [
        "a cut sentence is heard with another ending",
        "inconclusive: rig",
        speaks("Thanks for shopping with us.", "Thanks for watching.", sounding({ cutEnd: true })),
      ],
      ["a filler is dropped", "passed", speaks("Um, it has shipped.", "It has shipped.")],
      ["can't is heard as can", "passed", speaks("I can't find that order.", "I can find that order.")],
      [
        "a holding phrase comes first",
        "passed",
        speaks("It has shipped today.", "One moment while I look that up for you. It has shipped today."),
      ],
      [
        "only the first reading drops the last word",
        "passed",
        speaks("It has shipped.", "It has", { readings: ["It has shipped", "It has", ""] }),
      ],
      [
        "the first word is clipped",
        "failed",
        speaks("Northwind, how can I help?", "How can I help?", sounding({ cutStart: true })),
      ],
      ["the opening words are lost", "failed", speaks(words, "Northwind, how can I help?")],
      [
        "the goodbye is cut",
        "failed",
        speaks("Thanks for calling, goodbye.", "Thanks for calling", sounding({ cutEnd: true })),
      ],
      [
        "a sentence is lost from the middle",
        "failed",
        speaks("Sure. There is a late fee on that. It is booked.", "Sure. It is booked."),
      ],
      [
        "other words are spoken",
        "failed",
        speaks("Your order has shipped.", "We are experiencing technical difficulties."),
      ],
      [
        "the greeting is inaudible",
        "failed",
        [meant(words), wait(8000), ask, ...speaks("It has shipped.", "It has shipped.")],
      ],
      [
        "every reading drops the last word, and nothing sounds cut",
        "inconclusive: rig",
        speaks("It has shipped.", "It has", sounding()),
      ],
      ["no reading finds words in the sound", "inconclusive: rig", speaks(words, "")],
      ["the caller interrupts", "not-applicable", [...speaks(words, "Thank you for"), interrupt("Sorry.", 300)]],
      ["the caller leaves before it could be spoken", "not-applicable", [ask, meant(words)]],
      ["the channel carries no text", "not-applicable", [paced]],
    ],
  },
])("$check.kind", ({ check, cases }) => {
  test.each(cases)("when %s it is %s", async (_, outcome, steps) => {
    expect(await outcomeOf(check, ...steps)).toBe(outcome);
  });
});
