import type { Clip } from "../../rig/audio/clip.ts";
import type { Priority, Synthesiser, VoiceSpec } from "../../rig/ports/speech.ts";
import { KOKORO_SAMPLE_RATE } from "./models/kokoro.ts";
import type { Pool } from "./processes/process-pool.ts";
import type { SentenceCache, Sentences } from "./sentence-cache.ts";
import { joinSentences, refuseUnspeakable } from "./spoken.ts";
import { sentencesOf } from "./text/sentences.ts";
import { refuseUnknownVoice } from "./voices.ts";

/** Part of every cache key. Raise it when the same sentence would sound different. */
const ENGINE_VERSION = 1;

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
    refuseUnknownVoice(voice.voice);
    refuseUnspeakable(text, voice.rate);
    const cache = this.#parts.cache.of(text);
    const sentences = await Promise.all(
      sentencesOf(text).map((sentence) => this.#share(sentence, voice, priority, cache)),
    );
    return joinSentences(sentences, KOKORO_SAMPLE_RATE);
  }

  /** Everyone who wants a sentence waits for the same work, which is live if any of them is. */
  #share(sentence: string, { voice, rate }: VoiceSpec, priority: Priority, cache: Sentences): Promise<Int16Array> {
    const key = JSON.stringify([this.name, ENGINE_VERSION, voice, rate, sentence]);
    let work = this.#underWay.get(key);
    if (!work) {
      const urgency = { priority };
      const samples = this.#readOrMake(key, { sentence, voice, rate }, urgency, cache);
      work = { samples: samples.finally(() => this.#underWay.delete(key)), urgency };
      this.#underWay.set(key, work);
    } else if (priority === "live") {
      work.urgency.priority = priority;
      work.urgency.hurry?.();
    }
    return work.samples;
  }

  async #readOrMake(
    key: string,
    line: Omit<SynthesisRequest, "model">,
    urgency: Urgency,
    cache: Sentences,
  ): Promise<Int16Array> {
    const { model, pool } = this.#parts;
    const cached = await cache.read(key);
    if (cached) return cached;
    const { result, hurry } = pool.submit({ ...line, model: await model() }, urgency.priority);
    urgency.hurry = hurry;
    const { samples } = await result;
    await cache.write(key, samples);
    return samples;
  }
}
