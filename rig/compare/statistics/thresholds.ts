import { groupBy, sum } from "../../model/collections.ts";

export interface Hypothesis {
  /** Equal for hypotheses that rest on the same counts, and so are one test. */
  signature: string;
  tier: string;
  weight: number;
}

/**
 * Shares the chance of a false alarm out among many tests, by Bonferroni's rule. Each tier has its weight however
 * many tests it holds, so that hundreds of cells do not blunt the one test of the whole.
 */
export function thresholdsFor(hypotheses: Hypothesis[], alpha: number): Map<string, number> {
  const tiers = [...groupBy(hypotheses, ({ tier }) => tier).values()];
  const total = sum(tiers, ([{ weight }]) => weight);
  const thresholds = new Map<string, number>();
  for (const tier of tiers) {
    const signatures = new Set(tier.map(({ signature }) => signature));
    const each = (alpha * tier[0].weight) / total / signatures.size;
    for (const signature of signatures) thresholds.set(signature, (thresholds.get(signature) ?? 0) + each);
  }
  return thresholds;
}
