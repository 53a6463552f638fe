// The calls that an agent places, and no person takes.
import type { Ending } from "../model/call.ts";
import type { Callee, PickUp } from "../model/telephony.ts";
import type { Saying } from "../ports/caller.ts";
import { endingOfFault } from "./ending.ts";
import { CallOver, type LiveCall } from "./live-call.ts";
import type { Mouth } from "./mouth.ts";

/** From picking up to the first word. */
export const GREETING_AT_MS = 500;
const BEFORE_BEEP_MS = 500;
/** A voicemail stops recording after this much silence. */
const SILENCE_MS = 10_000;

export function pickUpOf(callee: Callee): PickUp {
  const { ringMs } = callee;
  if (!("watchMs" in callee)) return { as: "answer", ringMs };
  const { watchMs } = callee;
  return callee.as === "busy" ? { as: "busy", ringMs, watchMs } : { as: "none", ringMs, giveUpMs: ringMs, watchMs };
}

/** The wire refuses the calls, and ends itself when it has watched for long enough. */
export async function leaveUnanswered(call: LiveCall, as: "busy" | "no-answer"): Promise<Ending> {
  const { by: _, ...ending } = await endingOf(call, call.until(Number.POSITIVE_INFINITY));
  if (ending.reason !== "completed") return ending;
  return { ...ending, detail: as === "busy" ? "The line was busy." : "Nobody picked up." };
}

/** Greets, beeps and records, whatever the agent says. */
export function takeMessage(call: LiveCall, mouth: Mouth, greeting: Saying, recordMs: number): Promise<Ending> {
  const record = async () => {
    await call.until(GREETING_AT_MS);
    const turn = await mouth.utter(greeting, { cue: { when: "now" }, expectsAnswer: false });
    await call.until((turn?.endMs ?? 0) + BEFORE_BEEP_MS);
    const fromMs = await mouth.beep();
    for (;;) {
      const lastMs = call.soundingSinceMs === undefined ? (call.sounds.at(-1)?.endMs ?? 0) : Number.POSITIVE_INFINITY;
      const dueMs = Math.min(fromMs + recordMs, Math.max(fromMs, lastMs) + SILENCE_MS);
      if (call.nowMs >= dueMs) return;
      await call.changed(dueMs);
    }
  };
  return endingOf(call, record());
}

/** With nobody to talk to, the agent may hang up when it likes. */
async function endingOf(call: LiveCall, held: Promise<void>): Promise<Ending> {
  try {
    await held;
  } catch (error) {
    if (!(error instanceof CallOver)) throw error;
    if (error.reason) return { atMs: call.nowMs, by: "caller", reason: error.reason, detail: error.message };
  }
  if (!call.ended) return { atMs: call.nowMs, by: "caller", reason: "completed", detail: "The voicemail hung up." };
  const { atMs, by, how, detail } = call.ended;
  if (how === "lost") return { atMs, by, reason: "dropped", detail: `The agent dropped the call. ${detail}` };
  return endingOfFault(call.ended) ?? { atMs, by, reason: "completed", detail: "The agent hung up." };
}
