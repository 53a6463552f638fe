import { type Clip, lengthMs } from "../../rig/audio/clip.ts";
import { RigError } from "../../rig/model/errors.ts";
import { seededRandom } from "../../rig/model/random.ts";
import type { SteadyNoise } from "./steady-noise.ts";

type Range = [min: number, max: number];

const REPLY_MS: Range = [450, 1100];
const YIELD_MS: Range = [120, 600];
const INTERRUPT_MS: Range = [1000, 1300];
/** A caller's clip outlasts the yield and a pause. The responder's outlasts the interruption and the yield. */
export const CLIP_MS: Record<keyof Clips, Range> = { caller: [1600, 3000], responder: [2300, 5000] };

/** Speech for each side, cut hard. */
export interface Clips {
  caller: Clip[];
  responder: Clip[];
}

/** The caller speaks, over the responder in every round but the first, and the responder answers. */
export interface Round {
  caller: Clip;
  interruption?: { afterMs: number; yieldMs: number };
  replyMs: number;
  reply: Clip;
}

export interface Plan {
  seed: number;
  greeting: Clip;
  rounds: Round[];
  noise?: SteadyNoise;
}

/** A call with this many yields, and one reply more. No clip comes twice until all have been used. */
export function planCall(clips: Clips, yields: number, seed: number, noise?: SteadyNoise): Plan {
  const random = seededRandom(seed);
  const between = ([min, max]: Range) => min + random() * (max - min);
  const deal = (side: keyof Clips): (() => Clip) => {
    const [min, max] = CLIP_MS[side];
    const fitting = clips[side].filter((clip) => lengthMs(clip) >= min && lengthMs(clip) <= max);
    let left: Clip[] = [];
    return () => {
      if (left.length === 0) left = [...fitting];
      const [clip] = left.splice(Math.floor(random() * left.length), 1);
      if (clip) return clip;
      throw new RigError({ code: "internal", message: `No clip for the ${side} lasts from ${min} to ${max} ms.` });
    };
  };
  const [callerClip, responderClip] = [deal("caller"), deal("responder")];
  const rounds = Array.from({ length: yields + 1 }, (_, index) => ({
    caller: callerClip(),
    interruption: index === 0 ? undefined : { afterMs: between(INTERRUPT_MS), yieldMs: between(YIELD_MS) },
    replyMs: between(REPLY_MS),
    reply: responderClip(),
  }));
  return { seed, greeting: responderClip(), rounds, noise };
}
