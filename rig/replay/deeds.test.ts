import { expect, test } from "vitest";
import { deedsOf, differenceOf, withLateReports } from "./deeds.ts";

const tool = (name, args = {}) => ({ kind: "tool", name, args });
const GUARD = { kind: "mechanism", name: "guard", reported: true };

test.each([
  [[tool("verify"), tool("look")], [tool("verify"), tool("look")], undefined],
  [[tool("verify"), tool("look")], [tool("look")], "Gone: verify."],
  [[tool("book")], [tool("book"), tool("book")], "New: book."],
  [[tool("book", { at: 4 })], [tool("book", { at: 5 })], 'Gone: book {"at":4}. New: book {"at":5}.'],
  [
    [tool("verify"), tool("look")],
    [tool("look"), tool("verify")],
    "The order was verify and look, and is look and verify.",
  ],
  [[GUARD, tool("look")], [tool("look"), GUARD], undefined],
  [[GUARD], [], "Gone: the mechanism guard."],
])("%j against %j: %s", (earlier, today, change) => {
  expect(differenceOf(earlier, today)).toBe(change);
});

test("a report that comes a turn late is no change, and a request that does is one", () => {
  expect(withLateReports([[], [GUARD]], [[GUARD], []])).toEqual([[GUARD], []]);
  expect(withLateReports([[], [tool("look")]], [[tool("look")], []])).toEqual([[], [tool("look")]]);
});

test("arguments are copied, without what is new in every call", () => {
  const given = "11111111-1111-1111-1111-111111111111";
  const args = {
    ...{ call: "c7", key: "22222222-2222-2222-2222-222222222222", given, items: ["tea"] },
    ...{ at: "2026-03-01T10:00:02Z", pickUp: "2026-03-02T10:00:00Z" },
  };
  const events = [{ type: "tool", atMs: 1, tool: "book", args }];
  const log = {
    job: { id: "c7", world: { given } },
    attempt: 1,
    startedAt: "2026-03-01T10:00:00Z",
    ending: { atMs: 9000 },
    events,
  };

  const [deed] = deedsOf(events, [], log);
  args.items.push("jam");

  expect(deed.args).toEqual({ ...args, call: "[call id]", key: "[new id]", at: "[now]", items: ["tea"] });
});
