import { systemClock } from "../../adapters/clock/system-clock.ts";
import type { ChannelSpec } from "../../rig/model/agent.ts";
import type { CallJob } from "../../rig/model/call.ts";
import { MAX_CONCURRENCY } from "../../rig/model/limits.ts";
import type { Channel } from "../../rig/ports/channel.ts";
import type { Workers } from "../../rig/runs/workers.ts";
import type { PreparedRun } from "../prepare-run.ts";
import { protocolNamed } from "../protocols.ts";
import { filesToSend } from "./brief.ts";
import { Coordinator, type CoordinatorOptions } from "./coordinator.ts";
import { LOST_MS } from "./protocol.ts";
import type { Spreading } from "./spreading.ts";

/** Runs whose calls are held by workers. */
export interface Spread {
  /** What the channel can do. Only a worker opens it. */
  prepare(spec: ChannelSpec): Channel;
  workersFor(arm: number): Workers;
  /** Resolves once calls can be made. `speakers` are those whose lines are synthesised beforehand. */
  start(prepared: [PreparedRun, ...PreparedRun[]], speakers: CallJob[]): Promise<void>;
  close(): Promise<void>;
}

export async function openSpread(
  { fillsWorkers, ...spreading }: Spreading,
  parts: Omit<CoordinatorOptions, "clock" | "queue" | "label">,
): Promise<Spread> {
  const openedMs = systemClock.nowMs();
  const coordinator = await Coordinator.connect({ ...spreading, ...parts, clock: systemClock });
  return {
    prepare: ({ protocol, rung, settings }) => ({
      capabilities: protocolNamed(protocol).capabilities(rung, settings),
      open: () => Promise.reject(new Error("Only a worker dials.")),
    }),
    workersFor: (arm) => coordinator.workersFor(arm),
    async start(prepared, speakers) {
      const [{ run, agent, earlier }] = prepared;
      const channels = prepared.map((arm) =>
        arm.agent.channels.filter(({ name }) => arm.run.requested.some(({ key }) => key.channel === name)),
      );
      const engines = prepared.find((arm) => arm.run.speech)?.run.speech;
      const { id: runId, pack, models } = run;
      const files = await filesToSend(pack, channels.flat());
      // A coordinator that was killed may have left calls going, which count against the limit until they hang up.
      const wasKilled = earlier?.result.run.status === "running";
      parts.note(wasKilled ? "Waiting for the workers to hang up the stopped run's calls" : "Waiting for the workers");
      await coordinator.start(
        {
          runId,
          pack,
          channels,
          speech: engines && agent.speech,
          engines,
          callerModel: models?.caller,
          speakers,
          files,
        },
        openedMs + (wasKilled ? LOST_MS : 0),
      );
      if (!fillsWorkers || coordinator.places === 0) return;
      for (const arm of prepared) arm.run.concurrency = Math.min(MAX_CONCURRENCY, coordinator.places);
    },
    close: () => coordinator.close(),
  };
}
