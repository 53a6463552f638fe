// How often a comparison cries wolf, and how often it catches a fall. `--only PATTERN` picks rows, and `--seed N` redraws them.
import { parseArgs } from "node:util";
import { simulate } from "./simulated-agent-runs.mjs";

const { values } = parseArgs({
  options: { only: { type: "string", default: "" }, seed: { type: "string", default: "2" } },
});
const all = (cells, rate) => Array(cells).fill(rate);
const oneAt = (rate, others) => [rate, ...all(19, others)];
/** Most cells nearly always pass, and a few nearly always fail. It passes 70% in all. */
const uneven = [...all(12, 0.98), ...all(4, 0.5), ...all(4, 0.06)];

/** How it is run, and the calls in each cell of the baseline and of the candidate's screen. */
const USUAL = ["compare 10 10", "baseline 1 1", "baseline 10 1", "baseline 20 5", "against 3 3"];
const ROWS = [
  [
    "95% to 50% in 1 cell of 20",
    400,
    ["compare 20 20", "compare 25 25", "baseline 10 5", "baseline 20 5", "against 5 5"],
    all(20, 0.95),
    oneAt(0.5, 0.95),
  ],
  ["Unchanged at 70%, 1 cell", 2000, USUAL, all(1, 0.7)],
  ["Unchanged at 70%, 20 cells", 400, USUAL, all(20, 0.7)],
  ["Unchanged at 70%, 400 cells", 200, ["compare 3 3", "baseline 1 1", "baseline 3 1"], all(400, 0.7)],
  ["Unchanged at 70%, 20 uneven cells", 400, USUAL, uneven],
  ["Unchanged at 95%, 20 cells", 400, ["baseline 1 1", "baseline 10 1"], all(20, 0.95)],
  ["100% to 0% in 1 cell of 20", 1, ["baseline 1 1", "baseline 10 1", "against 1 1"], all(20, 1), oneAt(0, 1)],
  ["95% to 70% in all 20 cells", 400, ["baseline 10 1"], all(20, 0.95), all(20, 0.7)],
];

console.log("| Agent | How | Trials | Regressed | Cannot tell | Mean calls made |");
for (const [name, trials, ways, before, after] of ROWS) {
  for (const way of ways.filter((each) => new RegExp(values.only).test(`${name} ${each}`))) {
    const [how, baselineRepeat, repeat] = way.split(" ");
    const { regressed, uncertain, calls } = simulate(
      { how, before, after, baselineRepeat, repeat },
      trials,
      `${values.seed} ${name} ${way}`,
    );
    const shares = [regressed, uncertain].map((share) => `${(100 * share).toFixed(1)}%`);
    console.log(`| ${[name, way, trials, ...shares, Math.round(calls)].join(" | ")} |`);
  }
}
