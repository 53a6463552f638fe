import type { ChannelSummary } from "../model/agent.ts";
import type { Scenario, Step } from "../model/pack.ts";
import { stepsIn } from "../model/steps.ts";
import { list } from "../model/wording.ts";
import type { Capabilities } from "../ports/channel.ts";

/** Why this scenario cannot run on this channel, if it cannot. */
export function unfitness(scenario: Scenario, channel: ChannelSummary, capabilities: Capabilities): string | undefined {
  const { channels } = scenario;
  if (channels && !channels.includes(channel.name) && !channels.includes(channel.rung)) {
    return `the scenario is only for ${list(channels)}`;
  }
  const steps = stepsIn(scenario.caller);
  if (capabilities.sends === "text") {
    if (scenario.caller.interjections) return "a caller who types cannot interject";
    if ([scenario, ...steps].some(({ line }) => line)) return "a line acts on audio, and this caller types";
  }
  return steps.map((step) => lackFor(step, capabilities)).find((lack) => lack !== undefined);
}

function lackFor(step: Step, { sends, keys, keyPackets }: Capabilities): string | undefined {
  if (step.kind === "keys" && step.quirk && !keyPackets) return "only keys that travel as RTP can have a quirk";
  if (step.kind === "keys") return keys ? undefined : "the channel has no keys to press";
  if (sends === "audio") return undefined;
  if (step.kind === "silence") return "a caller who types cannot fall silent";
  if (step.kind === "play") return "a caller who types cannot play audio";
  if (step.kind === "say" && step.pausesMs) return "a caller who types cannot pause";
  return step.kind === "say" && step.interrupt ? "a caller who types cannot interrupt" : undefined;
}
