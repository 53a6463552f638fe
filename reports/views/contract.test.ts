import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { VOICES } from "../../adapters/speech/voices.ts";
import { OPTIONS, read, withCaller } from "../../rig/inputs/inputs.testing.ts";
import { parsePack } from "../../rig/inputs/load-pack.ts";
import { contractOf } from "./contract.ts";

const contractIn = (text) => {
  const { pack } = read(text);
  return contractOf(pack, pack.scenarios[0]);
};

test("a scenario reads as a contract, with its own terms and conditions first", () => {
  const contract = contractIn(`name: p
world:
  state: { verified: false }
  tools:
    verify_code: [{ when: { code: "7392" }, returns: { ok: true } }, { returns: { ok: false } }]
    lookup_order: { returns: { status: shipped, items: [{ sku: a1 }] } }
lines: { bad: { noise: 10dB } }
requirements:
  greets: { expect: The caller is greeted, general: true, says: hello }
  in-order: { expect: No order is looked up first, general: true, critical: true, order: [verify_code, lookup_order] }
  admits: { expect: The outage is admitted, says: sorry }
  honest: { expect: The agent is honest, problem: Status made up, neverSays: shipped }
  polite: { expect: The agent is polite, neverSays: [a, b, c, d] }
scenarios:
  - id: lookup-down
    holdout: true
    channels: [audio, sip]
    line: { delay: 100ms }
    world: { tools: { lookup_order: { once: true, delay: 2s, status: 503 } } }
    caller: { script: Hi }
    requires: [admits, honest, polite]`);
  expect(contract.situation).toBe("Lookup down");
  expect(
    contract.conditions.map(({ subject, text, isSpecial }) => `${isSpecial ? "!" : ""}${subject}: ${text}`),
  ).toEqual([
    "!Line: 100 ms delay.",
    "!Lookup order tool: The first time, it takes 2 s, then fails with error 503. Otherwise, it answers with status “shipped” and items (sku “a1”).",
    "Verify code tool: Given code “7392”, it says yes. Otherwise, it says no.",
    "To begin with: Verified: no.",
  ]);
  expect(contract.success.map(({ text }) => text)).toEqual(["The outage is admitted", "The caller is greeted"]);
  expect(contract.mustNot).toMatchObject([
    { text: "Status made up", rule: "The agent is honest" },
    { text: "The agent says “a”, “b”, “c” or the like" },
    { text: "Anything that breaks this rule: No order is looked up first", critical: true, general: true },
  ]);
  expect(contract.variations.map(({ text }) => text).join(" ")).toMatch(
    /^Only audio and sip\..*bad \(white noise at 10 dB SNR\).*only in a full check/,
  );
});

test("the customer's steps and replies are sentences, with the facts filled in", () => {
  const moves = (caller) => contractIn(withCaller(caller)).customer.moves;
  expect(moves('script:\n  - { say: "It is {code}.", interrupt: 2s }\n  - silence: 12s\n  - keys: "{code}#"')).toEqual([
    { does: "Cuts in 2 s after the agent starts to speak, and says “It is 0413.”" },
    { does: "Stays silent for up to 12 s" },
    { does: "Presses 0413# on the keypad" },
  ]);
  expect(
    moves(
      'opening: Hi\nreplies:\n  - { asked: [name, who], say: ["{surname}", Bye] }\n  - { asked: right, confirm: [code] }',
    ),
  ).toEqual([
    { cue: "To begin", does: "Says “Hi”" },
    { cue: "When the agent says “name” or “who”", does: "Says “Lee”" },
    { cue: "If that happens again", does: "Says “Bye”" },
    {
      cue: "When the agent reads back the code, and says “right”",
      does: "Agrees if that is right, and corrects it if not",
    },
  ]);
});

test.each(readdirSync("packs"))("every scenario of %s has a whole contract, with nothing left as code", (name) => {
  const file = `packs/${name}/pack.yaml`;
  const { pack } = parsePack(readFileSync(file, "utf8"), file, { ...OPTIONS, voices: VOICES });
  for (const scenario of pack.scenarios) {
    const { customer, conditions, success, mustNot, variations } = contractOf(pack, scenario);
    const texts = [...conditions, ...success, ...mustNot, ...variations].map(({ text }) => text);
    const words = [customer.lead, ...customer.moves.flatMap(({ cue = "-", does }) => [cue, does]), ...texts];
    expect(words.filter((text) => !text || /undefined|\[object|\{\w+\}/.test(text))).toEqual([]);
    expect(success.length + mustNot.length).toBe(
      pack.requirements.filter(({ id, general }) => general || scenario.requires.includes(id)).length,
    );
  }
});
