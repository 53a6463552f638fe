import type { Fact, Step } from "../../rig/model/pack.ts";
import { deriveSeed, seededRandom } from "../../rig/model/random.ts";
import type { CallerStep } from "../../rig/ports/caller.ts";
import { withFacts } from "./facts.ts";
import type { Manner } from "./styles.ts";

/** How often a line after the first gets an aside. */
const ASIDE_SHARE = 0.5;

/** Puts a step of the pack into this caller's own words. The same step always comes out the same. */
export type Phrasing = (step: Step, isOpening?: boolean) => CallerStep;

export function phrasing(facts: Record<string, Fact>, manner: Manner, seed: number): Phrasing {
  return (step, isOpening = false) => {
    if (step.kind === "keys") return { kind: "keys", keys: withFacts(step.keys, facts).text.replace(/[\s()-]/g, "") };
    if (step.kind !== "say") return step;
    const { text, speech } = withFacts(step.text, facts);
    const random = seededRandom(deriveSeed(seed, step.text));
    const aside = manner.asides[Math.floor(random() * manner.asides.length)];
    // An interruption is timed by its first word, so nothing goes before it.
    const lead = aside && !step.interrupt && (isOpening || random() < ASIDE_SHARE) ? `${aside} ` : "";
    return { kind: "say", text: lead + text, speech: lead + speech, interrupt: step.interrupt };
  };
}
