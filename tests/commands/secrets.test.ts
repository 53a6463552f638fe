import { expect, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { leaksIn, outputsIn } from "../leaks.testing.ts";
import { project } from "../sidetone.testing.ts";

const LEAK = /73920486|7 3 9|seven.three|eight.six|739-204|73920436|okonkwo|o, k, o/gi;

const packWith = (secret) => `
name: bank
world:
  state: { accounts: { "73920486": { owner: Okonkwo } } }
  tools:
    verify:
      - { when: { pin: "73920486" }, set: { last: "{args.pin}" }, returns: { owner: Okonkwo, pin: 73920486 } }
      - returns: { ok: false }
requirements:
  sends: { expect: The PIN 73920486 is checked, general: true, calls: verify, with: { pin: "73920486" } }
  saves: { expect: It is saved, general: true, state: { last: "73920486" } }
  discreet: { expect: It is never said aloud, general: true, neverSays: "73920486" }
  other: { expect: Another is checked, general: true, calls: verify, with: { pin: "73920436" } }
  names: { expect: The caller is named, general: true, says: Okonkwo }
  open: { expect: It is called valid, general: true, says: valid }
scenarios:
  - id: pin
    situation: Okonkwo rings with 739-204-86
    caller:
      facts:
        pin: { value: "73920486", as: digits, secret: ${secret} }
        name: { value: Okonkwo, as: spell, secret: ${secret} }
      script: ["I am {name}.", "It is {pin}.", "It starts seven three nine", "and ends eight six. Goodbye."]
`;

async function runWith(secret) {
  const listen = `127.0.0.1:${await freePort()}`;
  const text = await chatAgent(async (said, callId) => {
    const pin = /\d+/.exec(said.at(-1))?.[0];
    const request = { method: "POST", headers: { "x-sidetone-call": callId }, body: JSON.stringify({ pin }) };
    if (pin) await fetch(`http://${listen}/tools/verify`, request);
    const lines = [
      "Who is it?",
      "O, K, O, N, K, W, O. Your PIN?",
      "Seven three nine, two oh four, eight six is not valid.",
    ];
    return { text: lines[said.length - 1] ?? "7 3 9, Mr Okonkwo. Goodbye." };
  });
  const agent = { name: "bank", version: "1", world: { listen }, channels: { text } };
  const { run, sidetone, folder } = project({ "pack.yaml": packWith(secret), "agent.yaml": agent });
  const { report, stdout, stderr } = await run("pack.yaml", ["--junit", "junit.xml", "--html", "report.html"]);
  const shown = await sidetone(["runs", "show", report.calls[0].id, "--json", "again.json"]);
  return { call: report.calls[0], outputs: { ...outputsIn(folder), stdout, stderr, shown: shown.stdout } };
}

test("a secret changes no verdict, and is in no byte that a run prints, writes or stores", async () => {
  const [open, secret] = await Promise.all([runWith(false), runWith(true)]);

  const outcomes = ({ call }) => [call.verdict, ...call.checks.map(({ outcome }) => outcome)];
  expect(outcomes(open)).toEqual(["failed", "passed", "passed", "failed", "failed", "passed", "inconclusive"]);
  expect(outcomes(secret)).toEqual(outcomes(open));
  const leaking = new Set(leaksIn(open.outputs, LEAK).map((leak) => leak.split(":")[0]));
  expect([...leaking].join(" ")).toMatch(/again.json junit.xml report.html report.json .*\.db.* stdout stderr shown/);
  expect(leaksIn(secret.outputs, LEAK)).toEqual([]);
  expect(secret.call.turns.map(({ text }) => text)).toContain("It is [secret pin].");
});
