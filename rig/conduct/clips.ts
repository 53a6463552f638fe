import { readFile } from "node:fs/promises";
import { type Clip, joinSamples, samplesIn, silence } from "../audio/clip.ts";
import { readExcerpt } from "../audio/excerpt.ts";
import { decodeMonoWav } from "../audio/wav.ts";
import type { CallerStep, Noise } from "../ports/caller.ts";
import type { Priority, Synthesiser, VoiceSpec } from "../ports/speech.ts";

export type Audible = Extract<CallerStep, { kind: "say" | "play" }> | Noise;

/** The audio of one of the caller's steps or sounds. */
export async function clipOf(
  step: Audible,
  voice: VoiceSpec,
  synthesiser: Synthesiser,
  priority: Priority,
): Promise<Clip> {
  if (step.kind === "play")
    return step.excerpt ? readExcerpt(step.file, "caller", step.excerpt) : decodeMonoWav(await readFile(step.file));
  if ("load" in step) return step.load();
  if (step.kind === "sound" || !step.paused) return synthesiser.synthesise(step.speech, voice, priority);
  const { pieces, pausesMs } = step.paused;
  const clips = await Promise.all(pieces.map((piece) => synthesiser.synthesise(piece, voice, priority)));
  const sampleRate = clips[0]?.sampleRate ?? 0;
  const pause = silence(pausesMs, sampleRate).samples;
  return { sampleRate, samples: joinSamples(clips.flatMap(({ samples }) => [pause, samples]).slice(1)) };
}

const BEEP = { hz: 1000, lengthMs: 400, peak: 6000 };

export function beepClip(sampleRate: number): Clip {
  const samples = Int16Array.from({ length: samplesIn(BEEP.lengthMs, sampleRate) }, (_, index) =>
    Math.round(BEEP.peak * Math.sin((2 * Math.PI * BEEP.hz * index) / sampleRate)),
  );
  return { sampleRate, samples };
}
