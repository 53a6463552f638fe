import { lossShare } from "../../rig/measure/network.ts";
import type { NetworkEvidence, Quality } from "../../rig/model/network.ts";
import type { FinishedCall } from "./call-facts.ts";
import { spreadOf } from "./figures.ts";

export type NetworkMeasures = ReturnType<typeof networkMeasuresOf>;

/** One value for each call that has it. */
export function networkMeasuresOf(calls: FinishedCall[]) {
  const networks = calls.flatMap(({ log }) => log.network ?? []);
  const spread = (of: (network: NetworkEvidence) => number | undefined, decimals = 0) =>
    spreadOf(
      networks.flatMap((network) => of(network) ?? []),
      decimals,
    );
  const loss = (quality: Quality | undefined) => quality && lossShare(quality);
  return {
    postDialMs: spread(({ postDialMs }) => postDialMs),
    answerMs: spread(({ answerMs }) => answerMs),
    lossFromAgent: spread(({ fromAgent }) => loss(fromAgent.quality), 4),
    lossToAgent: spread(({ toAgent }) => loss(toAgent.quality), 4),
    jitterFromAgentMs: spread(({ fromAgent }) => fromAgent.quality?.jitterMs, 1),
    jitterToAgentMs: spread(({ toAgent }) => toAgent.quality?.jitterMs, 1),
    roundTripMs: spread(({ roundTripMs }) => roundTripMs, 1),
    estimatedMos: spread(({ fromAgent, toAgent }) => {
      const known = [fromAgent, toAgent].flatMap(({ quality }) => quality?.estimatedMos ?? []);
      return known.length > 0 ? Math.min(...known) : undefined;
    }, 2),
  };
}
