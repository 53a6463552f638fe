// What a call through workers costs the queue and the coordinator. Arguments name the parts to run: text, sip.
// As in sip=10, each can have its number of calls.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Redis } from "ioredis";
import { freePort } from "../dist/app/free-port.js";
import { openSpeech } from "../dist/app/speech.js";
import { installPeers } from "../scripts/install-peers.mjs";
import { withLoopbackOnly } from "../scripts/tools.mjs";
import { installValkey } from "../tests/interop/valkey/install.mjs";
import { BIN } from "./bin.mjs";
import { inScratch } from "./speed/load-run.mjs";
import { cpuS } from "./speed/processes.mjs";

const ISOLATED = "--isolated";
const WORKERS = 2;
const QUEUE_COUNTS = ["total_net_input_bytes", "total_net_output_bytes", "total_commands_processed"];

const PARTS = {
  async text() {
    const agent = createServer((request, response) =>
      request.resume().on("end", () => response.setHeader("content-type", "application/json").end('{"text":"Done."}')),
    );
    await once(agent.listen(0, "127.0.0.1").unref(), "listening");
    const url = `http://127.0.0.1:${agent.address().port}/`;
    const channels = { text: { protocol: "http", url, request: { text: "{text}" }, reply: "text" } };
    return { channels, turns: 3, says: "done", calls: 2000, atOnce: 20, flags: [] };
  },
  async sip(folder, keep) {
    const [{ FAR_END, sippFarEnd }, { WORDS }] = [await import("./speed/sipp.mjs"), await import("./speed/talk.mjs")];
    keep(await sippFarEnd(folder));
    const channels = { sip: { uri: `sip:agent@${FAR_END}` } };
    return { channels, turns: 6, says: WORDS, calls: 40, atOnce: 40, flags: ["--transcribe-after"] };
  },
};

async function measure(part, folder, keep) {
  const [name, asked] = part.split("=");
  const { channels, turns, says, flags, ...usual } = await PARTS[name](folder, keep);
  const calls = Number(asked ?? usual.calls);
  const atOnce = Math.min(calls, usual.atOnce);
  const script = [...Array(turns - 1).fill("One moment, let me look for it."), "Thank you. Goodbye."];
  const requirements = { heard: { expect: "The far end is heard", general: true, says } };
  const pack = { name, requirements, scenarios: [{ id: "rounds", caller: { script } }] };
  writeFileSync(join(folder, "pack.json"), JSON.stringify(pack));
  writeFileSync(join(folder, "agent.json"), JSON.stringify({ name, channels }));

  const port = await freePort();
  const valkey = keep(spawn(installValkey(), ["--bind", "127.0.0.1", "--port", port, "--save", ""], { cwd: folder }));
  await said(valkey.stdout, "Ready to accept");
  const env = { ...process.env, NO_COLOR: "1", SIDETONE_QUEUE: `redis://127.0.0.1:${port}` };
  const start = (line) => keep(spawn(process.execPath, [BIN, ...line], { cwd: folder, env, stdio: [0, "ignore"] }));
  const workers = Array.from({ length: WORKERS }, () =>
    start(["worker", `--concurrency=${Math.ceil(atOnce / WORKERS)}`]),
  );
  await Promise.all(workers.map(({ stderr }) => said(stderr, '"online"')));

  const client = new Redis(port);
  const coordinator = start(["run", "pack.json", "--agent=agent.json", `--repeat=${calls}`, ...flags]);
  let coordinatorS = 0;
  const read = async () => {
    const info = await client.info();
    const [bytesIn, bytesOut, commands] = QUEUE_COUNTS.map((key) => Number(new RegExp(`${key}:(\\d+)`).exec(info)[1]));
    const workersS = workers.reduce((total, { pid }) => total + cpuS(pid), 0);
    return { bytesIn, bytesOut, commands, queueS: cpuS(valkey.pid), coordinatorS, workersS };
  };
  await said(coordinator.stderr, "Calling through");
  coordinatorS = cpuS(coordinator.pid);
  const before = await read();
  while (coordinator.exitCode === null) {
    coordinatorS = cpuS(coordinator.pid);
    await sleep(20);
  }
  const after = await read();
  client.disconnect();

  spawnSync(process.execPath, [BIN, "runs", "show", "--json", "run.json"], { cwd: folder });
  const made = JSON.parse(readFileSync(join(folder, "run.json"), "utf8")).calls;
  const sum = (count) => made.reduce((total, call) => total + count(call), 0);
  const attempts = sum((call) => call.attempts);
  const each = (key, scale, digits) => ((scale * (after[key] - before[key])) / attempts).toFixed(digits);
  const lengthS = sum((call) => call.turns.at(-1)?.endMs ?? 0) / 1000 / calls;
  console.log(`${name}: ${calls} calls of ${turns} caller's turns and ${lengthS.toFixed(1)} s, ${atOnce} at once
  ${sum(({ verdict }) => Number(verdict === "passed"))} passed, in ${attempts} attempts. For each attempt:
  queue        ${each("bytesIn", 1e-3, 1)} kB in, ${each("bytesOut", 1e-3, 1)} kB out, ${each("commands", 1, 0)} commands, ${each("queueS", 1000, 2)} ms of CPU
  coordinator  ${each("coordinatorS", 1000, 1)} ms of CPU
  workers      ${each("workersS", 1000, 1)} ms of CPU, without recognition`);
  if (coordinator.exitCode !== 0) process.exitCode = 1;
}

function said(stream, words) {
  let text = "";
  return new Promise((resolve, reject) => {
    stream.on("data", (more) => (text = text.slice(-1000) + more).includes(words) && resolve());
    stream.on("end", () => reject(new Error(text)));
  });
}

const names = process.argv.slice(2).filter((name) => name !== ISOLATED);
if (process.argv.includes(ISOLATED)) {
  for (const name of names.length > 0 ? names : Object.keys(PARTS)) {
    await inScratch((folder, keep) => measure(name, folder, keep));
  }
} else {
  // Nothing can be fetched from inside the namespace.
  installValkey();
  installPeers(["sip-tester", "asterisk-core-sounds-en-wav", "iproute2"]);
  const speech = openSpeech();
  await speech.prepare().finally(() => speech.close());
  const [command, ...args] = withLoopbackOnly([process.execPath, fileURLToPath(import.meta.url), ISOLATED, ...names]);
  process.exitCode = spawnSync(command, args, { stdio: "inherit" }).status ?? 1;
}
