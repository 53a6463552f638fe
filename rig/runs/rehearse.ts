import { clipOf } from "../conduct/mouth.ts";
import { type Caller, type CallerStep, HELLO, STILL_THERE } from "../ports/caller.ts";
import type { Synthesiser, VoiceSpec } from "../ports/speech.ts";

/** Synthesises what the callers are likely to say, so that no live call waits for its own words. */
export async function rehearse(
  callers: Iterable<Caller>,
  synthesiser: Synthesiser,
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
): Promise<void> {
  const lines = new Map<string, [Extract<CallerStep, { kind: "say" }>, VoiceSpec]>();
  for (const caller of callers) {
    const prompts = [HELLO, STILL_THERE].map((words) => ({ kind: "say", ...words }) as const);
    for (const step of [...caller.likelySteps(), ...prompts]) {
      if (step.kind === "say") lines.set(JSON.stringify([step.speech, caller.voice]), [step, caller.voice]);
    }
  }
  for (const [index, [step, voice]] of [...lines.values()].entries()) {
    if (signal.aborted) return;
    onProgress(index, lines.size);
    await clipOf(step, voice, synthesiser, "background");
  }
}
