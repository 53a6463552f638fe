import type { Sound } from "../../rig/model/injection.ts";
import type { Language } from "../../rig/model/language.ts";
import type { Fact, Keys, Step } from "../../rig/model/pack.ts";
import { deriveSeed, seededRandom } from "../../rig/model/random.ts";
import type { CallerStep, Noise, Saying } from "../../rig/ports/caller.ts";
import { translated } from "../../rig/words/stock-phrases.ts";
import { soundClip } from "../line/fixtures.ts";
import { withFacts } from "./facts.ts";
import type { Manner } from "./styles.ts";

/** How often a line after the first gets a remark. */
const REMARK_SHARE = 0.5;
/** Said with the head turned away, so quieter. */
const ASIDES = ["Put it on the table, please.", "Hang on, dear, I'm on the phone."];
const GAINS_DB: Record<Sound, number> = { backchannel: -3, cough: 0, aside: -8, mumble: -6 };

/** Puts the pack's steps into one caller's own words. The same step always comes out the same. */
export class Wording {
  readonly #facts: Record<string, Fact>;
  readonly #manner: Manner;
  readonly #seed: number;
  readonly #pausesMs: number | undefined;
  readonly #language: Language | undefined;

  /** `pausesMs` is for steps that set none. */
  constructor(facts: Record<string, Fact>, manner: Manner, seed: number, pausesMs?: number, language?: Language) {
    this.#language = language;
    this.#facts = facts;
    this.#manner = manner;
    this.#seed = seed;
    this.#pausesMs = pausesMs;
  }

  step(step: Step, isOpening = false): CallerStep {
    if (step.kind === "say") {
      return {
        ...this.saying(step, isOpening),
        line: step.line,
        keysFirst: step.keysFirst && this.#keys(step.keysFirst),
      };
    }
    if (step.kind === "keys") return this.#keys(step);
    return step.kind === "silence" && step.sound ? { ...step, noise: this.noise(step.sound) } : step;
  }

  saying(step: Extract<Step, { kind: "say" }>, isOpening = false): Saying {
    const { interrupt, pausesMs = this.#pausesMs } = step;
    const random = seededRandom(deriveSeed(this.#seed, step.text));
    const remark = this.#manner.remarks[Math.floor(random() * this.#manner.remarks.length)];
    // An interruption is timed by its first word, so nothing goes before it.
    const lead = remark && !interrupt && (isOpening || random() < REMARK_SHARE) ? `${remark} ` : "";
    const { text, speech, pieces } = withFacts(
      lead + translated(step.text, this.#language),
      this.#facts,
      this.#language,
    );
    return {
      kind: "say",
      text,
      speech,
      interrupt,
      paused: pausesMs && pieces.length > 1 ? { pieces, pausesMs } : undefined,
    };
  }

  #keys(step: Keys): Keys {
    return { ...step, keys: withFacts(step.keys, this.#facts).text.replace(/[\s()-]/g, "") };
  }

  noise(sound: Sound): Noise {
    const seed = deriveSeed(this.#seed, sound);
    const source =
      sound === "aside"
        ? { speech: translated(ASIDES[seed % ASIDES.length] ?? "", this.#language) }
        : { load: () => soundClip(sound, seed) };
    return { kind: "sound", sound, gainDb: GAINS_DB[sound], ...source };
  }
}
