import { createHash } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../../adapters/channels/servers.testing.ts";
import { assess } from "../../rig/checks/assess.ts";
import { agent, call, caller, ending, job, tool, unclaimed } from "../../rig/checks/call.testing.ts";
import { problemsOf, read, scratchFolder, withCheck } from "../../rig/inputs/inputs.testing.ts";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";
import { MODULE_LIMIT_MS } from "./ask.ts";
import { checkModules } from "./checks.ts";

const TALK = [caller("Where is my order?"), agent("It has shipped.")];
const PASSES = `export default () => ({ outcome: "passed", reason: "Fine." });`;

function packWith(code, keys = "module: mine.mjs") {
  const folder = scratchFolder();
  const file = join(folder, "mine.mjs");
  writeFileSync(file, code);
  return { file, load: () => read(withCheck(keys), join(folder, "pack.yaml")).pack };
}

async function assessed({ requirements }, { steps = TALK, env = {}, clock = undefined } = {}) {
  const runModule = checkModules({ env, clock }, (text) => text);
  return (await assess({ ...call(...steps), requirements, runModule })).assessment;
}

test.each([
  ["throws", `() => { throw new Error("Oops"); }`, "mine.mjs threw “Oops”"],
  ["exits", "() => process.exit(0)", "ended its process (exit code 0)"],
  ["returns nothing", "() => {}", "returned nothing"],
  ["returns true", "() => true", "it must return { outcome, reason }"],
  ["misspells its outcome", `() => ({ outcome: "pass", reason: "Fine." })`, "its outcome must be"],
  ["gives no reason", `() => ({ outcome: "failed", reason: " " })`, "its reason must be"],
  ["points past the turns", `() => ({ outcome: "failed", reason: "No.", turn: 2 })`, "one of the call's 2 turns"],
])("a check that %s is an error of the assessment", async (_name, code, reason) => {
  expect(await assessed(packWith(`export default ${code};`).load())).toMatchObject({
    verdict: "error",
    cause: "assessment",
    reason: expect.stringContaining(reason),
  });
});

test("a check that never ends is stopped", async () => {
  const code = `import fs from "node:fs"; export default () => { fs.writeFileSync(process.argv[2] + ".ran", ""); for (;;); };`;
  const [{ file, load }, clock] = [packWith(code), new VirtualClock()];
  const assessment = assessed(load(), { clock });
  await until(() => expect(existsSync(`${file}.ran`)).toBe(true));
  await clock.advance(MODULE_LIMIT_MS);
  expect(await assessment).toMatchObject({ verdict: "error", reason: expect.stringContaining("not finish in 30 s") });
});

test("the pack pins a check's hash, and a file that has changed since decides nothing", async () => {
  const { file, load } = packWith(PASSES);
  const pack = load();
  expect(pack.requirements[0].check).toMatchObject({ file, sha256: createHash("sha256").update(PASSES).digest("hex") });
  expect((await assessed(pack)).verdict).toBe("passed");
  writeFileSync(file, `${PASSES}\n`);
  expect(await assessed(pack)).toMatchObject({ verdict: "error", reason: expect.stringContaining("has changed") });
});

test("a variable in the options reaches the check, and stays out of the pack and the reason", async () => {
  const code = `export default (_, { token }) => ({ outcome: "failed", reason: token + " has " + token.length });`;
  const pack = packWith(code, 'module: mine.mjs\noptions: { token: "${MINE}" }').load();
  expect(pack.requirements[0].check.options).toEqual({ token: "${MINE}" });
  expect((await assessed(pack, { env: { MINE: "hunter22" } })).reason).toBe("${MINE} has 8");
});

test.each([
  ["no world is served", [job({ world: undefined }), ...TALK]],
  ["a request may have been this call's", [...TALK, tool("look"), unclaimed("book")]],
])("where %s, the tools and state are null and not empty", async (_name, steps) => {
  const code = `export default ({ tools, state }) => ({ outcome: "inconclusive", reason: tools + " " + state });`;
  expect((await assessed(packWith(code).load(), { steps })).reason).toBe("null null");
});

test.each([
  [undefined, "inconclusive"],
  [1, "failed"],
])("in a call that the caller lost, a failure at turn %s is %s", async (turn, verdict) => {
  const pack = packWith(`export default () => ({ outcome: "failed", reason: "No.", turn: ${turn} });`).load();
  expect((await assessed(pack, { steps: [...TALK, ending({ reason: "caller-lost" })] })).verdict).toBe(verdict);
});

test("a module can be the condition of another check", async () => {
  const pack = packWith(PASSES, "says: delivered\nif: { module: mine.mjs }").load();
  expect((await assessed(pack)).verdict).toBe("failed");
});

test.each([
  ["module: other.mjs", /^7:13 There is no file .*other\.mjs/],
  ["module: .", /^7:13 .* is not a file/],
  ["module: mine.mjs\nafter: { says: hello }", /^8:5 module covers the whole call/],
  ["says: hello\nbefore: { module: mine.mjs }", /^8:23 A module cannot stand under before/],
  ["module: mine.mjs\noptions: { API_KEY: abc123 }", /^8:25 This looks like a secret/],
  ["says: hello\noptions: { a: 1 }", /says takes no options/],
])("%j is refused at its line", (keys, problem) => {
  expect(problemsOf(packWith(PASSES, keys).load)).toEqual([expect.stringMatching(problem)]);
});
