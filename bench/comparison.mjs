// How often a comparison cries wolf, and how often it catches a fall. `--trials N`, `--only PATTERN`, `--seed N`.
import { parseArgs } from "node:util";
import { deriveSeed, seededRandom } from "../dist/rig/model/random.js";
import { trial } from "./simulated-agent-runs.mjs";

const { values } = parseArgs({
  options: {
    trials: { type: "string", default: "2000" },
    only: { type: "string", default: "" },
    seed: { type: "string", default: "1" },
  },
});
const all = (cells, rate) => Array(cells).fill(rate);
const oneAt = (rate, others) => [rate, ...all(19, others)];
/** Most cells nearly always pass, and a few nearly always fail. It passes 70% in all. */
const uneven = Array.from({ length: 20 }, (_, index) => (index < 12 ? 0.98 : index < 16 ? 0.5 : 0.06));

const unchanged = [
  ["1 cell", all(1, 0.7)],
  ["20 cells", all(20, 0.7)],
  ["400 cells", all(400, 0.7)],
  ["20 uneven cells", uneven],
];
const sizes = [
  ["compare", 1, 1],
  ["compare", 10, 10],
  ["baseline", 1, 1],
  ["baseline", 10, 1],
  ["baseline", 20, 5],
  ["against", 3, 3],
];
const cases = [
  ...unchanged.flatMap(([name, before]) => sizes.map((size) => [`unchanged at 70%, ${name}`, before, before, size])),
  ...[
    ["compare", 20, 20],
    ["compare", 40, 40],
    ["baseline", 10, 3],
    ["baseline", 20, 3],
    ["baseline", 20, 5],
    ["against", 3, 3],
    ["against", 5, 5],
  ].map((size) => ["95% to 50% in 1 of 20", all(20, 0.95), oneAt(0.5, 0.95), size]),
  ...[
    ["baseline", 1, 1],
    ["baseline", 3, 1],
    ["against", 1, 1],
  ].map((size) => ["100% to 0% in 1 of 20", all(20, 1), oneAt(0, 1), size]),
  ...[
    ["baseline", 1, 1],
    ["baseline", 5, 1],
    ["baseline", 20, 5],
  ].map((size) => ["unchanged at 95%, 20 cells", all(20, 0.95), all(20, 0.95), size]),
  ...[
    ["baseline", 5, 1],
    ["baseline", 5, 3],
  ].map((size) => ["95% to 70% in all 20", all(20, 0.95), all(20, 0.7), size]),
];

console.log(
  "| Agent | How | Baseline calls a cell | Screen calls a cell | Trials | Regressed | Uncertain | Clear | Mean calls made |",
);
for (const [name, before, after, [how, baselineRepeat, repeat]] of cases) {
  if (!new RegExp(values.only).test(`${name} ${how}`)) continue;
  const trials = Math.ceil(Number(values.trials) / (before.length > 100 ? 5 : 1));
  const random = seededRandom(deriveSeed(Number(values.seed), name, how, baselineRepeat, repeat));
  const results = Array.from({ length: trials }, () => trial({ how, before, after, baselineRepeat, repeat }, random));
  const share = (...verdicts) =>
    `${((100 * results.filter(({ verdict }) => verdicts.includes(verdict)).length) / trials).toFixed(1)}%`;
  const calls = Math.round(results.reduce((total, each) => total + each.calls, 0) / trials);
  const row = [
    name,
    how,
    baselineRepeat,
    repeat,
    trials,
    share("regressed"),
    share("uncertain"),
    share("unchanged", "no-worse", "improved"),
    calls,
  ];
  console.log(`| ${row.join(" | ")} |`);
}
