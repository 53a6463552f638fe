import type { Call } from "./check.ts";
import { deafness } from "./copilot/listening.ts";
import { isUnattended } from "./telephony/unattended.ts";
import { agentSpoke } from "./turns.ts";

/** Whether what the agent did not do proves anything. */
export function tookPart(call: Call): boolean {
  return call.record.job.caller.conversation ? !deafness(call) : agentSpoke(call.hearing) || isUnattended(call);
}
