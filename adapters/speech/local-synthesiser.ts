import { type Clip, joinSamples, silence } from "../../rig/audio/clip.ts";
import { RigError } from "../../rig/model/errors.ts";
import { type Priority, RATES, type Synthesiser, type VoiceSpec } from "../../rig/ports/speech.ts";
import { KOKORO_SAMPLE_RATE } from "./models/kokoro.ts";
import type { Pool } from "./processes/process-pool.ts";
import type { SentenceCache } from "./sentence-cache.ts";
import { sentencesOf } from "./text/sentences.ts";
import { VOICES } from "./voices.ts";

/** Part of every cache key. Raise it when the same sentence would sound different. */
const ENGINE_VERSION = 1;
const SENTENCE_GAP_MS = 300;
const MAX_TEXT_CHARS = 10_000;

export interface SynthesisRequest extends VoiceSpec {
  /** sherpa-onnx's model configuration. */
  model: object;
  sentence: string;
}

export interface SynthesiserParts {
  model(): Promise<object>;
  pool: Pool<SynthesisRequest, Clip>;
  cache: SentenceCache;
}

interface Urgency {
  priority: Priority;
  hurry?(): void;
}

export class LocalSynthesiser implements Synthesiser {
  readonly name = "kokoro-82m";
  readonly #parts: SynthesiserParts;
  readonly #underWay = new Map<string, { samples: Promise<Int16Array>; urgency: Urgency }>();

  constructor(parts: SynthesiserParts) {
    this.#parts = parts;
  }

  async synthesise(text: string, voice: VoiceSpec, priority: Priority): Promise<Clip> {
    refuseBadInput(text, voice);
    const sentences = await Promise.all(sentencesOf(text).map((sentence) => this.#share(sentence, voice, priority)));
    const gap = silence(SENTENCE_GAP_MS, KOKORO_SAMPLE_RATE).samples;
    const samples = joinSamples(sentences.flatMap((sentence) => [gap, sentence]).slice(1));
    return { sampleRate: KOKORO_SAMPLE_RATE, samples };
  }

  /** Everyone who wants a sentence waits for the same work, which is live if any of them is. */
  #share(sentence: string, { voice, rate }: VoiceSpec, priority: Priority): Promise<Int16Array> {
    const key = JSON.stringify([this.name, ENGINE_VERSION, voice, rate, sentence]);
    let work = this.#underWay.get(key);
    if (!work) {
      const urgency = { priority };
      const samples = this.#readOrMake(key, { sentence, voice, rate }, urgency);
      work = { samples: samples.finally(() => this.#underWay.delete(key)), urgency };
      this.#underWay.set(key, work);
    } else if (priority === "live") {
      work.urgency.priority = priority;
      work.urgency.hurry?.();
    }
    return work.samples;
  }

  async #readOrMake(key: string, line: Omit<SynthesisRequest, "model">, urgency: Urgency): Promise<Int16Array> {
    const { cache, model, pool } = this.#parts;
    const cached = await cache.read(key);
    if (cached) return cached;
    const { result, hurry } = pool.submit({ ...line, model: await model() }, urgency.priority);
    urgency.hurry = hurry;
    const { samples } = await result;
    await cache.write(key, samples);
    return samples;
  }
}

function refuseBadInput(text: string, { voice, rate }: VoiceSpec): void {
  const refuse = (message: string, hint: string) => {
    throw new RigError({ code: "bad-input", message, hint });
  };
  if (!VOICES.includes(voice))
    refuse(`There is no voice ${JSON.stringify(voice)}.`, `Use one of ${VOICES.join(", ")}.`);
  if (!(rate >= RATES.min && rate <= RATES.max)) {
    refuse(`A voice cannot speak at rate ${rate}.`, `Use a rate from ${RATES.min} to ${RATES.max}.`);
  }
  if (text.length > MAX_TEXT_CHARS) {
    refuse(`A text of ${text.length} characters is too long to speak.`, `Keep it within ${MAX_TEXT_CHARS}.`);
  }
}
