import { clampSample, FULL_SCALE } from "../../rig/audio/clip.ts";
import { CALLER_LEVEL_DB } from "../../rig/audio/level.ts";
import type { LineSpec } from "../../rig/model/line.ts";
import { seededRandom } from "../../rig/model/random.ts";
import type { Line } from "../../rig/ports/line.ts";
import type { Wire } from "../../rig/ports/wire.ts";

/** Undefined for a clean line. */
export function createLine(spec: LineSpec, wire: Wire, seed: number): Line | undefined {
  if (!spec.noise) return undefined;
  const random = seededRandom(seed);
  // Uniform noise has an RMS of its peak over the square root of 3.
  const peak = FULL_SCALE * 10 ** ((CALLER_LEVEL_DB - spec.noise.snrDb) / 20) * Math.sqrt(3);
  return {
    send(frame, index) {
      const sent = frame.map((sample) => clampSample(sample + peak * (2 * random() - 1)));
      wire.pack(sent, index)();
      return sent;
    },
    hear() {},
    change() {},
    close() {},
  };
}
