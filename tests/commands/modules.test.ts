import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve } from "../../adapters/channels/servers.testing.ts";
import { packageRoot } from "../../app/package-root.ts";
import { project } from "../sidetone.testing.ts";

const SECRET = "s3cret-of-the-adapter";
const docs = readFileSync(join(packageRoot, "docs/modules.md"), "utf8");
const [requirements, check, agent, adapter] = [...docs.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
const SCENARIOS = "scenarios: [{ id: asks, caller: { script: [Where is my order?] } }]\n";
const EXAMPLES = {
  "pack.yaml": `name: mine\n${requirements}${SCENARIOS}`,
  "brief.mjs": check,
  "agent.yaml": agent,
  "adapter.mjs": adapter,
};
const NOWHERE = { AGENT_URL: "unused", AGENT_TOKEN: SECRET };
const withSend = (body) =>
  `export default (call) => (call.text("Welcome."), { async sendText(text) { ${body} }, close() {} });`;

test("the docs' examples have the types that the built package gives", () => {
  const wrong = `/** @type {import("sidetone").Check} */\nexport default function wrong(call) { return call.turns; }`;
  const { folder, path } = project({ ...EXAMPLES, "wrong.mjs": wrong });
  mkdirSync(path("node_modules"));
  symlinkSync(packageRoot, path("node_modules/sidetone"));
  const tsc = [join(packageRoot, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--allowJs", "--checkJs"];
  const flags = ["--skipLibCheck", "--module", "nodenext", "brief.mjs", "adapter.mjs", "wrong.mjs"];
  const { stdout } = spawnSync(process.execPath, [...tsc, ...flags], { cwd: folder, encoding: "utf8" });
  expect(new Set(stdout.match(/^\S+(?=\(\d+,\d+\): error)/gm)), stdout).toEqual(new Set(["wrong.mjs"]));
});

test("the docs' adapter holds a call, and their check fails it at the turn that is too long", async () => {
  const onRequest = (_request, response, body) => {
    const ended = JSON.parse(body).text !== "Hello";
    response.end(JSON.stringify({ reply: ended ? `${"Well, ".repeat(60)}it has shipped.` : "Welcome.", ended }));
  };
  const { host, requests } = await serve({ onRequest });
  const { code, report } = await project(EXAMPLES).run(".", [], { AGENT_URL: `http://${host}`, AGENT_TOKEN: SECRET });
  expect(report.calls[0].checks).toMatchObject([{ requirement: "brief", outcome: "failed", cause: "agent", turn: 3 }]);
  expect(code).toBe(1);
  expect(requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
});

test("an adapter's tool call reaches the world, and a check sees it with the state", async () => {
  const { run } = project({
    "agent.yaml": agent,
    "adapter.mjs": withSend(`call.text((await call.tool("look", { id: 7 })).result.say); call.hangUp();`),
    "echo.mjs": `export default ({ tools: [one], state, turns }) =>
      ({ outcome: "passed", reason: JSON.stringify([one.args, state, turns.at(-1).text]) });`,
    "pack.yaml": `name: mine
world: { state: { seen: false }, tools: { look: { set: { seen: true }, returns: { say: It has shipped. } } } }
requirements: { echo: { expect: It looks, general: true, module: echo.mjs } }\n${SCENARIOS}`,
  });
  const { code, report } = await run(".", [], NOWHERE);
  expect(report.calls[0].checks[0].reason).toBe('[{"id":7},{"seen":true},"It has shipped."]');
  expect(code).toBe(0);
});

test("an adapter that crashes is not the agent's fault, and its secret is stored and shown nowhere", async () => {
  const crash = `console.log(call.options.token); setTimeout(() => { throw new Error(call.options.token); });`;
  const { run, path } = project({ ...EXAMPLES, "adapter.mjs": withSend(crash) });
  const { code, report, stdout, stderr } = await run(".", [], NOWHERE);
  expect(report.calls[0]).toMatchObject({ verdict: "error", cause: "rig", attempts: 3 });
  expect(report.calls[0].reason).toContain("nothing caught “${AGENT_TOKEN}”");
  expect(code).toBe(3);
  const stored = readdirSync(path(".sidetone"), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(path(`.sidetone/${name}`), "latin1"));
  expect(stored.join()).toContain("nothing caught");
  expect([stdout, stderr, ...stored].join()).not.toContain(SECRET);
});

test("validate runs no module, and run refuses misshapen ones at their lines before it dials", async () => {
  const { run, sidetone, path } = project({
    ...EXAMPLES,
    "brief.mjs": `import fs from "node:fs"; fs.writeFileSync("ran", ""); export const brief = () => {};`,
    "adapter.mjs": "export default {",
  });
  expect((await sidetone(["validate", ".", "--agent", "agent.yaml"], NOWHERE)).code).toBe(0);
  expect(existsSync(path("ran"))).toBe(false);

  const { code, stderr } = await run(".", [], NOWHERE);
  expect(stderr).toContain("pack.yaml:6:13: The default export of brief.mjs is not a function.");
  expect(stderr).toContain("agent.yaml:5:11: adapter.mjs could not be loaded");
  expect([code, existsSync(path("ran")), existsSync(path(".sidetone"))]).toEqual([2, true, false]);
});

test("a missing adapter is bad input at its line", async () => {
  const { run } = project({ ...EXAMPLES, "agent.yaml": agent.replace("adapter.mjs", "adaptor.mjs") });
  const { code, stderr } = await run(".", [], NOWHERE);
  expect(stderr).toMatch(/agent\.yaml:5:11: There is no file .*adaptor\.mjs/);
  expect(code).toBe(2);
});
