import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { Redis } from "ioredis";
import { onTestFinished, vi } from "vitest";
import { freePort } from "../app/free-port.ts";
import { installValkey } from "./interop/valkey/install.mjs";
import { project } from "./sidetone.testing.ts";

export const PASSWORD = "queue-p@ss-5521";

export const until = (condition, timeout = 90_000) => vi.waitUntil(condition, { timeout, interval: 20 });
const urlOf = (port) => `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;

/** A real Valkey, which writes each command to its disk before it answers. */
export async function startValkey() {
  const [port, data] = [await freePort(), project().path("data")];
  const flags = { port, bind: "127.0.0.1", dir: data, requirepass: PASSWORD, appendonly: "yes", appendfsync: "always" };
  let child: ReturnType<typeof spawn>;
  async function start() {
    mkdirSync(data, { recursive: true });
    child = spawn(
      installValkey(),
      Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]),
    );
    let output = "";
    child.stdout.on("data", (text) => (output += text));
    await until(() => output.includes("Ready to accept connections"));
  }
  async function kill({ losingData = false } = {}) {
    if (child.kill("SIGKILL")) await once(child, "close");
    if (losingData) rmSync(data, { recursive: true });
  }
  async function using(work) {
    const client = new Redis(urlOf(port));
    return work(client).finally(() => client.disconnect());
  }
  /** Each key, with the milliseconds that it has left, or -1 if it is there for ever. */
  const lives = () =>
    using(async (client) =>
      Promise.all((await client.keys("*")).map(async (key) => ({ key, leftMs: await client.pttl(key) }))),
    );
  await start();
  onTestFinished(() => kill());
  return { port, url: urlOf(port), start, kill, using, lives };
}

/** Stands before Valkey, keeps every byte that it is sent, and delays each direction by `delayMs`. */
export async function tapOn({ port }, delayMs = 0) {
  const sent = [];
  const sockets = new Set();
  const tap = { url: "", delayMs, bytes: () => Buffer.concat(sent) };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    near.on("data", (bytes) => sent.push(bytes));
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      let earlier = Promise.resolve();
      const inTurn = (action) => {
        const due = tap.delayMs > 0 && new Promise((resolve) => setTimeout(resolve, tap.delayMs));
        earlier = Promise.all([earlier, due]).then(action);
      };
      sockets.add(from);
      from.on("data", (bytes) => inTurn(() => to.write(bytes)));
      from.on("error", () => {}).on("close", () => inTurn(() => to.destroy()));
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  tap.url = urlOf(server.address().port);
  return tap;
}

/** A worker in a folder of its own. Its monotonic clock is `aheadMs` ahead, as another machine's would be. */
export async function startWorker({ url }, name, { flags = [], env = {}, aheadMs = 0, files = {} } = {}) {
  const skew = `const own = process.hrtime.bigint; process.hrtime.bigint = () => own() + ${aheadMs}n * 1000000n;`;
  const { start, path, folder } = project({ "skew.cjs": skew, ...files });
  const worker = start(["worker", "--name", name, ...flags], {
    SIDETONE_QUEUE: url,
    NODE_OPTIONS: `--require ${path("skew.cjs")}`,
    TMPDIR: folder,
    ...env,
  });
  await until(() => worker.output.stderr.includes('"online"') || worker.child.exitCode !== null);
  if (worker.child.exitCode !== null) throw new Error(worker.output.stderr);
  return { ...worker, folder };
}

/** Who held each call's last attempt. */
export const holdersIn = ({ calls }) => [...new Set(calls.map(({ workers }) => workers.at(-1)?.name))].sort();

export function useTool(listen, tool, args, callId) {
  const headers = callId ? { "x-sidetone-call": callId } : {};
  const request = { method: "POST", headers, body: JSON.stringify(args) };
  return fetch(`http://${listen}/tools/${tool}`, request).then(
    (response) => response.json(),
    () => ({}),
  );
}
