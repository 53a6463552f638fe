// One command of the CLI, run for the service. However it is asked to stop, and however often, it hangs up politely.
import { GROUP_SIGNALS } from "../../adapters/speech/processes/serve.ts";
import { messageOf } from "../../rig/model/errors.ts";
import { EXIT, INTERRUPTED, type News } from "../cli/host.ts";

const stopping = new AbortController();
for (const event of [...GROUP_SIGNALS, "SIGHUP", "message", "disconnect"]) process.on(event, () => stopping.abort());
if (!process.connected) stopping.abort();

let told = Promise.resolve();
function tell(news: News): void {
  told = new Promise((resolve) => process.send?.(news, () => resolve()));
}

process.on("uncaughtException", (error) => {
  tell({ type: "failure", message: `sidetone crashed: ${messageOf(error)}` });
  void told.then(() => process.exit(EXIT.undecided));
});

const { main } = await import("../cli/main.ts");
const { argv, env, stdout, stderr } = process;
const code = await main({ args: argv.slice(2), env, stdout, stderr, signal: stopping.signal, tell });
process.exitCode = stopping.signal.aborted ? INTERRUPTED : code;
await told;
if (process.connected) process.disconnect?.();
