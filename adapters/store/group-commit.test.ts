import { expect, test } from "vitest";
import { committingTogether } from "./group-commit.ts";

function setUp() {
  const commits = [];
  let open = [];
  const writeSoon = committingTogether((work) => {
    open = [];
    work();
    commits.push(open);
  });
  const add = (row) =>
    writeSoon(() => {
      if (row === "bad") throw new Error("refused");
      open.push(row);
    }).then(() => commits.flat().includes(row));
  return { commits, add };
}

test("writes of one turn share a commit, and none resolves before it", async () => {
  const { commits, add } = setUp();
  expect(await Promise.all([add("a"), add("b")])).toEqual([true, true]);
  await add("c");
  expect(commits).toEqual([["a", "b"], ["c"]]);
});

test("a write that fails takes no other with it", async () => {
  const { commits, add } = setUp();
  const outcomes = await Promise.allSettled([add("a"), add("bad"), add("b")]);
  expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(commits.flat()).toEqual(["a", "b"]);
});
