import { type Clip, cut, lengthMs } from "../../audio/clip.ts";
import { MAX_BED_MS } from "../../model/line.ts";
import { duration } from "../../model/wording.ts";
import { type Fault, fold } from "../problems.ts";
import type { Source } from "../yaml/source.ts";
import { type Path, textsIn, valueAt } from "../yaml/tree.ts";
import { clipFault, clipPath } from "./clips.ts";

/** A shorter loop is a buzz. */
const MIN_BED_MS = 1000;
/** In steps of a 16-bit sample. Anything quieter is dither, and would be raised into a hiss that nobody recorded. */
const MIN_BED_RMS = 2;

/** Why a line could not use the noise file that it names, wherever in the pack that line is written. */
export function* noiseFileFaults({ tree, file }: Source, scenarios: Path[]): Generator<Fault & { under: Path }> {
  const faults = new Map<string, Fault | undefined>();
  for (const root of [["lines"], ...scenarios]) {
    for (const [written, under] of textsIn(valueAt(tree, root), root)) {
      if (!namesNoiseFile(under.map((key) => fold(String(key))))) continue;
      const path = clipPath(written.trim(), file);
      if (!faults.has(path)) faults.set(path, clipFault(path, bedFault));
      const fault = faults.get(path);
      if (fault) yield { under, ...fault };
    }
  }
}

function namesNoiseFile(keys: string[]): boolean {
  return /^(?:lines\n[^\n]*|scenarios(?:\n\d+)?(?:\ncaller\n.*)?\nline)\nnoise\nfile$/s.test(keys.join("\n"));
}

function bedFault(clip: Clip, path: string): Fault | undefined {
  if (lengthMs(clip) < MIN_BED_MS) return { cause: `${path} is too short to loop.`, cure: "Use at least 1s of noise." };
  const { samples } = cut(clip, { startMs: 0, endMs: MAX_BED_MS });
  const mean = samples.reduce((sum, sample) => sum + sample, 0) / samples.length;
  const rms = Math.sqrt(samples.reduce((sum, sample) => sum + (sample - mean) ** 2, 0) / samples.length);
  if (rms >= MIN_BED_RMS) return undefined;
  const cause = `${path} is silent, or nearly so, in the part that would be looped (up to ${duration(MAX_BED_MS)}).`;
  return { cause, cure: "Use a louder recording of the noise." };
}
