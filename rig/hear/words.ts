import { type Clip, cut } from "../audio/clip.ts";
import { powerToDb, windowPowers } from "../audio/level.ts";
import type { Span } from "../model/call.ts";
import { quantile } from "../model/statistics.ts";
import type { Priority, Recogniser } from "../ports/speech.ts";
import { wordCount } from "../words/count.ts";
import { edgesOf } from "./edges.ts";
import { spanMs } from "./sounds.ts";

/** How a span is cut for the recogniser, which returns nothing for speech that follows much silence. */
export interface Take {
  leadMs: number;
  tailMs: number;
  /** Below 1, the audio is heard slower and lower. */
  speed: number;
}

/** With under 100 ms before the first word, the recogniser can open with a number that nobody said. */
const FIRST_TAKE: Take = { leadMs: 120, tailMs: 120, speed: 1 };
const SECOND_TAKE: Take = { leadMs: 10, tailMs: 250, speed: 0.94 };

const MIN_WORD_MS = 120;
/** Syllables make speech rise and fall by far more than this. Hiss, hum and tones do not. */
const MIN_SWING_DB = 6;
/** A few words made out of a long sound were imagined by the recogniser. */
const MAX_MS_PER_WORD = 2000;
/** So were several made out of the scrap of one: nobody speaks 600 words a minute. */
const MIN_MS_PER_WORD = 100;

/** The words in one phrase of a track, or "" if it holds none. */
export async function wordsIn(track: Clip, span: Span, recogniser: Recogniser, priority: Priority): Promise<string> {
  if (!isShapedLikeSpeech(cut(track, span))) return "";
  return (
    (await hearTake(track, span, FIRST_TAKE, recogniser, priority)) ||
    hearTake(track, edgesOf(track, span), SECOND_TAKE, recogniser, priority)
  );
}

export async function hearTake(track: Clip, span: Span, take: Take, recogniser: Recogniser, priority: Priority) {
  const { samples, sampleRate } = cut(track, { startMs: span.startMs - take.leadMs, endMs: span.endMs + take.tailMs });
  const clip = { samples: samples.slice(), sampleRate: Math.round(sampleRate * take.speed) };
  const text = (await recogniser.recognise(clip, priority)).trim();
  const words = wordCount(text);
  const crammed = spanMs(span) < text.split(/\s+/).length * MIN_MS_PER_WORD;
  return words > 0 && spanMs(span) / words <= MAX_MS_PER_WORD && !crammed ? text : "";
}

export function isShapedLikeSpeech(clip: Clip): boolean {
  const powers = windowPowers(clip, 20);
  const dbAt = (fraction: number) => powerToDb(quantile(powers, fraction) ?? 0);
  return powers.length * 20 >= MIN_WORD_MS && dbAt(0.95) - dbAt(0.05) >= MIN_SWING_DB;
}
