// Models that learnt from subtitles, such as Whisper, write words for noise, tones and music.
import { type Clip, lengthMs } from "../../../rig/audio/clip.ts";
import { acousticsOf } from "../../../rig/hear/acoustics.ts";

/** Such as [BLANK_AUDIO], (phone ringing), *cough* and sung words. An area code in brackets is speech. */
const CAPTION = /\[[^\]\d]*\]|\([^)\d]*\)|\*[^*\d]+\*|♪[^♪]*♪?/g;
const CREDITS = /amara\.org|thanks? (?:you )?for watching|^\W*(?:subtitles|untertitel|sous-titr|subtítulos)/i;
/** What they make of noise is a few words long: "you", "Thank you." or "Bye." */
const MAX_DOUBTFUL_WORDS = 3;

export function withoutInventions(text: string, clip: Clip): string {
  const words = text.replace(CAPTION, " ").trim();
  if (!words || CREDITS.test(words)) return "";
  if (words.split(/\s+/).length > MAX_DOUBTFUL_WORDS) return words;
  return acousticsOf(clip, { startMs: 0, endMs: lengthMs(clip) }).pitchHz === undefined ? "" : words;
}
