// Installs Valkey, and the Compose that reads docker-compose.yml, in Sidetone's cache.
import { join } from "node:path";
import { cacheFolder, installFromConda, works } from "../../../scripts/tools.mjs";

function installed(program) {
  const prefix = join(cacheFolder, program);
  const find = () => [join(prefix, "bin", program), program].find((path) => works(path, "--version"));
  if (!find()) {
    console.error(`Installing ${program} in ${prefix}.`);
    installFromConda(prefix, program);
  }
  const path = find();
  if (path) return path;
  throw new Error(
    `The tests of workers need ${program}, and it could not be installed. Put micromamba on the PATH, ` +
      "to have it fetched from conda-forge, or put the program there.",
  );
}

export const installValkey = () => installed("valkey-server");
export const installCompose = () => installed("docker-compose");
