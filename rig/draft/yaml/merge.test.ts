import fc from "fast-check";
import { expect, test } from "vitest";
import { readSource } from "../../inputs/yaml/source.ts";
import { dataOf } from "../../inputs/yaml/tree.ts";
import { emptyDraft } from "../draft.ts";
import { merge } from "./merge.ts";
import { render } from "./render.ts";

const dataIn = (text) => dataOf(readSource(text, "pack.yaml").tree);

const BASE = `name: p
requirements:
  # The brief: one
  a:
    expect: One
    says: hello
  b:
    expect: Two
    says: bye
scenarios:
  - id: s
    caller:
      opening: Hi
    requires: [a]
`;

test.each([
  ["a comment and another key", ["hello", "hello # theirs"], ["One", "Uno"]],
  ["a comment beside the draft's", ["  a:", "  # Mine\n  a:"], ["brief: one", "brief: uno"]],
  ["a code with a leading zero", ["Hi", "0413"], ["Two", "Dos"]],
  ["odd spacing", ["opening: Hi", "opening:     'Hi'"], ["Two", "Dos"]],
  ["an anchor", ["says: bye", "says: &word bye"], ["One", "Uno"]],
  ["a key of the author's", ["name: p", "name: p\ntimeZone: Europe/Paris"], ["hello", "hi"]],
  ["a deletion", [/ {2}b:\n.*\n.*\n/, ""], ["One", "Uno"]],
])("%s: both sides' changes are kept, to the byte", (_, own, drafted) => {
  const ours = BASE.replace(...own);

  expect(merge(BASE, ours, BASE.replace(...drafted))).toEqual({ text: ours.replace(...drafted), kept: [] });
});

test.each([
  ["CRLF and a byte-order mark", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["four spaces", (text) => text.replace(/^ +/gm, "$&$&").replace("- id", "-   id")],
])("a file with %s stays so", (_, saved) => {
  expect(merge(BASE, saved(BASE), BASE.replace("One", "Uno")).text).toBe(saved(BASE.replace("One", "Uno")));
});

test("half of the author's check is never joined to half of the draft's", () => {
  const ours = BASE.replace("says: hello", "neverSays: hello");
  const { text, kept } = merge(BASE, ours, BASE.replace("says: hello", "says: hi\n    turn: first"));

  expect([text, kept.map(({ why }) => why)]).toEqual([ours, ["edited", "edited"]]);
});

test("both sides can add to what a scenario requires", () => {
  const { text } = merge(BASE, BASE.replace("[a]", "[a, mine]"), BASE.replace("[a]", "[b]"));

  expect(dataIn(text).scenarios[0].requires).toEqual(["mine", "b"]);
});

test("what the draft withdraws stays if the author has commented on it, or uses it", () => {
  const without = BASE.replace(/ {2}b:\n.*\n.*\n/, "");
  const [commented, using] = [BASE.replace("  b:", "  # Keep\n  b:"), BASE.replace("[a]", "[a, b]")];

  expect(merge(BASE, BASE, without).text).toBe(without);
  expect(merge(BASE, commented, without)).toMatchObject({ text: commented, kept: [{ why: "edited-and-withdrawn" }] });
  expect(merge(BASE, using, without)).toMatchObject({ text: using, kept: [{ why: "in-use" }] });
});

test("whatever the words, the author's change to an entry wins, and the draft's stands elsewhere", () => {
  const words = fc.oneof(
    fc.stringMatching(/^[!-~][ -~]{0,12}[!-~]$/),
    fc.constantFrom("0413", "no", "1e3", "12.50", "a: b", "*a", "# c", "“q”", "true"),
  );
  const side = fc.dictionary(fc.constantFrom("a", "b", "c"), words, { noNullPrototype: true });
  const file = (entries) =>
    render({
      ...emptyDraft("p", "schema.json"),
      requirements: Object.entries({ z: "fixed", ...entries }).map(([id, text]) => ({
        id,
        origin: "brief",
        written: { expect: text },
        assumptions: [text],
      })),
      scenarios: [{ id: "s", origin: "model", written: { caller: { opening: "Hi" } }, assumptions: [] }],
    });
  fc.assert(
    fc.property(side, side, fc.subarray(["a", "b", "c"]), side, (base, edits, deleted, next) => {
      const own = Object.fromEntries(Object.entries({ ...base, ...edits }).filter(([id]) => !deleted.includes(id)));
      const { requirements } = dataIn(merge(file(base), file(own), file(next)).text);
      for (const id of "abc") expect(requirements[id]?.expect).toBe(own[id] === base[id] ? next[id] : own[id]);
    }),
    { seed: 1, numRuns: 40 },
  );
});
