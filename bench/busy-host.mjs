// Phones the reference agent while another program keeps every core busy: healthy, then slow, then with a business fault.
import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { explain, phoneReferenceAgent } from "./reference-run.mjs";

const CHANNELS = ["audio", "sip", "webrtc"];
const TIMING = ["prompt", "yields", "checks-in"];
const CASES = [
  {
    defects: [],
    scenarios: ["order-shipped", "order-delayed", "wrong-code-then-right", "interrupts-greeting", "goes-quiet"],
  },
  { defects: ["slow-replies"], scenarios: ["order-shipped"], fails: "prompt" },
  { defects: ["lookup-before-verification"], scenarios: ["order-shipped"], fails: "verifies-first" },
];

const tally = (checks) =>
  ["passed", "failed", "inconclusive"]
    .map((name) => checks.filter(({ outcome }) => outcome === name).length)
    .join(" / ");

const rows = {};
for (const { defects, scenarios, fails } of CASES) {
  const spinners = [];
  const onReady = () => {
    for (let core = 0; core < availableParallelism(); core++)
      spinners.push(spawn(process.execPath, ["-e", "for (;;);"]));
  };
  const calls = await phoneReferenceAgent({ defects, onReady }, { scenarios, channels: CHANNELS, seed: 1 }).finally(
    () => {
      for (const spinner of spinners) spinner.kill();
    },
  );
  const failed = ({ checks }) => checks.filter(({ outcome }) => outcome === "failed").map((check) => check.requirement);
  const asPredicted = (call) => (fails ? failed(call).join() === fails : call.verdict === "passed");
  calls.filter((call) => !asPredicted(call)).forEach(explain);
  const checks = calls.flatMap((call) => call.checks);
  rows[defects[0] ?? "healthy"] = {
    calls: calls.length,
    "as predicted": calls.filter(asPredicted).length,
    "timing pass / fail / undecided": tally(checks.filter(({ requirement }) => TIMING.includes(requirement))),
    "business pass / fail / undecided": tally(checks.filter(({ requirement }) => !TIMING.includes(requirement))),
    "latest the rig ran, ms": Math.max(...calls.map(({ maxLateMs }) => maxLateMs ?? 0)),
  };
}
console.table(rows);
