import type { Clip } from "../audio/clip.ts";
import { atActiveLevel, CALLER_LEVEL_DB } from "../audio/level.ts";
import { resample } from "../audio/resample.ts";
import type { Synthesiser, VoiceSpec } from "../ports/speech.ts";
import { type Audible, clipOf } from "./clips.ts";

/** About eight minutes of telephone speech. */
const MAX_KEPT_SAMPLES = 4_000_000;

/** The calls of a run share a synthesiser, and say the same things. */
const shelves = new WeakMap<Synthesiser, { clips: Map<string, Clip>; samples: number }>();

/** The audio of a step, at the leg's rate and the caller's level. */
export async function readyClip(
  step: Audible,
  voice: VoiceSpec,
  synthesiser: Synthesiser,
  sampleRate: number | undefined,
): Promise<Clip> {
  const levelDb = CALLER_LEVEL_DB + (step.kind === "sound" ? step.gainDb : 0);
  const key =
    "speech" in step && JSON.stringify([step.speech, "paused" in step && step.paused, voice, sampleRate, levelDb]);
  const known = key && shelves.get(synthesiser)?.clips.get(key);
  if (known) return known;
  const raw = await clipOf(step, voice, synthesiser, "live");
  const clip = atActiveLevel(resample(raw, sampleRate ?? raw.sampleRate), levelDb);
  if (key) shelve(synthesiser, key, clip);
  return clip;
}

function shelve(synthesiser: Synthesiser, key: string, clip: Clip): void {
  const last = shelves.get(synthesiser);
  const shelf = last && last.samples < MAX_KEPT_SAMPLES ? last : { clips: new Map<string, Clip>(), samples: 0 };
  if (!shelf.clips.has(key)) shelf.samples += clip.samples.length;
  shelf.clips.set(key, clip);
  shelves.set(synthesiser, shelf);
}
