import { expect, test } from "vitest";
import { createCaller } from "../../../simulators/caller/caller.ts";
import { parsePack } from "../load-pack.ts";

const SWAHILI = `
  tag: sw
  goodbyes: kwaheri
  holding: [subiri]
  caller: { hello: Halo?, still_there: Upo?, pardon: Rudia tafadhali., yes: Ndiyo., correction: "Hapana, ni {fact}." }`;

function read(language, check = "says: imetumwa", caller = "{ script: [Habari] }") {
  const text = `name: x\nlanguage: ${language}\nrequirements:\n  it: { expect: It, general: true, ${check} }\nscenarios: { id: a, caller: ${caller} }`;
  return parsePack(text, "pack.yaml", { now: new Date(), voices: [] });
}

test.each([
  ["ES", "es"],
  ["pt_br", "pt-BR"],
  ["en-GB", "en-GB"],
])("language: %s is %s", (typed, tag) => {
  expect(read(typed)).toMatchObject({ pack: { language: { tag } }, warnings: [] });
});

test.each([
  ["Spanish", /pack.yaml:2:\d+: .*“Spanish” is not a language tag.\n {2}Write es\./],
  ["jp", /“jp” is not a language tag/],
  ["no", /too few words of Norwegian.*\n.*goodbyes, holding, caller.hello/],
  ["{ tag: es, digits: [uno] }", /There are ten digits/],
  ["{ tag: es, caller: { correction: No. } }", /gives no value/],
  ["{ tag: en, goodbyes: cheerio }", /cannot be extended/],
])("language: %s is refused", (typed, message) => {
  expect(() => read(typed)).toThrow(message);
});

test("a language that the pack supplies is warned of what it lacks", () => {
  const causes = (...written) => read(...written).warnings.map(({ cause }) => cause);
  expect(causes(SWAHILI)).toEqual([
    "says cannot be decided in Swahili: the rig has no words for negations and conditions.",
  ]);
  expect(causes(`${SWAHILI}\n  negations: [si]\n  conditions: [kama]`)).toEqual([]);
  expect(causes(`${SWAHILI}\n  negations: [si]\n  conditions: [kama]`, "neverSays: 40")).toEqual([
    expect.stringMatching(/rule out a number/),
  ]);
});

test.each([
  ["es", "Tengo prisa.|Rápido, por favor.", "siete tres nueve, dos cero cuatro; 3 de marzo de 2026; 12,50\u00a0€"],
  ["ja", "急いでいます。|手短に頼みます。", "なな さん きゅう, に ゼロ よん; 2026年3月3日; €12.50"],
])("a caller in %s says its facts and remarks in that language", (tag, remarks, facts) => {
  const written = `{ script: ["{a}; {b}; {c}"], facts: { a: { value: 739204, as: digits }, b: { value: 2026-03-03, as: date }, c: { value: €12.50, as: money } } }`;
  const { scenarios, language } = read(tag, undefined, written).pack;
  const job = { caller: scenarios[0].caller, key: { style: "hurried" }, seed: 1, channel: {}, line: {}, language };
  expect(createCaller(job, "voice").likelySteps()[0].speech).toMatch(new RegExp(`^(${remarks}) ${facts}$`));
});
