// Installs the outside peers, then runs the interop tests with any further arguments.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
// Nothing can be fetched from inside the namespace.
import "./install-interop.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--project", "interop"];

/** baresip opens wildcard sockets whatever it is told, so the tests get a network that has only loopback. */
function isolation() {
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  const args = [...asRoot, "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  if (spawnSync("unshare", [...args, "true"]).status === 0) return ["unshare", ...args];
  console.warn("No network namespace could be made, so baresip's ports are open to the network while it runs.");
  return [];
}

const [command, ...args] = [...isolation(), ...vitest, ...process.argv.slice(2)];
process.exitCode = spawnSync(command, args, { cwd: root, stdio: "inherit" }).status ?? 1;
