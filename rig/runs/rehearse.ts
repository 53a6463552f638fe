import { type Audible, clipOf } from "../conduct/clips.ts";
import type { Caller } from "../ports/caller.ts";
import type { Synthesiser, VoiceSpec } from "../ports/speech.ts";

/** Synthesises what the callers are likely to say, so that no live call waits for its own words. */
export async function rehearse(
  callers: Iterable<Caller>,
  synthesiser: Synthesiser,
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
): Promise<void> {
  const lines = new Map<string, [Audible, VoiceSpec]>();
  for (const caller of callers) {
    if (caller.conversation) {
      for (const beat of caller.conversation.recording ? [] : caller.conversation.script) {
        if (beat.kind === "say") lines.set(JSON.stringify([beat.speech, beat.voice]), [beat, beat.voice]);
      }
      continue;
    }
    const prompts = Object.values(caller.prompts);
    for (const step of [...caller.likelySteps(), ...caller.interjections.map(({ step }) => step), ...prompts]) {
      const spoken = step.kind === "silence" ? step.noise : step;
      if (!spoken || !("speech" in spoken)) continue;
      lines.set(JSON.stringify([spoken.speech, "paused" in spoken && spoken.paused, caller.voice]), [
        spoken,
        caller.voice,
      ]);
    }
  }
  for (const [index, [step, voice]] of [...lines.values()].entries()) {
    if (signal.aborted) return;
    onProgress(index, lines.size);
    await clipOf(step, voice, synthesiser, "background");
  }
}
