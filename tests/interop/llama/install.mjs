// Installs llama-server and a chat model in Sidetone's cache. Run it with a model's name to fetch another.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPeers } from "../../../scripts/install-peers.mjs";
import { cacheFolder, installFromConda, succeeds, works } from "../../../scripts/tools.mjs";

export const SMALLEST_MODEL = "SmolLM2-135M-Instruct";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const folder = join(cacheFolder, "llama");

function installServer() {
  const prefix = join(folder, "server");
  const own = join(prefix, "bin/llama-server");
  const found = [own, "llama-server"].find((command) => works(command, "--version"));
  if (found) return found;
  console.error(`Installing llama-server in ${prefix}.`);
  if (installFromConda(prefix, "llama.cpp=*=cpu*") && works(own, "--version")) return own;
  throw new Error(
    "The interop tests need llama-server, and it could not be installed. Put micromamba on the PATH, to have it " +
      "fetched from conda-forge, or put a llama-server from llama.cpp's releases there.",
  );
}

function installModel(name) {
  const file = join(folder, `${name}.gguf`);
  if (existsSync(file)) return file;
  console.error(`Fetching ${name}, and converting it to ${file}.`);
  if (!works("python3", "-c", "import ensurepip")) installPeers(["python3-venv"]);
  const environment = join(folder, `converter-${process.pid}`);
  const python = join(environment, "bin/python");
  const converted =
    succeeds("python3", "-m", "venv", environment) &&
    succeeds(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", beside("requirements.txt")) &&
    succeeds(python, beside("convert.py"), `HuggingFaceTB/${name}`, file);
  rmSync(environment, { recursive: true, force: true });
  if (converted) return file;
  throw new Error(
    `${name} could not be fetched and converted. That needs Python 3.11 or later, pip's index and Hugging Face. ` +
      `Or put a GGUF file of it at ${file}.`,
  );
}

/** Fetches whatever is missing. `model` is one of the SmolLM2 instruct models. */
export function installLlama(model = SMALLEST_MODEL) {
  mkdirSync(folder, { recursive: true });
  return { server: installServer(), file: installModel(model) };
}

if (process.argv[1] === beside("install.mjs")) console.log(installLlama(process.argv[2]).file);
