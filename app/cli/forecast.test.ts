import { expect, test } from "vitest";
import { prepareCheck } from "../check-change.ts";
import { announceRemoteCalls } from "./forecast.ts";
import { main } from "./main.ts";

const REMOTE = "sip:+15550100@sbc.invalid";

function host(args = [], isTTY = false) {
  const stopping = new AbortController();
  const stream = () => ({
    text: "",
    isTTY,
    write(text) {
      this.text += text;
    },
  });
  return { args, env: {}, stdout: stream(), stderr: stream(), signal: stopping.signal, stopping };
}
const plan = (agent, repeat) => prepareCheck({ pack: "interaction", scenarios: ["greeting"], agent, repeat }, {});

test("a run beyond this machine first says its calls, minutes and rate", async () => {
  const piped = host();
  await announceRemoteCalls(await plan(REMOTE, 1000), piped);

  expect(piped.stderr.text).toMatch(
    /sbc\.invalid: 1000 calls, about \d+ minutes and at most 5000 minutes\n.*30 a minute/,
  );
});

test("a local run says nothing", async () => {
  const local = host();
  await announceRemoteCalls(await plan("sip:a@127.0.0.1", 1000), local);

  expect(local.stderr.text).toBe("");
});

test("at a terminal, a long run leaves time for Ctrl-C", async () => {
  const terminal = host([], true);
  const announced = announceRemoteCalls(await plan(REMOTE, 1000), terminal);

  expect(await Promise.race([announced, new Promise((resolve) => setImmediate(resolve, "waiting"))])).toBe("waiting");
  expect(terminal.stderr.text).toContain("Ctrl-C stops it");
  terminal.stopping.abort();
  await announced;
});

test("--dry-run shows the plan and dials nothing", async () => {
  const dry = host([
    "run",
    "interaction",
    "--scenario",
    "greeting",
    "--agent",
    REMOTE,
    "--repeat",
    "3",
    "--rate",
    "5",
    "--dry-run",
  ]);

  expect(await main(dry)).toBe(0);
  expect(dry.stdout.text).toMatch(/would make 3 calls[\s\S]*5 a minute[\s\S]*Nothing was dialled/);
});
