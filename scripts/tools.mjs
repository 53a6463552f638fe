// What the scripts that install outside programs share.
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
