// Installs Pipecat and the bot's models in Sidetone's cache.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { systemClock } from "../../../dist/adapters/clock/system-clock.js";
import { install } from "../../../dist/adapters/speech/models/install.js";
import { KOKORO } from "../../../dist/adapters/speech/models/kokoro.js";
import { MOONSHINE } from "../../../dist/adapters/speech/models/moonshine.js";
import { installPeers } from "../../../scripts/install-peers.mjs";
import { cacheFolder, succeeds, works } from "../../../scripts/tools.mjs";

const voiceFile = (ending, bytes, sha256) => ({
  name: `voice.${ending}`,
  from: { repository: "rhasspy/piper-voices", path: `en/en_US/john/medium/en_US-john-medium.${ending}` },
  bytes,
  sha256,
});
const PIPER = {
  label: "The Pipecat bot's voice (Piper)",
  folder: "piper-john-1",
  files: [
    voiceFile("onnx", 63_531_379, "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988"),
    voiceFile("onnx.json", 4965, "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a"),
  ],
};

/** A Python environment at `name` in the cache. `what` is named to the user, with its size. */
export function installPython(name, requirementsUrl, what) {
  const [environment, requirements] = [join(cacheFolder, name), fileURLToPath(requirementsUrl)];
  const [python, stamp] = [join(environment, "bin/python"), join(environment, "installed.txt")];
  const found = { python, bytecode: join(environment, "bytecode") };
  const wanted = readFileSync(requirements, "utf8");
  if (existsSync(python) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return found;
  console.error(`Installing ${what} in ${environment}.`);
  if (!works("python3", "-c", "import ensurepip")) installPeers(["python3-venv"]);
  const installed =
    succeeds("python3", "-m", "venv", "--clear", environment) &&
    succeeds(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", requirements);
  if (!installed) throw new Error(`${what} could not be installed. It needs Python 3.11 or later, and pip's index.`);
  writeFileSync(stamp, wanted);
  return found;
}

/** The folders that `speech.py` loads. The caller's voice is fetched too. */
export async function installModels() {
  const options = { cacheFolder, env: process.env, clock: systemClock, signal: new AbortController().signal };
  await install(KOKORO, options);
  return { recogniser: await install(MOONSHINE, options), voice: await install(PIPER, options) };
}

/** Fetches whatever is missing, and gives what the bot is started with. */
export async function installPipecat() {
  const environment = installPython("pipecat", new URL("requirements.txt", import.meta.url), "Pipecat (about 1 GB)");
  return { ...environment, models: await installModels() };
}
