// Installs livekit-server and LiveKit's agent framework in Sidetone's cache.
import { spawnSync } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../../../scripts/tools.mjs";
import { installModels, installPython } from "../pipecat/install.mjs";

const VERSION = "1.9.11";

/** Neither Debian nor conda-forge has a build, so it is made from its Go module. */
function installServer() {
  const server = join(cacheFolder, "livekit", `livekit-server-${VERSION}`);
  if (existsSync(server)) return server;
  console.error(`Building ${server}, which takes some minutes.`);
  const go = (cwd, ...args) => spawnSync("go", args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  const fetched = go(undefined, "mod", "download", "-json", `github.com/livekit/livekit-server@v${VERSION}`);
  const draft = `${server}.${process.pid}`;
  if (fetched.status !== 0 || go(JSON.parse(fetched.stdout).Dir, "build", "-o", draft, "./cmd/server").status !== 0) {
    throw new Error(
      "livekit-server could not be built. That needs Go 1.24 or later on the PATH, and its module proxy. " +
        `Or put the program from LiveKit's release at ${server}.`,
    );
  }
  renameSync(draft, server);
  return server;
}

/** Fetches whatever is missing, and gives what the server and the agent are started with. */
export async function installLiveKit() {
  const environment = installPython("livekit/agent", new URL("requirements.txt", import.meta.url), "LiveKit Agents");
  return { ...environment, server: installServer(), models: await installModels() };
}
