// Models that learnt from subtitles, such as Whisper, write words for noise, tones and music.
import { PitchDetector } from "pitchy";
import type { Clip } from "../../../rig/audio/clip.ts";
import { resample } from "../../../rig/audio/resample.ts";

/** Such as [BLANK_AUDIO], (phone ringing), *cough* and sung words. An area code in brackets is speech. */
const CAPTION = /\[[^\]\d]*\]|\([^)\d]*\)|\*[^*\d]+\*|♪[^♪]*♪?/g;
/** An agent may say any of these too, so they are dropped only from a clip with no voice in it. */
const STOCK =
  /^\P{L}*(?:(?:you|thanks?|thank you|very much|bye|okay|oh|so|gracias|merci|danke|vielen dank|grazie|obrigad[oa])\P{L}*)+$|for watching|^\P{L}*(?:subtitles|untertitel|sous-titr|subtítulos)/iu;
const CREDITS = /amara\.org/i;

const RATE = 8000;
const FRAME = 256;
const MIN_CLARITY = 0.7;
const VOICE_HZ = { min: 65, max: 400 };
const MIN_VOICED_FRAMES = 3;
/** A longer clip is taken to hold a voice, which spares the main thread. */
const MAX_FRAMES = 400;
const detector = PitchDetector.forFloat32Array(FRAME);

export function withoutInventions(text: string, clip: Clip): string {
  const words = text.replace(CAPTION, " ").trim();
  return CREDITS.test(words) || (words.length < 80 && STOCK.test(words) && !hasVoice(clip)) ? "" : words;
}

function hasVoice(clip: Clip): boolean {
  const { samples } = resample(clip, RATE);
  const frames = Math.floor((2 * samples.length) / FRAME) - 1;
  if (frames > MAX_FRAMES) return true;
  let run = 0;
  for (let frame = 0; frame < frames && run < MIN_VOICED_FRAMES; frame++) {
    const [hz, clarity] = detector.findPitch(samples.subarray((frame * FRAME) / 2).subarray(0, FRAME), RATE);
    run = clarity >= MIN_CLARITY && hz >= VOICE_HZ.min && hz <= VOICE_HZ.max ? run + 1 : 0;
  }
  return run >= MIN_VOICED_FRAMES;
}
