// Compiles the source into dist/.
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc"], { cwd: root, stdio: "inherit" });
process.exitCode = tsc.status ?? 1;

const MIGRATIONS = "adapters/store/migrations";
cpSync(join(root, MIGRATIONS), join(root, "dist", MIGRATIONS), { recursive: true });
