import { type Clip, cut } from "../audio/clip.ts";
import { windowPowers } from "../audio/level.ts";
import { AGENT_PAUSE_MS, SoundDetector } from "../media/sound-detector.ts";
import type { Span } from "../model/call.ts";

/** A recogniser is shaky on a lone word, so a short sound is heard together with a close neighbour. */
const SHORT_SOUND_MS = 800;
const CLOSE_MS = 900;
/** It also loops on long input. */
const MAX_PHRASE_MS = 15_000;
const SPLIT_WINDOW_MS = 100;

export function findSounds(track: Clip): Span[] {
  const detector = new SoundDetector(track.sampleRate, AGENT_PAUSE_MS);
  const edges = [...detector.push(track.samples), ...detector.finish()];
  return edges.flatMap((edge, index) =>
    edge.type === "sound-stopped" ? [{ startMs: edges[index - 1]?.atMs ?? 0, endMs: edge.atMs }] : [],
  );
}

export function spanMs({ startMs, endMs }: Span): number {
  return endMs - startMs;
}

/** One turn's sounds, as the stretches that a recogniser hears best. */
export function phrasesOf(sounds: Span[], track: Clip): Span[] {
  const phrases: Span[] = [];
  for (const [index, sound] of sounds.entries()) {
    const previous = sounds[index - 1];
    const phrase = phrases.at(-1);
    const joins =
      previous &&
      sound.startMs - previous.endMs < CLOSE_MS &&
      Math.min(spanMs(previous), spanMs(sound)) < SHORT_SOUND_MS;
    if (phrase && joins) phrase.endMs = sound.endMs;
    else phrases.push({ ...sound });
  }
  return phrases.flatMap((phrase) => splitAtLulls(phrase, track));
}

export function splitAtLulls(span: Span, track: Clip): Span[] {
  if (spanMs(span) <= MAX_PHRASE_MS) return [span];
  const search = { startMs: span.startMs + MAX_PHRASE_MS / 3, endMs: span.startMs + MAX_PHRASE_MS - 2000 };
  const powers = windowPowers(cut(track, search), SPLIT_WINDOW_MS);
  const atMs = search.startMs + (powers.indexOf(Math.min(...powers)) + 0.5) * SPLIT_WINDOW_MS;
  return [{ startMs: span.startMs, endMs: atMs }, ...splitAtLulls({ startMs: atMs, endMs: span.endMs }, track)];
}
