import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packageRoot } from "../../app/package-root.ts";
import { project } from "../sidetone.testing.ts";

// npm's own variables describe this checkout, and would leak into the new project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
);
const exec = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;

const USES_THE_LIBRARY = `import { validate } from "sidetone"; console.log((await validate("order-status")).errors.length);`;

test.each([
  [
    "a tarball",
    async (folder) =>
      `${folder}/${JSON.parse(await exec(packageRoot, "npm", "pack", "--json", "--pack-destination", folder))[0].filename}`,
  ],
  ["a git URL", async () => `git+file://${packageRoot}`],
])("installed from %s in an empty folder, the demo and the library run", async (_, source) => {
  const { folder } = project({ "package.json": { private: true, allowScripts: { "better-sqlite3": true } } });
  await exec(folder, "npm", "install", "--allow-git=all", await source(folder));

  expect(await exec(folder, "npx", "--no", "sidetone", "demo")).toContain("The planted fault was found");
  expect(await exec(folder, "node", "--input-type=module", "--eval", USES_THE_LIBRARY)).toBe("0\n");
});
