// What the scripts that install and run outside programs share.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import envPaths from "env-paths";

/** Sidetone's own cache, which is found here without a build. */
export const cacheFolder = resolve(process.env.SIDETONE_CACHE || envPaths("sidetone", { suffix: "" }).cache);

export const works = (command, ...args) => spawnSync(command, args, { stdio: "ignore" }).status === 0;

/** Its output goes to standard error, which leaves standard output for a script's result. */
export const succeeds = (command, ...args) => spawnSync(command, args, { stdio: ["ignore", 2, 2] }).status === 0;

export function installFromConda(prefix, ...packages) {
  const source = ["--override-channels", "--channel", "conda-forge"];
  return succeeds("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, ...source, ...packages);
}

/** baresip opens wildcard sockets whatever it is told, so a command that runs it gets a network that has only loopback. */
export function withLoopbackOnly(command) {
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  const args = [...asRoot, "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  if (works("unshare", ...args, "true")) return ["unshare", ...args, ...command];
  console.warn("No network namespace could be made, so baresip's ports are open to the network while it runs.");
  return command;
}
