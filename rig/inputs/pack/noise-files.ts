import { type Clip, cut, lengthMs } from "../../audio/clip.ts";
import { MAX_BED_MS } from "../../model/line.ts";
import { type Fault, fold } from "../problems.ts";
import type { Source } from "../yaml/source.ts";
import { type Path, textsIn, valueAt } from "../yaml/tree.ts";
import { clipFault, clipPath } from "./clips.ts";

/** A shorter loop is a buzz. */
const MIN_BED_MS = 1000;

/** Why a line could not use the noise file that it names, wherever in the pack that line is written. */
export function* noiseFileFaults({ tree, file }: Source, scenarios: Path[]): Generator<Fault & { under: Path }> {
  const faults = new Map<string, Fault | undefined>();
  for (const root of [["lines"], ...scenarios]) {
    for (const [written, under] of textsIn(valueAt(tree, root), root)) {
      if (!namesNoiseFile(under.map((key) => fold(String(key))))) continue;
      const path = clipPath(written.trim(), file);
      if (!faults.has(path))
        faults.set(
          path,
          clipFault(path, (clip) => bedFault(clip, path)),
        );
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
  if (samples.some((sample) => sample !== samples[0])) return undefined;
  return { cause: `${path} is silent, so no ratio can be set against it.`, cure: "Use a recording of the noise." };
}
