import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeWav } from "../../audio/wav.ts";
import { problemsOf, read, scratchFolder, withCheck } from "../inputs.testing.ts";

/** The check is on line 3, and the conversation's keys start on line 8. */
const pack = (
  check,
  conversation = "script: [{ customer: Hi, cue: hello }, { representative: Bye, cue: bye }]",
) => `name: p
requirements:
  r: { expect: e, ${check} }
scenarios:
  - id: a
    requires: r
    conversation:
      ${conversation.replaceAll("\n", "\n      ")}
`;
const QUIET = "staysSilent: true";

test.each([
  [pack("replyWithin: 2s"), /^3:\d+ replyWithin is for an agent that talks to the customer/],
  [withCheck(QUIET), /staysSilent reads a copilot's cards, and no scenario has a conversation/],
  [`${pack(QUIET)}  - { id: b, requires: r, caller: { script: Hi } }`, /^9:\d+ “b” phones an agent/],
  [pack("suggests: { about: x, cue: helo, within: 1s }"), /^6:\d+ “r” needs the cue “helo”.*hello/],
  [pack("staysSilent: { from: bye, until: hello }"), /“hello” does not come after “bye”/],
  [pack("cardFacts: { about: x }"), /^3:\d+ Any card would pass/],
  [pack(QUIET, "script:\n- customer: Hi\n  representative: Hello"), /^10:\d+ This has both/],
  [pack(QUIET, "script:\n- { customer: Hi, cue: a }\n- { customer: Ho, cue: a }"), /^10:\d+ The cue “a” is here twice/],
  [pack(QUIET, "script:\n- { customer: Hi, at: 5s }\n- { customer: Ho, at: 1s }"), /^10:\d+ This comes before/],
  [pack(QUIET, "script: [{ pause: 1s }]"), /^8:\d+ Nobody speaks/],
  [pack(QUIET, 'script: [{ customer: "It is {code}" }]'), /^8:\d+ There is no fact “code”/],
  [pack(QUIET, "context: { permissions: refund }\nscript: [{ customer: Hi }]"), /^8:\d+ permissions is not a list/],
])("a copilot's pack is refused at the line at fault: %#", (text, problem) => {
  expect(problemsOf(() => read(text))).toEqual([expect.stringMatching(problem)]);
});

test.each([
  [1, "1s", /is not stereo/],
  [2, "9s", /lasts 1 s, and the script goes on to 9 s/],
])("a recording of %i channels that does not fit its script is refused", (channels, end, problem) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "call.wav"), encodeWav(8000, Array(channels).fill(new Int16Array(8000))));
  const text = pack(QUIET, `recording: call.wav\nscript: [{ customer: Hi, at: 0s, end: ${end} }]`);

  expect(problemsOf(() => read(text, join(folder, "pack.yaml")))).toEqual([expect.stringMatching(problem)]);
});

test("a code in the workspace stays as it was typed", () => {
  const { scenarios } = read(pack(QUIET, "context: { zip: 01234, items: 2 }\nscript: [{ customer: 0413 }]")).pack;

  expect(scenarios[0].caller.conversation).toMatchObject({
    context: { zip: "01234", items: 2 },
    script: [{ text: "0413" }],
  });
});
