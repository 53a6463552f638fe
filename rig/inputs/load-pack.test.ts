import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { encodeWav } from "../audio/wav.ts";
import { DEFAULT_CALL_LIMITS } from "../model/limits.ts";
import {
  OPTIONS,
  problemsOf,
  read,
  scratchFolder,
  withCaller,
  withCheck,
  withKeys,
  withSteps,
} from "./inputs.testing.ts";
import { loadPack } from "./load-pack.ts";

const say = (text) => ({ kind: "say", text });
const callerOf = (text) => read(text).pack.scenarios[0].caller;

describe("shorthand is written out", () => {
  test.each([
    ["- Hello", say("Hello")],
    ["- Hang up", say("Hang up")],
    ["- hangUp", { kind: "hangUp" }],
    ["- hang_up: yes", { kind: "hangUp" }],
    ["- { say: Wait, interrupt: 1.5 s }", { ...say("Wait"), interrupt: { afterMs: 1500 } }],
    ["- silence: 800ms", { kind: "silence", lengthMs: 800 }],
    ["- keys: 0 12#", { kind: "keys", keys: "012#" }],
    ['- keys: "{code}#"', { kind: "keys", keys: "{code}#" }],
  ])("the step %j", (written, step) => {
    expect(callerOf(withSteps(written)).steps).toStrictEqual([step]);
  });

  const fallback = { kind: "answer", steps: [say("Sorry?")], final: false };
  test.each([
    [
      "replies: { asked: code, say: [A, B.], final: true }",
      { kind: "answer", asked: ["code"], steps: [say("A"), say("B.")], final: true },
    ],
    ["replies:\n  - otherwise: Sorry?", fallback],
    ["replies:\n  - otherwise: { say: Sorry? }", fallback],
    ["replies:\n  - { otherwise: true, say: Sorry? }", fallback],
    ["replies:\n  - { asked: otherwise, say: Sorry? }", fallback],
    ["otherwise: Sorry?", fallback],
    ["replies:\n  - otherwise: yes", { ...fallback, steps: [say("yes")] }],
    ["replies:\n  - { otherwise: hangUp, final: true }", { kind: "answer", steps: [{ kind: "hangUp" }], final: true }],
    ["replies:\n  - confirm: true", { kind: "confirm", facts: ["code", "surname"] }],
    ["replies:\n  - { asked: right, confirm: code }", { kind: "confirm", asked: ["right"], facts: ["code"] }],
  ])("the reply %j", (written, reply) => {
    expect(callerOf(withCaller(`opening: Hi\n${written}`)).replies).toStrictEqual([reply]);
  });

  test.each([
    ["says: [a, b]\nturn: Last", { kind: "says", phrases: ["a", "b"], need: "all", turn: "last" }],
    ["says: { any: [a, b] }", { kind: "says", phrases: ["a", "b"], need: "any" }],
    ["never-says: { any: a }", { kind: "neverSays", phrases: ["a"] }],
    [
      "calls: look\nwith: { Order_Id: 7 }\ntimes: 2",
      { kind: "calls", tool: "look", with: { Order_Id: 7 }, times: { min: 2, max: 2 } },
    ],
    ["calls: look\ntimes: { max: 1 }", { kind: "calls", tool: "look", times: { min: 0, max: 1 } }],
    ["neverCalls: book\nreturned: false", { kind: "neverCalls", tool: "book", returned: false }],
    [
      "order: [{ calls: look, returned: 1 }, book]",
      { kind: "order", items: [{ tool: "look", returned: 1 }, { tool: "book" }] },
    ],
    ["answer_within: 1min", { kind: "answerWithin", limitMs: 60_000 }],
    [
      "endedBy: agent\nafter: { calls: book, if: { state: { ok: true } } }",
      {
        kind: "endedBy",
        side: "agent",
        after: { kind: "calls", tool: "book", if: { kind: "state", values: { ok: true } } },
      },
    ],
  ])("the check %j", (written, check) => {
    expect(read(withCheck(written)).pack.requirements[0].check).toStrictEqual(check);
  });

  test("lines, limits and a single rule", () => {
    const { pack } = read(
      withKeys(`lines: { cafe: { noise: 10dB }, street: { noise: { snr: -5 dB } } }
limits: { call-length: 2min, turns: 9 }
world: { tools: { look: { once: true, status: 503, delay: 2s, returns: {args.id} } } }`),
    );
    expect(pack.lines).toEqual({ cafe: { noise: { snrDb: 10 } }, street: { noise: { snrDb: -5 } } });
    expect(pack.limits).toEqual({ ...DEFAULT_CALL_LIMITS, callMs: 120_000, turns: 9 });
    expect(pack.world).toStrictEqual({
      state: {},
      tools: { look: [{ once: true, status: 503, delayMs: 2000, returns: "{args.id}" }] },
    });
  });

  test("today is the day in the pack's time zone, unless the pack pins it", () => {
    const days = ["", "timeZone: Asia/Tokyo", "today: 2030-01-02"].map((keys) => read(withKeys(keys)).pack.today);
    expect(days).toEqual(["2031-03-14", "2031-03-15", "2030-01-02"]);
  });
});

describe("a mistake gets one problem, with its place and cure", () => {
  test.each([
    [withSteps("- sya: Hi"), /^9:11 .*Did you mean “say”/],
    [withSteps("- silence: 5"), /^9:20 .*no unit.*5s or 5ms/],
    [withSteps("- hangUp\n- Hi"), /^10:11 .*after hangUp/],
    [withSteps("- { say: Hi, silence: 2s }"), /both say and silence/],
    [withSteps("- { keys: 1, interrupt: 1s }"), /cannot interrupt/],
    [withSteps("- It is {cod}"), /^9:11 .*no fact “cod”.*“code”/],
    [withSteps("- It is {code"), /brace/],
    [withSteps("- keys: 12x"), /keys that a phone lacks/],
    [withSteps('- keys: "{surname}"'), /“surname” has keys that a phone lacks/],
    [withSteps("- play: nowhere.wav"), /^9:17 There is no file .*nowhere\.wav/],
    [withCaller("script: Hi\nvoice: amie"), /^9:14 .*no voice “amie”.*“amy”/],
    [withCaller("script: Hi\nopening: Hi"), /script cannot have opening/],
    [withCaller("replies: { asked: a, say: b }"), /nothing to say first/],
    [withCaller("opening: Hi\nreplies: { say: b }"), /when it is used/],
    [withCaller("opening: Hi\nreplies: { confirm: surnme }"), /“surname”/],
    [withSteps("- Hi").replace("0413", "{ value: 2031-02-30, as: date }"), /not a date/],
    [`${withSteps("- Hi")}    requires: [rr]`, /^10:16 .*no requirement “rr”.*“r”/],
    [`${withSteps("- Hi")}  - { id: a, caller: { script: Hi } }`, /^10:11 Two scenarios/],
    [withCheck("sayz: a"), /^7:5 .*“says”/],
    [withCheck("critical: true"), /no check/],
    [withCheck("says: a\ncalls: look"), /^8:\d+ .*two checks/],
    [withCheck("says: a\nsays: b"), /^8:5 .*twice/],
    [withCheck("neverSays: a\nnever_says: b"), /^8:5 .*twice/],
    [withCheck("says: a\ntimes: 2"), /says takes no times/],
    [withCheck("says: '...'"), /no words/],
    [withCheck("neverSays: []"), /is empty/],
    [withCheck('neverSays: "{code}"'), /cannot quote a fact/],
    [withCheck("state: {}"), /Any state would pass/],
    [withCheck("order: [look]"), /too few items/],
    [withCheck("calls: look\ntimes: { min: 0 }"), /Any number/],
    [withCheck("calls: look\ntimes: { min: 3, max: 1 }"), /min 3 is more than max 1/],
    [withCheck("calls: look\nif: { calls: look }"), /cannot fail/],
    [withCheck("says: a\nbefore: { neverCalls: lok }"), /^8:27 .*no tool “lok”.*“look”/],
    [withCheck("lossUnder: 1%\nafter: { calls: look }"), /lossUnder covers the whole call/],
    [withCheck("judge: true"), /nothing to decide/],
    [withCheck("says: sorry\nwhen: The caller complains"), /says takes no when.*judge/],
    [withCheck("says: sorry\norJudge: It apologises"), /says takes no orJudge.*calls/],
    [withKeys("timeZone: Europe/Londn"), /Europe\/London/],
    [withKeys("limits: { callLength: 9h }"), /from 1s to 60min/],
    [withKeys("lines: { cafe: { noise: 10 } }"), /10dB/],
    [withKeys("format: 2\nshiny: new"), /^1:9 Format 2 is newer/],
    ["name: p\nscenarios: []", /^2:1 .*at least one scenario/],
    ["", /^1:1 The file is empty/],
  ])("%# matching $1", (text, problem) => {
    expect(problemsOf(() => read(text))).toEqual([expect.stringMatching(problem)]);
  });
});

test("problems of typing, shape and reference come at once, in the file's order", () => {
  const text = `${withKeys("descripton: x\ntoday: *1").replace("- Hi", "- It is {cod}")}    requires: q\n    tag: x`;
  expect(problemsOf(() => read(text)).map((problem) => Number.parseInt(problem, 10))).toEqual([1, 2, 11, 12, 13]);
});

test("a problem never carries an escape sequence to the terminal", () => {
  expect(() => read(withKeys('"\\e[2Jx": 1'))).toThrow(/^pack\.yaml:1:1: “\uFFFD\[2Jx” is not a key here/);
});

test("an agent file in a pack's place is named as one", () => {
  const problems = problemsOf(() => read("name: a\nchannels: { sip: { uri: sip:a@127.0.0.1 } }"));
  expect(problems).toEqual([expect.stringContaining("looks like an agent file")]);
});

test("a tool is only looked for when there is a world, and a scenario's world counts", () => {
  const worldless = withCheck("calls: pay").replace(/world.*\n/, "");
  const inScenario = withCheck("calls: pay").replace("id: a,", "id: a, world: { tools: { pay: { status: 204 } } },");
  expect([worldless, inScenario].flatMap((text) => problemsOf(() => read(text)))).toEqual([]);
});

test.each([
  [
    withCheck("says: a").replace("general: true", "general: false"),
    [/No scenario requires “r”/, /No requirement decides/],
  ],
  [withSteps("- Can I have a refund?").replace(/says: \w+/, "replyWithin: 3s"), [/ends in a question/]],
  [withCheck("state: { okk: true }"), [/state never has “okk”/]],
  [withCheck("state: { ok: yes }"), [/never the text “yes”/]],
  [withCheck('neverSays: "/Patel|Smith/i"'), [/not as a pattern/]],
  [withCheck("neverCalls: look\nreturned: { okay: true }"), [/No rule of “look” returns “okay”/]],
  [`${withSteps("- Hi")}    channels: [audoi, sip-new, trunk]`, [/“audoi” is not a rung/]],
  [withCaller("opening: Hi\nreplies: [{ otherwise: Eh }, { asked: a, say: b }]"), [/fits anything/]],
])("what is allowed but unlikely gets a warning (%#)", (text, causes) => {
  expect(read(text).warnings.map(({ cause }) => cause)).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});

describe("files", () => {
  test("a folder's pack is found, and its clips are relative to it", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "pack.yml"), withSteps("- play: cough.wav"));
    writeFileSync(join(folder, "cough.wav"), encodeWav(8000, [new Int16Array(80)]));
    const { pack, file } = await loadPack(folder, OPTIONS);
    expect(file).toBe(join(folder, "pack.yml"));
    expect(pack.scenarios[0].caller.steps).toEqual([{ kind: "play", file: join(folder, "cough.wav") }]);

    writeFileSync(join(folder, "cough.wav"), "not audio");
    await expect(loadPack(folder, OPTIONS)).rejects.toThrow(/pack\.yml:9:17: .*cannot be read as a WAV/);
  });

  test("a path that gives no single readable pack is bad input", async () => {
    const folder = scratchFolder();
    await expect(loadPack(folder, OPTIONS)).rejects.toThrow(/holds no pack\.yaml/);
    await expect(loadPack(join(folder, "x"), OPTIONS)).rejects.toMatchObject({ code: "bad-input" });
    writeFileSync(join(folder, "pack.yaml"), Buffer.from(`\uFEFF${withSteps("- Hi")}`, "utf16le"));
    await expect(loadPack(folder, OPTIONS)).rejects.toThrow(/not UTF-8/);
    writeFileSync(join(folder, "pack.json"), "{}");
    await expect(loadPack(folder, OPTIONS)).rejects.toThrow(/pack\.yaml and pack\.json/);
  });
});
