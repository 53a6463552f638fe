import type { CallJob } from "../../rig/model/call.ts";
import type { Caller } from "../../rig/ports/caller.ts";
import { ListeningPart } from "./listening.ts";
import { scriptedPart } from "./scripted.ts";
import { MANNERS } from "./styles.ts";
import { phrasing } from "./wording.ts";

/** What the caller says, apart from how it sounds. */
export type Part = Omit<Caller, "voice" | "patienceMs" | "pauseMs">;

/** It is given the caller's own part of the job, and nothing else. */
export function createCaller(job: Pick<CallJob, "caller" | "key" | "seed" | "channel">, defaultVoice: string): Caller {
  const spec = job.caller;
  const manner = MANNERS[job.key.style];
  const phrase = phrasing(spec.facts, manner, job.seed);
  const part =
    spec.kind === "script"
      ? scriptedPart(spec.steps, phrase)
      : new ListeningPart(spec, phrase, job.channel.rung !== "text");
  const voice = { voice: spec.voice ?? defaultVoice, rate: manner.rate };
  return Object.assign(part, { voice, patienceMs: manner.patienceMs, pauseMs: manner.pauseMs });
}
