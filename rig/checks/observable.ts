// "Not observable" differs from "did not happen".
import { sightingsIn } from "../measure/claims.ts";
import type { Sighting } from "../model/world.ts";
import { type Call, type Finding, inconclusive } from "./check.ts";
import { perhapsFrom } from "./scope.ts";

export const NO_TOOLS_SHOWN = "An import does not show the agent's tools, or the state behind them.";

export function blind(reason: string): Finding {
  return { ...inconclusive("setup", reason), heldAt: perhapsFrom([]), unseen: true };
}

/** Whether the agent could have posted to the world in this call. */
export function hasPort({ record: { job } }: Call): boolean {
  return job.world !== undefined && !job.portless;
}

function seenOnChannel(kind: Sighting["of"], { record, run }: Call): boolean {
  return [...sightingsIn(record), ...(run.sightings ?? [])].some(
    ({ channel, of }) => of === kind && channel === record.job.channel.name,
  );
}

/** Whether the agent's tools are known to go through the rig. */
export function seesRequests(call: Call): boolean {
  const { job, events } = call.record;
  if (!job.world || job.backEnd?.forwards === false) return false;
  if (events.some((event) => event.type === "tool")) return true;
  return (call.run.worldReached && hasPort(call)) || seenOnChannel("asked-tools", call);
}

function seesClaims(call: Call): boolean {
  return seenOnChannel("claims", call) || (hasPort(call) && seenOnChannel("posted-claims", call));
}

/** Why the world's view of the tools is missing, if it is. */
export function unserved(call: Call): Finding | undefined {
  if (seesRequests(call)) return undefined;
  if (call.record.source) return blind(NO_TOOLS_SHOWN);
  const { world, backEnd, portless } = call.record.job;
  if (!world) {
    return blind(
      "The rig served no tools, so it could not see them used. Give the pack a `world`, and the agent file `world.listen`.",
    );
  }
  if (backEnd?.forwards === false) {
    return blind(
      "The agent talks to its back end directly, so the rig did not see its tools used. Put `world.forward` between them, or report them to POST /events.",
    );
  }
  return blind(
    portless
      ? "This agent has never been seen to ask for a tool on this channel. If it runs its own, point them at a `world.listen` in the agent file."
      : "This agent has never been seen to reach the world. Point its tools at the agent file's `world.listen`.",
  );
}

/** Why nothing is known of the agent's tool calls, from the world or from its own reports. */
export function unobservable(call: Call): Finding | undefined {
  return seesClaims(call) ? undefined : unserved(call);
}

/** A reason that rests on the agent's word says so. */
export function byItsOwnReport(finding: Finding): Finding {
  return { ...finding, reason: `${finding.reason} This rests on the agent's own report.` };
}
