// How often the 90% interval of pass^k holds the true value, for simulated cells whose pass rates are known.
import { passK } from "../dist/rig/measure/pass-k.js";
import { seededRandom } from "../dist/rig/model/random.js";

const TRIALS = 2000;
const random = seededRandom(1);
const even = (rate) => (cells) => Array(cells).fill(rate);
const AGENTS = {
  ...Object.fromEntries([0.3, 0.5, 0.7, 0.9, 0.97].map((rate) => [`all at ${rate}`, even(rate)])),
  uneven: (cells) => Array.from({ length: cells }, (_, index) => [0.6, 0.99, 0.99, 0.99, 0.1][index % 5]),
};

const rows = [];
for (const [agent, ratesOf] of Object.entries(AGENTS)) {
  for (const cells of [1, 2, 5, 20, 100]) {
    for (const repeats of [2, 3, 5, 10, 20]) {
      for (const k of new Set([1, 3, 5, 10, repeats].filter((each) => each <= repeats))) {
        const rates = ratesOf(cells);
        const truth = rates.reduce((sum, rate) => sum + rate ** k, 0) / cells;
        let [held, bias] = [0, 0];
        for (let trial = 0; trial < TRIALS; trial++) {
          const tallies = rates.map((rate) => {
            let count = 0;
            for (let call = 0; call < repeats; call++) if (random() < rate) count++;
            return { count, of: repeats };
          });
          const { estimate, low, high } = passK(tallies, k);
          if (low <= truth && truth <= high) held++;
          bias += (estimate - truth) / TRIALS;
        }
        rows.push({ agent, cells, repeats, k, coverage: held / TRIALS, bias: Number(bias.toFixed(4)) });
      }
    }
  }
}
rows.sort((a, b) => a.coverage - b.coverage);
console.log(
  `${rows.length} settings of ${TRIALS} trials. The median coverage is ${rows[rows.length >> 1].coverage}. The lowest:`,
);
console.table(rows.slice(0, 5));
