// Compiles the source into dist/.
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc"], { cwd: root, stdio: "inherit" });
process.exitCode = tsc.status ?? 1;

const MIGRATIONS = "adapters/store/migrations";
cpSync(join(root, MIGRATIONS), join(root, "dist", MIGRATIONS), { recursive: true });

// The scripts and styles of the desk, and of the HTML report, which `toHtml` puts inside each page.
await build({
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
  target: ["chrome123", "firefox120", "safari17.5"],
  banner: { js: "/*! Includes Preact, copyright Jason Miller, MIT licence. */" },
});
