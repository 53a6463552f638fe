import type { LossSpec } from "../../rig/model/line.ts";
import type { Random } from "../../rig/model/random.ts";
import { FRAME_MS } from "../../rig/ports/wire.ts";

/**
 * Says of each frame in turn whether it is lost. Bursts follow the Gilbert-Elliott model, with every frame lost in the
 * bad state and none in the good.
 */
export function losses({ share, burstMs }: LossSpec, random: Random): () => boolean {
  if (burstMs === undefined) return () => random() < share;
  // At a high rate, bursts have to be longer than asked: a gap between two is at least one frame.
  const recovers = Math.min(FRAME_MS / burstMs, (1 - share) / share);
  const fails = (recovers * share) / (1 - share);
  let lost = random() < share;
  return () => (lost = lost ? random() >= recovers : random() < fails);
}
