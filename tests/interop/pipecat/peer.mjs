// Runs packs against the Pipecat bot, for its test and its benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { freePort } from "../../../dist/app/free-port.js";
import { run } from "../../../dist/app/index.js";
import { installPipecat } from "./install.mjs";

const BOT = fileURLToPath(new URL("bot.py", import.meta.url));

/** Its tools post to `worldListen`. */
export async function startBot(worldListen, idleSeconds) {
  const { python, bytecode, models } = await installPipecat();
  const flags = { ...models, world: `http://${worldListen}`, "idle-seconds": idleSeconds };
  const args = [BOT, ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
  const env = { ...process.env, PYTHONPYCACHEPREFIX: bytecode };
  const child = spawn(python, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const log = [];
  const lines = createInterface(child.stdout).on("line", (line) => log.push(JSON.parse(line)));
  await Promise.race([once(lines, "line"), closed]);
  if (log.length === 0) throw new Error("The Pipecat bot did not start.");
  return {
    port: log[0].port,
    log,
    async stop() {
      child.kill("SIGKILL");
      await closed;
    },
  };
}

/** Runs a pack against a fresh bot, and gives its report. Each call has the bot's own `log` of it. */
export async function phonePipecat(options, idleSeconds = 8) {
  const worldListen = `127.0.0.1:${await freePort()}`;
  const bot = await startBot(worldListen, idleSeconds);
  try {
    const agent = join(options.data, "agent.json");
    const channels = {
      audio: { protocol: "twilio", url: `ws://127.0.0.1:${bot.port}/ws` },
      webrtc: { protocol: "offer", url: `http://127.0.0.1:${bot.port}/api/offer`, keys: "rtvi", trickle: true },
    };
    writeFileSync(
      agent,
      JSON.stringify({ name: "pipecat", channels, world: { listen: worldListen, identifiesCalls: true } }),
    );
    const report = await run({ agent, ...options });
    const idOf = ({ id, attempts }) => (attempts > 1 ? `${id}-${attempts}` : id);
    for (const call of report.calls) call.log = bot.log.filter(({ callId }) => callId === idOf(call));
    return report;
  } finally {
    await bot.stop();
  }
}

/** A call as the rig heard it, with the bot's log in between. The two clocks start a little apart. */
export function sideBySide({ scenario, channel, verdict, cause, reason, checks, turns, log }) {
  const rows = [
    ...turns.map(({ startMs, endMs, speaker, text }) => [startMs, `${speaker} (to ${Math.round(endMs)}): ${text}`]),
    ...log.map(({ atMs, type, text }) => [atMs, `${" ".repeat(8)}bot ${type} ${text}`]),
  ];
  return [
    `${scenario} on ${channel}: ${verdict}${cause ? ` (${cause})` : ""}. ${reason}`,
    ...checks
      .filter(({ outcome }) => outcome === "failed" || outcome === "inconclusive")
      .map((check) => `  ${check.requirement} ${check.outcome}: ${check.reason}`),
    ...rows.sort(([a], [b]) => a - b).map(([atMs, text]) => `${String(Math.round(atMs)).padStart(8)} ${text}`),
  ].join("\n");
}
