import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import { encodeWav } from "../../rig/audio/wav.ts";
import { type ConductParts, conduct } from "../../rig/conduct/conduct.ts";
import type { ChannelSummary } from "../../rig/model/agent.ts";
import type { CallJob, CallRecord } from "../../rig/model/call.ts";
import { DEFAULT_CALL_LIMITS } from "../../rig/model/limits.ts";
import { CLEAN_LINE } from "../../rig/model/line.ts";
import type { Step } from "../../rig/model/pack.ts";
import { createCaller } from "../../simulators/caller/caller.ts";
import type { Plan } from "../../simulators/responder/plan.ts";

const MAX_ROUND_MS = 10_000;

/** Writes the caller's clips to files for as long as `use` needs its steps. */
export async function withSteps<T>(plan: Plan, use: (steps: Step[]) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "sidetone-calibration-"));
  try {
    const steps: Step[] = [];
    for (const [index, { caller, interruption }] of plan.rounds.entries()) {
      const file = join(folder, `${index}.wav`);
      await writeFile(file, encodeWav(caller.sampleRate, [caller.samples]));
      steps.push({ kind: "play", file, interrupt: interruption && { afterMs: interruption.afterMs } });
    }
    return await use(steps);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** An ordinary scripted call. The conductor is not told that the far end is the responder. */
export async function callResponder(
  steps: Step[],
  channel: ChannelSummary,
  parts: Omit<ConductParts, "caller" | "world">,
): Promise<CallRecord> {
  const startedAt = new Date().toISOString();
  const job: CallJob = {
    id: parts.callId,
    key: { scenario: "calibration", channel: channel.name, style: "calm", line: CLEAN_LINE, repeat: 1 },
    seed: 0,
    channel,
    caller: { kind: "script", facts: {}, steps },
    from: "+15550100100",
    line: {},
    today: startedAt.slice(0, 10),
    limits: { ...DEFAULT_CALL_LIMITS, turns: steps.length, callMs: (steps.length + 2) * MAX_ROUND_MS },
  };
  const conducted = await conduct(job, { ...parts, caller: createCaller(job, DEFAULT_CALLER_VOICE), world: undefined });
  return { origin: "simulated", job, attempt: 1, startedAt, ...conducted };
}
