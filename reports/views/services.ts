import type { Run } from "../../rig/model/run.ts";
import type { Usage } from "../../rig/model/usage.ts";
import { count } from "../../rig/model/wording.ts";

const JOBS: Record<Usage["job"], string> = {
  recognition: "Recognition",
  synthesis: "Synthesis",
  caller: "Caller",
  judge: "Judge",
};

/** A pass on simulated tools claims nothing about the real back end, so every summary says which it was. */
export const WORLD_NOTES: Record<Run["world"], string | undefined> = {
  simulated: "simulated by the pack",
  connected: "connected to a real back end",
  none: undefined,
};

export interface UsageRow {
  job: string;
  service: string;
  amounts: string;
}

export function usageRows({ usage = [] }: Run): UsageRow[] {
  return usage.map(({ job, service, requests = 0, cached, audioMs, characters, inputTokens, outputTokens }) => {
    const amounts = [
      count(requests, "request"),
      audioMs && `${Math.ceil(audioMs / 1000)} s of audio`,
      characters && count(characters, "character"),
      (inputTokens || outputTokens) && `${inputTokens ?? 0} tokens in and ${outputTokens ?? 0} out`,
      cached && `${cached} from the cache`,
    ];
    return { job: JOBS[job], service, amounts: amounts.filter(Boolean).join(", ") };
  });
}
