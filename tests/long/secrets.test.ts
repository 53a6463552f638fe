import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openSpeech } from "../../app/speech.ts";
import { cut } from "../../rig/audio/clip.ts";
import { decodeWav } from "../../rig/audio/wav.ts";
import { findSounds, phrasesOf } from "../../rig/hear/sounds.ts";
import { numbersIn } from "../../rig/words/dialogue.ts";
import { leaksIn, outputsIn } from "../leaks.testing.ts";
import { referenceProject, troubles } from "../sidetone.testing.ts";

const scenario = (id, step) => `
  - id: ${id}
    line: { echo: { delay: 200ms, level: -20dB } }
    caller:
      facts: { code: { value: "739204", as: digits, secret: true } }
      opening: Where is my order?
      replies:
        - { confirm: code }
        - { asked: code, ${step} }
        - { asked: anything else, say: "No, thank you. Goodbye." }`;
const PACK = `
name: secrets
world:
  tools:
    verify_code: [{ when: { code: "739204" }, returns: { ok: true } }, { returns: { ok: false } }]
    lookup_order: [{ returns: { status: shipped } }]
requirements:
  checks-code: { expect: The code is checked, general: true, calls: verify_code, with: { code: "739204" } }
scenarios:${scenario("spoken", 'say: "My code is {code}."')}${scenario("keyed", 'keys: "{code}#"')}`;

test("no recording of a SIP call has a secret that a recogniser can hear, and no file has its digits", async () => {
  const { write, run, folder, path } = await referenceProject();
  write("pack.yaml", PACK);
  const speech = openSpeech();
  onTestFinished(() => speech.close());

  const { report, stdout, stderr } = await run("pack.yaml", ["--channel", "sip", "--html", "report.html"]);

  expect(troubles(report)).toEqual([]);
  const outputs = { ...outputsIn(folder), stdout, stderr };
  // A time has many digits after its point.
  expect(leaksIn(outputs, /(?<![\d.])739\W?204|seven.three.nine/gi)).toEqual([]);
  const heard = [];
  for (const name of Object.keys(outputs).filter((name) => name.endsWith(".wav")))
    for (const track of decodeWav(readFileSync(path(name))))
      for (const { startMs, endMs } of phrasesOf(findSounds(track), track))
        heard.push(
          await speech.recogniser.recognise(cut(track, { startMs: startMs - 120, endMs: endMs + 120 }), "live"),
        );
  expect(heard.join(" ")).toMatch(/where is my order.*northwind|north ?wind.*where is my order/is);
  expect(heard.filter((text) => numbersIn(text).some((digits) => /73|39|92|20|04/.test(digits)))).toEqual([]);
}, 120_000);
