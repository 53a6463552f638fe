import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import envPaths from "env-paths";
import { systemClock } from "../adapters/clock/system-clock.ts";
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
import type { Recogniser, Synthesiser } from "../rig/ports/speech.ts";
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
  conceal?(text: string): string;
}

export interface LocalSpeech {
  recogniser: Recogniser;
  synthesiser: Synthesiser;
  /** The voice of a caller who names none. */
  voiceFor(persona?: Persona): string;
  /** Fetches the models, and starts and warms the recogniser. Unless it `speaks`, the synthesiser is left alone. */
  prepare(needs?: { speaks: boolean }): Promise<void>;
  close(): Promise<void>;
}

export function cacheFolderOf(env: NodeJS.ProcessEnv): string {
  return resolve(env.SIDETONE_CACHE || envPaths("sidetone", { suffix: "" }).cache);
}

/** The models that the cache must hold. */
export function modelsNeeded(env: NodeJS.ProcessEnv): Model[] {
  return env.SIDETONE_RECOGNISER ? [KOKORO] : [MOONSHINE, KOKORO];
}

/** Costs nothing until it is used. */
export function openSpeech(options: SpeechOptions = {}): LocalSpeech {
  const { onProgress, env = process.env, sentenceFolder, language = "en" } = options;
  const closing = new AbortController();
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
  const cache = new SentenceCache(sentenceFolder ?? join(cacheFolder, "sentences"));

  return {
    recogniser: localRecogniser({ name, model: recognitionModel, pool: recognition }),
    synthesiser: new LocalSynthesiser({ model: synthesisModel, pool: synthesis, cache }),
    voiceFor: callerVoiceFor,
    async prepare({ speaks } = { speaks: true }) {
      if (!/^en\b/i.test(language)) {
        throw new RigError({
          code: "bad-input",
          message: `The local speech models know only English, not ${language}.`,
        });
      }
      await recognition.submit({ model: await recognitionModel(), clip: silence(1000, 16_000) }, "background").result;
      if (speaks) await synthesisModel();
    },
    async close() {
      closing.abort();
      await Promise.all([recognition.close(), synthesis.close()]);
    },
  };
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
