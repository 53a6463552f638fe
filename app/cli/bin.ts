#!/usr/bin/env node
import { constants } from "node:os";
import { setFlagsFromString } from "node:v8";
import { EXIT } from "./host.ts";

const stopping = new AbortController();
let signalled: { code: number; atMs: number } | undefined;
/** `npm run` passes a Ctrl-C on, so one key press can arrive twice. */
const SAME_PRESS_MS = 500;

for (const name of ["SIGINT", "SIGTERM"] as const) {
  process.on(name, () => {
    if (signalled && performance.now() - signalled.atMs > SAME_PRESS_MS) process.exit(signalled.code);
    signalled ??= { code: 128 + constants.signals[name], atMs: performance.now() };
    stopping.abort();
  });
}
// Node's own code for a crash is 1, which here means a finding.
process.on("uncaughtException", (error) => {
  process.stderr.write(`sidetone crashed: ${error.stack}\n`);
  process.exit(EXIT.undecided);
});
// A reader that leaves early, such as `head`, must not end the calls.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// An ordinary pack is checked before optimised code would pay, and Node waits for the compiler as it exits.
if (process.argv[2] === "validate") setFlagsFromString("--interrupt-budget=4000000");

const { main } = await import("./main.ts");
const { argv, env, stdout, stderr } = process;
const code = await main({ args: argv.slice(2), env, stdout, stderr, signal: stopping.signal });
process.exitCode = signalled?.code ?? code;
