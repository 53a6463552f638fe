import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { problemsOf, read, withCheck, withKeys, withSteps } from "../inputs.testing.ts";
import { readSource } from "./source.ts";
import { dataOf } from "./tree.ts";

const stepOf = (written) => read(withSteps(written)).pack.scenarios[0].caller.steps[0];
const stateOf = (written) => read(withKeys(`world:\n  state:\n    x: ${written}`)).pack.world.state.x;
const SEEDED = { seed: 20_310_314, numRuns: 300 };

describe("values stay as typed", () => {
  const codes = ["0413", "012345", "1234#", "+15550100", "1e3", "0x1F", "12345678901234567890123", "no", "1_000"];

  test.each([...codes, "12.50", "true", "123", "-0"])("%s in a fact and in speech", (typed) => {
    const { caller } = read(withSteps(`- say: ${typed}`).replace("0413", typed)).pack.scenarios[0];
    expect([caller.facts.code.value, caller.steps[0].text]).toEqual([typed, typed]);
  });

  test.each([
    ...[...codes, "9007199254740993", ".inf", "2031-03-14"].map((code) => [code, code]),
    ["12.50", 12.5],
    ["100.00", 100],
    ['"12.50"', "12.50"],
    ["-7", -7],
    ["True", true],
    ["null", null],
    ["“7”", "7"],
    ["!!str 7", "7"],
  ])("%s in the state", (typed, value) => {
    expect(stateOf(typed)).toBe(value);
  });

  test("any string of digits reads back the same", () => {
    const digits = fc.stringMatching(/^\+?[0-9]{1,30}$/);
    fc.assert(
      fc.property(digits, (typed) => stepOf(`- ${typed}`).text === typed && String(stateOf(typed)) === typed),
      SEEDED,
    );
  });

  test("any JSON data reads back the same, from JSON and from YAML", () => {
    const leaf = fc.oneof(fc.integer(), fc.boolean(), fc.constant(null), fc.string());
    const key = fc.stringMatching(/^[a-zA-Z][\w -]{0,8}$/);
    const data = fc.dictionary(key, fc.oneof(leaf, fc.array(leaf), fc.dictionary(key, leaf)));
    const survives = (value) => {
      for (const text of [JSON.stringify({ value }, null, "\t"), stringify({ value })]) {
        expect(dataOf(readSource(text, "f").tree)).toEqual({ value });
      }
    };
    fc.assert(fc.property(data, survives), SEEDED);
  });
});

describe("the same pack as from a clean file", () => {
  const clean = withCheck("neverSays: [shipped, on its way]\nbefore: { state: { ok: true } }");

  test.each([
    ["a BOM and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["JSON with tabs", JSON.stringify({ $schema: "x", ...parse(clean) }, null, "\t")],
    ["other spellings of keys", clean.replace("neverSays", "NEVER_SAYS").replace("scenarios", "Scenarios")],
    ["curly quotes", clean.replace("on its way", "“on its way”")],
    ["comments", clean.replace("expect: e", "expect: e # see #12")],
    [
      "anchors and merge keys",
      `x-base: &base { general: true, expect: other }\nx-ok: &ok { ok: true }\n${clean}`
        .replace("    general: true", "    <<: *base")
        .replace("state: { ok: true }", "state: *ok"),
    ],
  ])("%s", (_, text) => {
    expect(read(text).pack).toEqual(read(clean).pack);
  });

  test("a fact quoted by itself needs no quotes", () => {
    expect(stepOf("- say: {code}")).toEqual({ kind: "say", text: "{code}" });
  });
});

test.each([
  ["- keys: #", /^9:17 .*comment.*"1234#"/],
  ["- keys: 12 #", /^9:20 .*comment/],
  ["- keys: *123", /^9:17 .*alias.*quotes/],
  ["- keys: *", /^9:17 .*first character.*quotes/],
  ["- say: {code} is it", /^9:\d+ .*braces.*quotes/],
  ["- { say: It is {code} }", /^9:\d+ .*braces.*quotes/],
  ["- My code is: 123", /^9:11 .*colon.*quotes/],
  ["- say: My code is: 123", /^9:16 .*colon.*quotes/],
  ["- say: Order #123", /^9:22 .*comment.*quotes/],
  ["- { say: No, thanks }", /^9:22 .*comma.*quotes/],
  ["- say: [It was $1,200]", /^9:\d+ .*comma.*quotes/],
  ["- say: !hi there", /^9:\d+ .*tag/],
  ['- say: "Hi\n- Bye', /^9:16 .*never closed/],
  ["- say: 'I'm here'", /^9:\d+ Text follows a closing quote/],
  ["- silence:5s", /^9:11 .*space after silence:/],
  ["\t- Hi", /^9:\d+ .*tab/],
  ["\u00A0- Hi", /^9:\d+ .*no-break space/],
  ["-\n- Hi", /^9:\d+ Item 1 of “script” is empty/],
])("%j is refused with its cause and cure", (written, problem) => {
  expect(problemsOf(() => read(withSteps(written)))).toEqual([expect.stringMatching(problem)]);
});

test.each(["- Should I press # now", "[No, thanks]"])("%j may have been cut short, and gets a warning", (written) => {
  expect(read(withSteps(written)).warnings).toMatchObject([{ line: 9, cure: expect.stringContaining("quotes") }]);
});

test("a comment in JSON and a pasted code fence are named, and never read as data", () => {
  const json = '{ "url": "http://a",\n  "state": { // none yet\n "a": 1 } }';
  expect(problemsOf(() => read(json, "pack.json"))).toEqual([expect.stringMatching(/^2:14 JSON has no comments/)]);
  expect(problemsOf(() => read(`\`\`\`yaml\n${withSteps("- Hi")}`))).toEqual([expect.stringMatching(/^1:1 .*fence/)]);
});

const aliases = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(10)}]`).join("\n");

test.each([
  ["size", "#".repeat(1024 * 1024 + 1), /larger than 1 MiB/],
  ["nesting", `a: ${"[".repeat(50)}${"]".repeat(50)}`, /nested/],
  ["nesting, by far", `a: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, /nested/],
  ["an alias inside itself", "a: &a [*a]", /inside its own anchor/],
  ["aliases", `a0: &a0 x\n${aliases}`, /aliases written out/],
])("a file past the limit on %s is refused", (_, text, problem) => {
  expect(problemsOf(() => read(text))).toEqual([expect.stringMatching(problem)]);
});

test("a damaged pack either loads as plain JSON, or gives placed problems that have a cure", () => {
  const packs = [
    withCheck("order: [{ calls: look, with: { a: 1 } }, book]\nif: { says: { any: [a, b] } }"),
    withSteps("- say: It is {code}.\n  interrupt: 2s\n- keys: 12\n- hangUp"),
  ];
  const scrap = fc.constantFrom("", ...`:-#*&!{}[],"'|>?\n\t `, ": ", "- ", "null", "<<: ", "__proto__", "constructor");
  const edits = fc.array(fc.tuple(fc.nat(300), fc.nat(8), scrap), { minLength: 1, maxLength: 3 });
  const holds = (pack, changes) => {
    const text = changes.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), pack);
    const problems = problemsOf(() => read(text));
    for (const problem of problems) expect(problem).toMatch(/^[1-9]\d*:[1-9]\d* (?!.*(Invalid |undefined)).+[.:] .+/s);
    if (problems.length === 0) expect(JSON.parse(JSON.stringify(read(text).pack))).toStrictEqual(read(text).pack);
  };
  fc.assert(fc.property(fc.constantFrom(...packs), edits, holds), { ...SEEDED, numRuns: 1000 });
});
