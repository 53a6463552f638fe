// Installs the outside peers, then runs the interop tests with any further arguments.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { installActionlint } from "../tests/interop/actionlint/install.mjs";
import { installLlama } from "../tests/interop/llama/install.mjs";
import { installPipecat } from "../tests/interop/pipecat/install.mjs";
import { installPeers } from "./install-peers.mjs";
import { installMediasoupWorker } from "./mediasoup-worker.mjs";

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

try {
  // Nothing can be fetched from inside the namespace.
  installPeers();
  await installPipecat();
  installLlama();
  installActionlint();
  await installMediasoupWorker();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
const [command, ...args] = [...isolation(), ...vitest, ...process.argv.slice(2)];
process.exitCode = spawnSync(command, args, { cwd: root, stdio: "inherit" }).status ?? 1;
