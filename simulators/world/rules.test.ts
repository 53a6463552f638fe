import fc from "fast-check";
import { expect, test } from "vitest";
import { applyRules } from "./rules.ts";

/** The rulings of one tool on successive requests. */
function rulings(rules, state, ...requests) {
  let progress = { state, spent: [] };
  return requests.map((args) => {
    const ruling = applyRules({ tool: rules }, progress, "tool", args);
    progress = ruling.progress ?? progress;
    return { ...ruling, state: progress.state };
  });
}

test("the first rule whose arguments and state fit answers", () => {
  const rules = [
    { if: { verified: true }, returns: "again" },
    { when: { code: "0413" }, set: { verified: true }, returns: "yes" },
    { returns: "no", status: 403 },
  ];
  const answers = rulings(rules, {}, { code: 413 }, { code: "0413", more: 1 }, {});
  expect(answers.map(({ status, result }) => `${status} ${result}`)).toEqual(["403 no", "200 yes", "200 again"]);
});

test("a once rule fits only the first time, and then nothing fits", () => {
  expect(rulings([{ once: true }], {}, {}, {}).map(({ status }) => status)).toEqual([200, 422]);
});

test("an unknown tool is told the known ones", () => {
  const ruling = applyRules({ find: [], book: [] }, { state: {}, spent: [] }, "constructor", {});
  expect(ruling).toEqual({ status: 404, result: { error: expect.stringContaining("find and book") } });
});

test("set merges deeply, add appends, and the answer sees the new state", () => {
  const start = { who: { name: "Ann", city: "Leeds", notes: ["a"] } };
  const rule = {
    set: { who: { city: "{args.city}" } },
    add: { who: { notes: ["b", "left {state.who.city}"] }, moves: { to: "{args.city}" } },
    returns: "{state.who.name} is in {state.moves.0.to}",
  };
  const [{ state, result }] = rulings([rule], start, { city: "York" });
  expect(state).toEqual({
    who: { name: "Ann", city: "York", notes: ["a", "b", "left Leeds"] },
    moves: [{ to: "York" }],
  });
  expect(result).toBe("Ann is in York");
  expect(start).toEqual({ who: { name: "Ann", city: "Leeds", notes: ["a"] } });
});

test("a whole quotation keeps its type, and one inside text becomes text", () => {
  const returns = ["{args.n}", "n={args.n}", "{args.none}", "<{args.none}>", "{args.toString}", "{other}"];
  expect(rulings([{ returns }], {}, { n: 2 })[0].result).toEqual([2, "n=2", null, "<>", null, "{other}"]);
});

test("whatever the agent sends comes back unexpanded", () => {
  const rule = { set: { x: "{args.x}" }, add: { all: "{args.x}" }, returns: ["{state.x}", "{state.all.0}"] };
  const sent = fc.oneof(fc.jsonValue(), fc.constantFrom("{state.pin}", "a {state.pin} $&", { y: "{state.pin}" }));
  fc.assert(
    fc.property(sent, (x) => {
      expect(rulings([rule], { pin: 1 }, { x })[0].result).toEqual([x, x]);
    }),
    { seed: 1 },
  );
  expect(rulings([{ returns: "<{args.x}>" }], { pin: 1 }, { x: "{state.pin}$&" })[0].result).toBe("<{state.pin}$&>");
});

test("a key named __proto__ is only a key", () => {
  const text = '{"who":{"__proto__":{"admin":true}}}';
  const [{ state }] = rulings([{ set: { who: "{args.who}" } }], { who: {} }, JSON.parse(text));
  expect(JSON.stringify(state)).toBe(text);
  expect([state.who.admin, {}.admin]).toEqual([undefined, undefined]);
});
