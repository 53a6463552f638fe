import type { ChannelSummary } from "../model/agent.ts";
import type { CallerSpec, Scenario, Step } from "../model/pack.ts";
import { list } from "../model/wording.ts";
import type { Capabilities } from "../ports/channel.ts";

/** Why this scenario cannot run on this channel, if it cannot. */
export function unfitness(scenario: Scenario, channel: ChannelSummary, capabilities: Capabilities): string | undefined {
  const { channels } = scenario;
  if (channels && !channels.includes(channel.name) && !channels.includes(channel.rung)) {
    return `the scenario is only for ${list(channels)}`;
  }
  return stepsOf(scenario.caller)
    .map((step) => lackFor(step, capabilities))
    .find((lack) => lack !== undefined);
}

function stepsOf(caller: CallerSpec): Step[] {
  if (caller.kind === "script") return caller.steps;
  return [caller.opening, ...caller.replies.flatMap((reply) => (reply.kind === "answer" ? reply.steps : []))];
}

function lackFor(step: Step, { sends, keys }: Capabilities): string | undefined {
  if (step.kind === "keys") return keys ? undefined : "the channel has no keys to press";
  if (sends === "audio") return undefined;
  if (step.kind === "silence") return "a caller who types cannot fall silent";
  if (step.kind === "play") return "a caller who types cannot play audio";
  return step.kind === "say" && step.interrupt ? "a caller who types cannot interrupt" : undefined;
}
