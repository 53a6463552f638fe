import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { requirementsFor } from "../../checks/assess.ts";
import { OPTIONS, problemsOf, scratchFolder } from "../inputs.testing.ts";
import { parsePack } from "../load-pack.ts";

const pack = (name, more = "") => `name: ${name}
${more}
requirements:
  of-${name}: { expect: e, general: true, says: ${name} }
scenarios:
  - { id: ${name}, caller: { script: Hi } }
`;

function load(text, files = {}) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  writeFileSync(join(folder, "pack.yaml"), text);
  return parsePack(text, join(folder, "pack.yaml"), { ...OPTIONS, shipped: join(folder, "shipped") });
}
const SHIPPED = { "shipped/guest/pack.yaml": pack("guest") };
const idsOf = (items) => items.map(({ id }) => id);

test("the host's general requirements reach a guest's scenarios, and the guest's stay with its own", () => {
  const { pack: whole, warnings } = load(pack("host", "include: guest"), SHIPPED);

  expect(warnings).toEqual([]);
  expect(idsOf(requirementsFor(whole, "host"))).toEqual(["of-host"]);
  expect(idsOf(requirementsFor(whole, "guest"))).toEqual(["of-host", "of-guest"]);
});

test("the host replaces a guest's requirement or scenario by its id", () => {
  const host = pack("host", "include: guest");
  const { pack: reworded } = load(host.replace("of-host", "of-guest"), SHIPPED);
  const { pack: replaced } = load(host.replace("id: host", "id: guest"), SHIPPED);

  expect(reworded.requirements).toMatchObject([{ id: "of-guest", check: { phrases: ["host"] } }]);
  expect([idsOf(replaced.scenarios), idsOf(replaced.requirements)]).toEqual([["guest"], ["of-host"]]);
});

test("the worlds are one, with the host's state and rules first, and the host may name a guest's tool", () => {
  const guest = pack(
    "guest",
    "world: { state: { a: 1, b: 1 }, tools: { look: { returns: 1 }, book: { returns: 1 } } }",
  );
  const host = pack("host", "include: ./more\\guest.yaml\nworld: { state: { a: 2 }, tools: { look: { returns: 2 } } }");
  const { world } = load(host.replace("says: host", "calls: book"), { ...SHIPPED, "more/guest.yaml": guest }).pack;

  expect(world).toEqual({
    state: { a: 2, b: 1 },
    tools: { look: [{ returns: 2 }, { returns: 1 }], book: [{ returns: 1 }] },
  });
});

test("a pack that two guests include comes once", () => {
  const files = { ...SHIPPED, "a.yaml": pack("a", "include: guest"), "b.yaml": pack("b", "include: guest") };

  expect(idsOf(load(pack("host", "include: [a.yaml, b.yaml]"), files).pack.scenarios)).toEqual([
    "host",
    "a",
    "guest",
    "b",
  ]);
});

test.each([
  ["gest", {}, /^2:10 There is no pack “gest” to include. Did you mean “guest”\?/],
  ["a.yaml", { "a.yaml": pack("a", "include: pack.yaml") }, /leads back to this pack/],
  ["a.yaml", { "a.yaml": pack("a", "language: es") }, /another language/],
  ["[guest, a.yaml]", { "a.yaml": pack("a").replace("of-a", "of-guest") }, /different requirements with the id/],
  [`[${Array(51).fill("guest")}]`, {}, /at most 50/],
])("a bad include (%#) is refused with its cause", (include, files, problem) => {
  expect(problemsOf(() => load(pack("host", `include: ${include}`), { ...SHIPPED, ...files }))).toEqual([
    expect.stringMatching(problem),
  ]);
});
