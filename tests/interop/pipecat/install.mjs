// Installs Pipecat and the bot's models in Sidetone's cache.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";
import { systemClock } from "../../../dist/adapters/clock/system-clock.js";
import { install } from "../../../dist/adapters/speech/models/install.js";
import { KOKORO } from "../../../dist/adapters/speech/models/kokoro.js";
import { MOONSHINE } from "../../../dist/adapters/speech/models/moonshine.js";
import { installPeers } from "../../../scripts/install-peers.mjs";

const requirements = fileURLToPath(new URL("requirements.txt", import.meta.url));
const cacheFolder = resolve(process.env.SIDETONE_CACHE || envPaths("sidetone", { suffix: "" }).cache);
const environment = join(cacheFolder, "pipecat");
const python = join(environment, "bin/python");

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

function installPackages() {
  const wanted = readFileSync(requirements, "utf8");
  const stamp = join(environment, "installed.txt");
  if (existsSync(python) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.error(`Installing Pipecat, about 1 GB, in ${environment}.`);
  const succeeds = (command, ...args) => spawnSync(command, args, { stdio: "inherit" }).status === 0;
  if (spawnSync("python3", ["-c", "import ensurepip"]).status !== 0) installPeers(["python3-venv"]);
  const installed =
    succeeds("python3", "-m", "venv", "--clear", environment) &&
    succeeds(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", requirements);
  if (!installed) throw new Error("Pipecat could not be installed. It needs Python 3.11 or later, and pip's index.");
  writeFileSync(stamp, wanted);
}

/** Fetches whatever is missing, the caller's voice included, and gives what the bot is started with. */
export async function installPipecat() {
  installPackages();
  const options = { cacheFolder, env: process.env, clock: systemClock, signal: new AbortController().signal };
  await install(KOKORO, options);
  const models = { recogniser: await install(MOONSHINE, options), voice: await install(PIPER, options) };
  return { python, bytecode: join(environment, "bytecode"), models };
}
