// Installs actionlint, and the shellcheck that it runs on each step, in Sidetone's cache.
import { join } from "node:path";
import { cacheFolder, installFromConda, works } from "../../../scripts/tools.mjs";

const prefix = join(cacheFolder, "actionlint");
const PROGRAMS = ["actionlint", "shellcheck"];
const find = () => PROGRAMS.map((name) => [join(prefix, "bin", name), name].find((path) => works(path, "--version")));

export function installActionlint() {
  if (!find().every(Boolean)) {
    console.error(`Installing actionlint in ${prefix}.`);
    installFromConda(prefix, ...PROGRAMS);
  }
  const [actionlint, shellcheck] = find();
  if (actionlint && shellcheck) return { actionlint, shellcheck };
  throw new Error(
    "The interop tests need actionlint and shellcheck, and they could not be installed. Put micromamba on the PATH, " +
      "to have them fetched from conda-forge, or put both programs there.",
  );
}
