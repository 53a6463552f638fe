import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../../dist/app/free-port.js";
import { installLlama, SMALLEST_MODEL } from "./install.mjs";

const START_MS = 120_000;

/** Starts llama-server on loopback. `settings` is an agent file's `models`. Call `stop` when done. */
export async function startLlama({ model = SMALLEST_MODEL, apiKey = "llama-test-key" } = {}) {
  const { server, file } = installLlama(model);
  const port = await freePort();
  const where = ["--host", "127.0.0.1", "--port", String(port), "--api-key", apiKey];
  // One slot, since batching requests together changes their answers.
  // One thread, since several spin while they wait for each other, which is many times slower on a busy machine.
  const how = ["--ctx-size", "4096", "--parallel", "1", "--threads", "1", "--no-webui", "--offline"];
  const child = spawn(server, ["--model", file, ...where, ...how], { stdio: ["ignore", "ignore", "pipe"] });
  let output = "";
  child.stderr.on("data", (text) => (output = (output + text).slice(-4000)));
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await closed;
  };
  const origin = `http://127.0.0.1:${port}`;
  const isReady = async () => (await fetch(`${origin}/health`).catch(() => undefined))?.ok;
  for (const deadline = Date.now() + START_MS; !(await isReady()); await sleep(100)) {
    if (child.exitCode === null && Date.now() < deadline) continue;
    await stop();
    throw new Error(`llama-server did not start:\n${output}`);
  }
  return { settings: { url: `${origin}/v1`, apiKey, model, concurrency: 1, timeout: "3min" }, stop };
}
