import { type Clip, lengthMs } from "../../../rig/audio/clip.ts";
import { resample } from "../../../rig/audio/resample.ts";
import type { Persona } from "../../../rig/model/pack.ts";
import type { Priority, Synthesiser, VoiceSpec } from "../../../rig/ports/speech.ts";
import { asSpoken } from "../level.ts";
import type { SentenceCache, Sentences } from "../sentence-cache.ts";
import { joinSentences, refuseUnspeakable } from "../spoken.ts";
import { normalise } from "../text/normalise.ts";
import { castVoice, voiceNamed } from "./casting.ts";
import { Failure } from "./failure.ts";
import { atPace } from "./pace.ts";
import { baseLanguage, SPEAKING_RATE } from "./provider.ts";
import type { Service } from "./service.ts";

/** Part of every cache key. Raise it when the same answer would be kept as different audio. */
const VERSION = 1;
/** Half of Deepgram's limit, which is the lowest. A longer text is split after a sentence, or else a word. */
const PIECE = /.{1,1000}$|.{1,1000}(?<=[.!?。] )|.{1,1000}(?<= )|.{1,1000}/gsu;

export class HostedSynthesiser implements Synthesiser {
  readonly name: string;
  readonly #service: Service;
  readonly #cache: SentenceCache;
  readonly #underWay = new Map<string, Promise<Int16Array>>();

  constructor(service: Service, cache: SentenceCache) {
    this.name = service.name;
    this.#service = service;
    this.#cache = cache;
  }

  voiceFor(persona: Persona = {}): string {
    return castVoice(persona, this.#service.parts);
  }

  /** Tries the address and the key, which a full cache would leave untried. */
  async probe(priority: Priority): Promise<void> {
    const { parts } = this.#service;
    const usual = this.voiceFor();
    // In a language with no usual voice, the pack names its own.
    const voice = usual.includes("/") ? usual : castVoice({ accent: "american" }, parts);
    await this.#fetch("OK.", { voice: voiceNamed(voice, parts), rate: 1 }, priority);
  }

  async synthesise(text: string, { voice, rate }: VoiceSpec, priority: Priority): Promise<Clip> {
    const { parts } = this.#service;
    refuseUnspeakable(text, rate);
    const spec = { voice: voiceNamed(voice, parts), rate: Number(rate.toFixed(2)) };
    const pieces = (asSaid(text, parts.language).match(PIECE) ?? []).filter((piece) => /[\p{L}\p{N}]/u.test(piece));
    const cache = this.#cache.of(text);
    const spoken = await Promise.all(pieces.map((piece) => this.#share(piece, spec, priority, cache)));
    return joinSentences(spoken, SPEAKING_RATE);
  }

  /** Everyone who wants a piece waits for the same request. */
  #share(text: string, voice: VoiceSpec, priority: Priority, cache: Sentences): Promise<Int16Array> {
    const { provider, settings, language } = this.#service.parts;
    const key = JSON.stringify([this.name, provider.address(settings, "synthesis"), VERSION, language, voice, text]);
    let samples = this.#underWay.get(key);
    if (samples) this.#service.count({ cached: 1 });
    samples ??= this.#readOrFetch(key, text, voice, priority, cache).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, samples);
    return samples;
  }

  async #readOrFetch(
    key: string,
    text: string,
    voice: VoiceSpec,
    priority: Priority,
    cache: Sentences,
  ): Promise<Int16Array> {
    const cached = await cache.read(key);
    if (cached) {
      this.#service.count({ cached: 1 });
      return cached;
    }
    const { samples } = await this.#fetch(text, voice, priority);
    await cache.write(key, samples);
    return samples;
  }

  async #fetch(text: string, { voice, rate }: VoiceSpec, priority: Priority): Promise<Clip> {
    const { provider } = this.#service.parts;
    const served = { voice, rate: provider.rateFor({ voice, rate }) };
    const clip = await this.#service.ask(
      async (request) => {
        const spoken = asSpoken(resample(await provider.synthesise(text, served, request), SPEAKING_RATE));
        // A mute caller would be blamed on the agent, and cached.
        if (spoken.samples.length === 0) throw new Failure("down", `sent no sound in the voice ${voice}`);
        return spoken;
      },
      priority,
      `for the voice ${voice}`,
    );
    this.#service.count({ characters: text.length, audioMs: Math.round(lengthMs(clip)) });
    return atPace(clip, rate / served.rate);
  }
}

/** Left to itself, a service reads a code as hundreds of thousands. English is said just as the local voices say it. */
function asSaid(text: string, language: string): string {
  if (baseLanguage(language) === "en") return normalise(text);
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/\d{5,}/g, (code) => [...code].join(" "))
    .trim();
}
