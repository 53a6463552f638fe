import { type Clip, cut } from "../audio/clip.ts";
import { levelDb, powerToDb, windowPowers } from "../audio/level.ts";
import { AGENT_PAUSE_MS, AUDIBLE_DB, SoundDetector } from "../media/sound-detector.ts";
import type { Span } from "../model/call.ts";
import { BESIDE_MS, clearOfNoise, noiseIn, slidingPowers, WINDOW_MS } from "./noise.ts";

/** A recogniser is shaky on a lone word, so a short sound is heard together with a close neighbour. */
const SHORT_SOUND_MS = 800;
const CLOSE_MS = 900;
const ABOVE_GAP_DB = 3;
/** It also loops on long input. */
const MAX_PHRASE_MS = 15_000;
const SPLIT_WINDOW_MS = 100;

export function findSounds(track: Clip): Span[] {
  const detector = new SoundDetector(track.sampleRate, AGENT_PAUSE_MS);
  const edges = [...detector.push(track.samples), ...detector.finish()];
  const sounds: Span[] = [];
  for (const [index, edge] of edges.entries()) {
    if (edge.type !== "sound-stopped") continue;
    const sound = { startMs: edges[index - 1]?.atMs ?? 0, endMs: faintEndMs(track, edge.atMs) };
    const previous = sounds.at(-1);
    if (previous && sound.startMs - previous.endMs < AGENT_PAUSE_MS) previous.endMs = sound.endMs;
    else sounds.push(sound);
  }
  return sounds;
}

/** The detector must decide as it goes, and misses faint syllables in noise. With the noise known, they can be found. */
function faintEndMs(track: Clip, fromMs: number): number {
  const after = { startMs: fromMs, endMs: fromMs + BESIDE_MS };
  const clip = cut(track, after);
  const powers = slidingPowers(clip);
  const isClear = clearOfNoise(clip, noiseIn(track, [after]));
  let reachMs = 0;
  for (let atMs = 0; atMs < powers.length && atMs - reachMs < AGENT_PAUSE_MS; atMs++) {
    if (powerToDb(powers[atMs] ?? 0) > AUDIBLE_DB && isClear(atMs)) reachMs = atMs + WINDOW_MS;
  }
  return fromMs + reachMs;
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
      Math.min(spanMs(previous), spanMs(sound)) < SHORT_SOUND_MS &&
      standsOut(previous, { startMs: previous.endMs, endMs: sound.startMs }, track);
    if (phrase && joins) phrase.endMs = sound.endMs;
    else phrases.push({ ...sound });
  }
  return phrases.flatMap((phrase) => splitAtLulls(phrase, track));
}

/** A background is taken for a sound when it first comes on. It is no louder than the gap that follows it. */
function standsOut(sound: Span, gap: Span, track: Clip): boolean {
  return levelDb(cut(track, sound).samples) >= levelDb(cut(track, gap).samples) + ABOVE_GAP_DB;
}

export function splitAtLulls(span: Span, track: Clip): Span[] {
  if (spanMs(span) <= MAX_PHRASE_MS) return [span];
  const search = { startMs: span.startMs + MAX_PHRASE_MS / 3, endMs: span.startMs + MAX_PHRASE_MS - 2000 };
  const powers = windowPowers(cut(track, search), SPLIT_WINDOW_MS);
  const atMs = search.startMs + (powers.indexOf(Math.min(...powers)) + 0.5) * SPLIT_WINDOW_MS;
  return [{ startMs: span.startMs, endMs: atMs }, ...splitAtLulls({ startMs: atMs, endMs: span.endMs }, track)];
}
