// Compiles the source into dist/.
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { bundleValidate } from "./bundle-validate.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc"], { cwd: root, stdio: "inherit" });
process.exitCode = tsc.status ?? 1;

const MIGRATIONS = "adapters/store/migrations";
cpSync(join(root, MIGRATIONS), join(root, "dist", MIGRATIONS), { recursive: true });

await bundleValidate(root);

// The scripts and styles of the desk, and of the HTML report, which `toHtml` puts inside each page.
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: [
    "reports/web/report.tsx",
    "reports/web/report.css",
    "reports/web/desk/desk.tsx",
    "reports/web/desk/desk.css",
  ],
  entryNames: "[name]",
  outdir: "dist/reports/bundle",
  bundle: true,
  minify: true,
  metafile: true,
  target: ["chrome123", "firefox120", "safari17.5"],
  banner: { js: "/*! Includes Preact, copyright Jason Miller, MIT licence. */" },
});

// One careless import brings every check with it, and doubles the script that each page must start.
const stray = Object.keys(metafile.inputs).find((path) => /^rig\/(?:checks|words)\//.test(path));
if (stray)
  throw new Error(`${stray} is in a browser bundle. Move what the page needs to a file that imports no checks.`);
