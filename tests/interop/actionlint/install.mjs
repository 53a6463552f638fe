// Installs actionlint, and the shellcheck that it runs on each step, in Sidetone's cache.
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import envPaths from "env-paths";

const prefix = join(resolve(process.env.SIDETONE_CACHE || envPaths("sidetone", { suffix: "" }).cache), "actionlint");
const PROGRAMS = ["actionlint", "shellcheck"];
const works = (command) => spawnSync(command, ["--version"], { stdio: "ignore" }).status === 0;
const find = () => PROGRAMS.map((name) => [join(prefix, "bin", name), name].find(works));

export function installActionlint() {
  if (!find().every(Boolean)) {
    console.error(`Installing actionlint in ${prefix}.`);
    const create = [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--override-channels",
      "--channel",
      "conda-forge",
    ];
    spawnSync("micromamba", [...create, ...PROGRAMS], { stdio: ["ignore", 2, 2] });
  }
  const [actionlint, shellcheck] = find();
  if (actionlint && shellcheck) return { actionlint, shellcheck };
  throw new Error(
    "The interop tests need actionlint and shellcheck, and they could not be installed. Put micromamba on the PATH, " +
      "to have them fetched from conda-forge, or put both programs there.",
  );
}
