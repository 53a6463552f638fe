import type { Span } from "../../model/call.ts";
import type { NetworkEvidence, NetworkRule } from "../../model/network.ts";
import { duration } from "../../model/wording.ts";
import { type Call, type Check, type Finding, failed, inconclusive, notApplicable, type Rule } from "../check.ts";

/** A check of the whole call's packets. */
export function onPackets<Kind extends NetworkRule["kind"]>(
  decide: (rule: Rule<Kind>, network: NetworkEvidence, call: Call) => Finding,
): Check<Kind> {
  return (rule, call) => {
    const { network, job } = call.record;
    if (!network && job.channel.rung !== "sip" && job.channel.rung !== "webrtc") {
      return notApplicable("This channel carries no packets.");
    }
    if (!network) return inconclusive("rig", "The record holds no packets.");
    const finding = decide(rule, network, call);
    if (finding.outcome !== "passed" || network.fullAtMs === undefined || finding.heldAt) return finding;
    return inconclusive("rig", `${finding.reason} But the capture was full after ${duration(network.fullAtMs)}.`);
  };
}

/** A failure of the route between the rig and the agent. */
export function routeFailed(reason: string, evidence: Span[] = []): Finding {
  return { ...failed(reason, evidence), cause: "line" };
}
