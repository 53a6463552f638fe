// Installs the outside peers, then runs the interop tests with any further arguments.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
// Nothing can be fetched from inside the namespace.
import "./install-interop.mjs";
import { withLoopbackOnly } from "./tools.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--project", "interop"];

const [command, ...args] = withLoopbackOnly([...vitest, ...process.argv.slice(2)]);
process.exitCode = spawnSync(command, args, { cwd: root, stdio: "inherit" }).status ?? 1;
