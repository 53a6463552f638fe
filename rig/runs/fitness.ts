import { nameOfChange } from "../measure/telephony.ts";
import type { ChannelSummary } from "../model/agent.ts";
import type { LineSpec } from "../model/line.ts";
import type { CallerSpec, Scenario, Step } from "../model/pack.ts";
import { changesIn, stepsIn } from "../model/steps.ts";
import { list } from "../model/wording.ts";
import type { Capabilities } from "../ports/channel.ts";

const NO_AUDIO = "a line acts on audio, and this caller types";

const acts = (line: LineSpec = {}) => Object.keys(line).length > 0;

/** Why this line would not do what it says, so that a pass on it would show nothing. */
export function lineUnfitness(
  line: LineSpec | undefined,
  { caller }: Scenario,
  { sends }: Capabilities,
): string | undefined {
  if (caller.conversation && acts(line)) return "a conversation is played to a copilot as it is, with no line";
  if (sends === "text" && acts(line)) return NO_AUDIO;
  const opening = caller.kind === "script" ? caller.steps[0] : caller.opening;
  if (caller.callee && caller.callee.as !== "person" && line?.interjections) return "nobody is there to interject";
  if (line?.bargeInMs !== undefined && (opening?.changes || (opening && "keysFirst" in opening))) {
    return "the line barges in with the caller's opening, and this caller does something else first";
  }
  if (line?.bargeInMs === undefined || opening?.kind === "say" || opening?.kind === "play") return undefined;
  const lack = caller.kind === "improvising" && !opening ? "has none written" : "does not open by speaking";
  return `the line barges in with the caller's opening, and this caller ${lack}`;
}

/** Why this scenario cannot run on this channel, if it cannot. */
export function unfitness(scenario: Scenario, channel: ChannelSummary, capabilities: Capabilities): string | undefined {
  const { channels } = scenario;
  if (channels && !channels.includes(channel.name) && !channels.includes(channel.rung)) {
    return `the scenario is only for ${list(channels)}`;
  }
  const lack = telephonyLack(scenario.caller, capabilities);
  if (lack) return lack;
  const steps = stepsIn(scenario.caller);
  if (capabilities.sends === "text") {
    if (scenario.caller.interjections) return "a caller who types cannot interject";
    if (steps.some(({ line }) => acts(line))) return NO_AUDIO;
  }
  const idle = lineUnfitness(scenario.line, scenario, capabilities);
  if (idle) return idle;
  return steps.map((step) => lackFor(step, capabilities)).find((lack) => lack !== undefined);
}

function telephonyLack(caller: CallerSpec, { picksUp, transfers, changes = [] }: Capabilities): string | undefined {
  if (caller.callee && !picksUp) return "the agent must place this call, and on this channel the rig dials";
  if (!caller.callee && picksUp) return "on this channel the agent places the calls, and the scenario has no pickUp";
  if (caller.transfers && !transfers) return "the channel has no transfers";
  const lacking = changesIn(caller)
    .flat()
    .find(({ kind }) => !changes.includes(kind));
  return lacking && `the channel cannot signal ${nameOfChange(lacking)}`;
}

function lackFor(step: Step, { sends, keys, keyPackets, causes }: Capabilities): string | undefined {
  if (step.kind === "hangUp" && step.cause && !causes) return "a hang-up on this channel carries no cause";
  if (step.kind === "keys" && step.quirk && !keyPackets) return "only keys that travel as RTP can have a quirk";
  if (step.kind === "keys") return keys ? undefined : "the channel has no keys to press";
  if (sends === "audio") return undefined;
  if (step.kind === "silence") return "a caller who types cannot fall silent";
  if (step.kind === "play") return "a caller who types cannot play audio";
  if (step.kind === "say" && step.pausesMs) return "a caller who types cannot pause";
  return step.kind === "say" && step.interrupt ? "a caller who types cannot interrupt" : undefined;
}
