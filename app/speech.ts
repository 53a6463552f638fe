import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import envPaths from "env-paths";
import { systemClock } from "../adapters/clock/system-clock.ts";
import { hostedSpeech, isHosted } from "../adapters/speech/hosted/hosted-speech.ts";
import { baseLanguage } from "../adapters/speech/hosted/provider.ts";
import { localRecogniser, type RecognitionRequest } from "../adapters/speech/local-recogniser.ts";
import { LocalSynthesiser, type SynthesisRequest } from "../adapters/speech/local-synthesiser.ts";
import { install, type Model, type Progress } from "../adapters/speech/models/install.ts";
import { KOKORO, kokoroConfig } from "../adapters/speech/models/kokoro.ts";
import { MOONSHINE } from "../adapters/speech/models/moonshine.ts";
import { recogniserConfig } from "../adapters/speech/models/recogniser-folder.ts";
import { ProcessPool } from "../adapters/speech/processes/process-pool.ts";
import { SentenceCache } from "../adapters/speech/sentence-cache.ts";
import { callerVoiceFor } from "../adapters/speech/voices.ts";
import { type Clip, silence } from "../rig/audio/clip.ts";
import type { Settings } from "../rig/inputs/agent/sections.ts";
import { RigError } from "../rig/model/errors.ts";
import type { Persona } from "../rig/model/pack.ts";
import type { CountUsage } from "../rig/model/usage.ts";
import { list } from "../rig/model/wording.ts";
import { type Recogniser, SPEECH_SERVICES, type Synthesiser } from "../rig/ports/speech.ts";
import { packageRoot } from "./package-root.ts";

const RECOGNITION = { job: "recognition", deadlineMs: 120_000 };
const SYNTHESIS = { job: "synthesis", deadlineMs: 300_000, niceness: 5 };
const MAX_RECOGNISERS = 4;

export interface SpeechOptions {
  /** Called while a model is fetched, and never when the cache has it. */
  onProgress?(progress: Progress): void;
  env?: NodeJS.ProcessEnv;
  /** In place of the cache's own. */
  sentenceFolder?: string;
  settings?: Settings<"speech">;
  /** The BCP 47 tag of the calls' language. */
  language?: string;
  count?: CountUsage;
  /** Such a text is never cached on disk. */
  isSecret?(text: string): boolean;
  conceal?(text: string): string;
}

export interface LocalSpeech {
  recogniser: Recogniser;
  synthesiser: Synthesiser;
  /** The voice of a caller who names none. */
  voiceFor(persona?: Persona): string;
  /**
   * Refuses a language that cannot be served, tries each service, and fetches and warms the local models.
   * Unless the caller `speaks`, the synthesiser is left alone.
   */
  prepare(needs?: { speaks: boolean }): Promise<void>;
  close(): Promise<void>;
}

export function cacheFolderOf(env: NodeJS.ProcessEnv): string {
  return resolve(env.SIDETONE_CACHE || envPaths("sidetone", { suffix: "" }).cache);
}

/** The models that the cache must hold. */
export function modelsNeeded(env: NodeJS.ProcessEnv, settings: Settings<"speech"> = {}): Model[] {
  const hears = !isHosted(settings.recogniser) && !env.SIDETONE_RECOGNISER;
  return [...(hears ? [MOONSHINE] : []), ...(isHosted(settings.synthesiser) ? [] : [KOKORO])];
}

/** Costs nothing until it is used. */
export function openSpeech(options: SpeechOptions = {}): LocalSpeech {
  const { onProgress, env = process.env, sentenceFolder, settings, language = "en", count, conceal } = options;
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const cacheFolder = cacheFolderOf(env);
  const installing = { cacheFolder, env, clock: systemClock, signal: closing.signal, onProgress };
  const ownFolder = env.SIDETONE_RECOGNISER;
  const recognitionModel = once(async () => recogniserConfig(ownFolder || (await install(MOONSHINE, installing))));
  const synthesisModel = once(async () => kokoroConfig(await install(KOKORO, installing)));

  const child = { entry: join(packageRoot, "dist/app/threads/speech.js"), env, clock: systemClock };
  const size = Math.min(MAX_RECOGNISERS, Math.ceil(availableParallelism() / 2));
  const recognition = new ProcessPool<RecognitionRequest, string>(size, { ...child, ...RECOGNITION });
  const synthesis = new ProcessPool<SynthesisRequest, Clip>(1, { ...child, ...SYNTHESIS });
  const name = ownFolder ? basename(resolve(ownFolder)) : "moonshine-base";
  const cache = new SentenceCache(sentenceFolder ?? join(cacheFolder, "sentences"), options.isSecret);
  const serving = { language, clock: systemClock, signal: closing.signal, count, conceal };
  const hosted = hostedSpeech(settings ?? {}, serving, cache);

  return {
    recogniser: hosted.recogniser ?? localRecogniser({ name, model: recognitionModel, pool: recognition }),
    synthesiser: hosted.synthesiser ?? new LocalSynthesiser({ model: synthesisModel, pool: synthesis, cache }),
    voiceFor: (persona) => hosted.synthesiser?.voiceFor(persona) ?? callerVoiceFor(persona),
    async prepare({ speaks } = { speaks: true }) {
      const hearsLocally = !hosted.recogniser;
      const speaksLocally = speaks && !hosted.synthesiser;
      requireEnglish(language, { recogniser: hearsLocally && !ownFolder, synthesiser: speaksLocally });
      // A wrong key is told before any download starts.
      await Promise.all([hosted.recogniser?.probe("background"), speaks && hosted.synthesiser?.probe("background")]);
      if (hearsLocally) {
        await recognition.submit({ model: await recognitionModel(), clip: silence(1000, 16_000) }, "background").result;
      }
      if (speaksLocally) await synthesisModel();
    },
    async close() {
      closing.abort();
      await Promise.all([recognition.close(), synthesis.close()]);
    },
  };
}

function requireEnglish(language: string, needsIt: Record<string, boolean>): void {
  const parts = Object.keys(needsIt).filter((part) => needsIt[part]);
  if (parts.length === 0 || baseLanguage(language) === "en") return;
  throw new RigError({
    code: "bad-input",
    message: `The pack's language is ${language}, and the local ${list(parts)} can do only English.`,
    hint: `Choose ${list(SPEECH_SERVICES, "or")} for ${list(parts.map((part) => `speech.${part}`))} in the agent file.`,
  });
}

/** Keeps a success, and tries again after a failure. */
function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () =>
    (made ??= make().catch((error) => {
      made = undefined;
      throw error;
    }));
}
