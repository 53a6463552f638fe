import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { read } from "../../rig/inputs/inputs.testing.ts";
import { STARTER_PACK } from "../cli/init-starter.ts";
import { openPack, shippedPack } from "../packs.ts";
import { errorsIn, mended, proofOf, WEAK } from "./prove.testing.ts";
import { provePack } from "./prove-pack.ts";

test.each(readdirSync(shippedPack("")))("%s has no survivor, and each of its requirements can fail", async (name) => {
  const proof = await provePack((await openPack(name)).pack);

  expect(errorsIn(proof)).toEqual([]);
  expect(proof.verdict).toBe("proved");
  expect(proof.requirements.filter(({ trippedBy }) => !trippedBy)).toEqual([]);
});

test("the starter is proved without a warning", async () => {
  expect(await proofOf(STARTER_PACK)).toMatchObject({ verdict: "proved", gaps: [] });
});

describe("a weak pack", () => {
  test("is exposed", async () => {
    const proof = await proofOf(WEAK);

    expect(proof.verdict).toBe("failed");
    expect(errorsIn(proof).toSorted()).toEqual([
      "cannot-fail: No damage makes not-slow fail.",
      "survivor: No check in the pack notices an agent that hangs up in the middle of its goodbye.",
      "survivor: No check in the pack notices an agent that loses the start of its greeting.",
      "survivor: No check notices an agent that calls lookup_order before verify_code.",
      "survivor: No check notices an agent that never calls verify_code, and talks as if it had.",
      "survivor: No check notices an agent that swaps a digit of the code that it sends to verify_code.",
    ]);
    expect(proof.gaps.at(-1)).toMatchObject({ severity: "warning", requirement: "no-promises" });
  });

  test("is proved once each suggestion has been taken", async () => {
    const pack = WEAK.replace("5min", "4s");

    expect(errorsIn(await proofOf(mended(pack, (await proofOf(pack)).gaps)))).toEqual([]);
  });
});

const shop = (requirements, { tools = "{}", facts = "{}", say = "Hello there" } = {}) => `
name: shop
world: { tools: ${tools} }
requirements: { ${Object.entries(requirements).map(([id, check]) => `${id}: { expect: e, general: true, ${check} }`)} }
scenarios: [{ id: a, channels: text, caller: { facts: ${facts}, script: ["${say}", Goodbye] } }]`;

describe("damage", () => {
  const BOOKING = { tools: "{ book_table: { returns: { ok: true } } }" };
  const FEE = { tools: "{ find_fee: { returns: { fee: 15 } } }" };

  test.each([
    ["repeats its call of book_table", { r: "calls: book_table" }, BOOKING, "times: 1"],
    ["says “18” where the fee is “15”", { r: "calls: find_fee" }, FEE, 'says: "15"'],
    ["says and does nothing at all", { r: "neverSays: Rumpelstiltskin" }, {}, "replyWithin: 8s"],
    ["only says “Okay, I see”", { r: "replyWithin: 4s", s: "neverSays: Rumpelstiltskin" }, {}, "says:"],
  ])("an agent that %s survives, and the suggestion catches it", async (what, requirements, world, written) => {
    const pack = shop(requirements, world);
    const survivors = async (yaml) => (await proofOf(yaml)).gaps.filter(({ message }) => message.includes(what));
    const found = await survivors(pack);

    expect(found).toMatchObject([{ severity: "error", suggestion: { yaml: expect.stringContaining(written) } }]);
    expect(await survivors(mended(pack, found))).toEqual([]);
  });

  test("a second lookup hurts nobody, and is listed without being counted", async () => {
    const { scenarios, verdict } = await proofOf(shop({ r: "calls: find_fee", s: 'says: "15"' }, FEE));

    expect(verdict).toBe("proved");
    expect(scenarios[0].harmless).toEqual(["repeats its call of find_fee: the world ends up the same"]);
  });

  test("a requirement that is only feedback does not excuse a survivor", async () => {
    const pack = shop({ r: "calls: book_table", s: "calls: book_table, times: 1, feedback: true" }, BOOKING);

    expect(errorsIn(await proofOf(pack))).toEqual([expect.stringContaining("repeats its call of book_table")]);
  });
});

describe("a caller and a world", () => {
  const clinic = (awaited, given) =>
    shop(
      { finds: "calls: find, returned: { ok: true }" },
      {
        tools: `{ find: [{ when: { key: "${awaited}" }, returns: { ok: true } }, { returns: { ok: false } }] }`,
        facts: `{ key: "${given}" }`,
        say: "It is {key}.",
      },
    );

  test.each([
    ["739204", "739205"],
    ["Smyth", "Jones"],
    ["1980-02-01", "1980-02-02"],
    ["ann@example.com", "anne@example.com"],
  ])("contradict each other when one waits for %s and the other gives %s", async (awaited, given) => {
    const [first] = (await proofOf(clinic(awaited, given))).gaps;

    expect(first).toMatchObject({ kind: "contradiction", severity: "error", scenarios: ["a"] });
    expect(first.message).toContain(`“${awaited}”, but the caller gives “${given}”`);
  });

  test.each([
    ["739204", "739204"],
    ["LHR", "Heathrow"],
    ["London Heathrow", "Heathrow"],
    ["2031-03-15", "tomorrow"],
  ])("agree when an agent could make %s of %s", async (awaited, given) => {
    expect(errorsIn(await proofOf(clinic(awaited, given)))).toEqual([]);
  });
});

test.each([
  ["unpassable", shop({ r: "says: pickles", s: "neverSays: pickles" })],
  ["cannot-fail", shop({ r: "replyWithin: 4s", s: "yieldsWithin: 1s" })],
  ["no-scenario", shop({ r: "replyWithin: 4s", s: "endedBy: agent" }).replace("general: true, endedBy", "endedBy")],
])("a gap of the kind %s fails the proof", async (kind, pack) => {
  const { verdict, gaps } = await proofOf(pack);

  expect(verdict).toBe("failed");
  expect(gaps.filter(({ severity }) => severity === "error")).toMatchObject([{ kind }]);
});

test("a requirement that needs a judge, with none at hand, leaves the proof incomplete", async () => {
  const proof = await proofOf(shop({ r: "replyWithin: 4s", s: "judge: The agent is kind" }));

  expect(proof).toMatchObject({ verdict: "incomplete", requirements: [{ status: "proved" }, { status: "untried" }] });
});

test("no secret fact is in a proof", async () => {
  const proof = await proofOf(WEAK.replace("as: digits", "as: digits, secret: true"));

  expect(errorsIn(proof).join()).toContain("swaps a digit");
  expect(JSON.stringify(proof)).not.toMatch(/73920/);
});

describe("coverage", () => {
  const reached = ({ coverage }) =>
    coverage.axes.map(({ values }) => values.flatMap(({ value, scenarios }) => (scenarios.length > 0 ? value : [])));

  test("has what a scenario declares, and what its line, steps and world show", async () => {
    const proof = await proofOf(`
name: p
requirements: { r: { expect: e, general: true, replyWithin: 4s } }
scenarios:
  - id: a
    journey: refunds
    covers: { who: child, attack: abuse, method: sympathy }
    line: { noise: 10dB }
    world: { tools: { look: { status: 503 } } }
    caller: { script: [{ silence: 5s }, { keys: "1" }, Goodbye] }`);

    expect(reached(proof)).toEqual([
      ...[["refunds"], ["child"], ["tool-fails"], ["noise", "keypad"]],
      ...[["silence"], ["abuse"], ["sympathy"], ["single"]],
    ]);
  });

  test("misses no common situation once a pack includes the shipped ones, and the starter is still proved", async () => {
    const missing = ({ coverage }) => coverage.situations.filter(({ scenarios }) => scenarios.length === 0);
    const including = STARTER_PACK.replace(
      "# include: [common-situations]",
      `include: ${shippedPack("common-situations")}`,
    );
    const proof = await provePack(read(including).pack);

    expect(missing(await proofOf(STARTER_PACK))).toHaveLength(11);
    expect(missing(proof)).toEqual([]);
    expect(errorsIn(proof)).toEqual([]);
  });
});
