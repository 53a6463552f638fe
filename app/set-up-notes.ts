import type { Progress } from "../adapters/speech/models/install.ts";
import type { SetUpProgress } from "./reference-agent/voice-set-up.ts";

const BAR_CHARS = 20;

export function fetchingNote({ label, doneBytes, totalBytes }: Progress): string {
  const filled = Math.min(BAR_CHARS, Math.round((BAR_CHARS * doneBytes) / Math.max(1, totalBytes)));
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  const bar = "█".repeat(filled).padEnd(BAR_CHARS, "░");
  return `Fetching ${label}: ${bar} ${megabytes(doneBytes)} of ${megabytes(totalBytes)} MB`;
}

export function agentSetUpNote({ label, done, total, unit }: SetUpProgress): string {
  if (unit === "bytes") return fetchingNote({ label, doneBytes: done, totalBytes: total });
  return `${label}: ${done} of ${total} sentences`;
}
