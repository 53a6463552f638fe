import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { editorSchemas } from "../../rig/inputs/editor-schemas.ts";
import { OPTIONS, scratchFolder } from "../../rig/inputs/inputs.testing.ts";
import { loadAgent } from "../../rig/inputs/load-agent.ts";
import { loadPack } from "../../rig/inputs/load-pack.ts";
import { RUNGS } from "../../rig/model/agent.ts";
import { packageRoot } from "../package-root.ts";
import { PROTOCOLS } from "../protocols.ts";
import { writeStarter } from "./init.ts";
import { STARTER_AGENT, STARTER_PACK } from "./init-starter.ts";

const schemaIn = (file) => JSON.parse(readFileSync(file, "utf8"));
const accepts = (schema, text) =>
  new Ajv({ strict: false, validateFormats: false }).validate(schema, parse(text, { merge: true }));

test("the starter loads without a warning, and has a channel on every rung", async () => {
  const [pack, agent] = await writeStarter(join(scratchFolder(), "new", "folder"));
  expect((await loadPack(pack, OPTIONS)).warnings).toEqual([]);
  const { channels } = await loadAgent(agent, { protocols: PROTOCOLS, env: {} });
  expect(channels.map(({ rung }) => rung)).toEqual(RUNGS);
});

test("each starter file names a schema that exists and accepts it", async () => {
  for (const file of await writeStarter(scratchFolder())) {
    const text = readFileSync(file, "utf8");
    const [, reference] = /^# yaml-language-server: \$schema=(.+)/.exec(text);
    expect(accepts(schemaIn(new URL(reference)), text)).toBe(true);
  }
});

test.each(["pack.yaml", "agent.yaml"])("nothing is written when %s exists", async (name) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, name), "mine");
  await expect(writeStarter(folder)).rejects.toMatchObject({ code: "bad-input" });
  expect(readdirSync(folder)).toEqual([name]);
  expect(readFileSync(join(folder, name), "utf8")).toBe("mine");
});

describe("the schemas for editors", () => {
  const schemas = editorSchemas(PROTOCOLS);

  test.each(Object.keys(schemas))("%s is current (to renew: npm run build && node scripts/schemas.mjs)", (name) => {
    expect(schemaIn(join(packageRoot, "schemas", name))).toEqual(schemas[name]);
  });

  test("they accept the shipped pack", () => {
    const text = readFileSync(join(packageRoot, "packs/order-status/pack.yaml"), "utf8");
    expect(accepts(schemas["pack.schema.json"], text)).toBe(true);
  });

  test.each([
    ["pack", STARTER_PACK.replace("replyWithin: 4s", "replyWithn: 4s")],
    ["pack", STARTER_PACK.replace("replyWithin: 4s", "replyWithin: 4")],
    ["pack", STARTER_PACK.replace("name: my-first-pack", "")],
    ["agent", STARTER_AGENT.replace("sampleRate", "sampelRate")],
    ["agent", `${STARTER_AGENT}fingerprints: [prompt.md]`],
  ])("they mark a mistake in the %s (%#)", (kind, text) => {
    expect(accepts(schemas[`${kind}.schema.json`], text)).toBe(false);
  });
});
