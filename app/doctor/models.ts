import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { hostedSpeech, isHosted } from "../../adapters/speech/hosted/hosted-speech.ts";
import { missingFiles } from "../../adapters/speech/models/install.ts";
import { SentenceCache } from "../../adapters/speech/sentence-cache.ts";
import { concealer, resolveSection } from "../../rig/inputs/environment.ts";
import type { AgentSpec } from "../../rig/model/agent.ts";
import { duration, quote } from "../../rig/model/wording.ts";
import { cacheFolderOf, modelsNeeded, openSpeech, type SpeechOptions } from "../speech.ts";
import { type Finding, problemFrom } from "./finding.ts";
import { freeBytesIn, megabytes } from "./folders.ts";

const subject = "Speech models";
const TIMEOUT_MS = 90_000;
const TRIAL = { sentence: "Good morning, can you hear me?", heard: /morning/i };

type Chosen = Pick<SpeechOptions, "settings" | "conceal">;

/** Tries each service that the agent file names, and then the recogniser and the synthesiser together. */
export async function checkSpeech(env: NodeJS.ProcessEnv, signal: AbortSignal, agent?: AgentSpec): Promise<Finding[]> {
  const chosen = { settings: agent && resolveSection(agent, "speech", env), conceal: agent && concealer(agent, env) };
  const services = await checkServices(env, signal, chosen);
  if (services.some(({ state }) => state === "problem")) return services;
  return [...services, await checkModels(env, signal, chosen)];
}

function checkServices(env: NodeJS.ProcessEnv, signal: AbortSignal, { settings = {}, conceal }: Chosen) {
  const parts = { language: "en", clock: systemClock, signal, conceal };
  const { recogniser, synthesiser } = hostedSpeech(settings, parts, new SentenceCache(cacheFolderOf(env)));
  const services = Object.entries({ Recogniser: recogniser, Synthesiser: synthesiser });
  return Promise.all(
    services.flatMap(
      ([subject, service]) =>
        service?.probe("live").then(
          (): Finding => ({ state: "ok", subject, detail: `${service.name} accepted a request.` }),
          (error) => problemFrom(subject, error, "Check the agent file's speech."),
        ) ?? [],
    ),
  );
}

/** It fetches nothing. Models that are there must speak a sentence and hear it again. */
export async function checkModels(env: NodeJS.ProcessEnv, signal: AbortSignal, chosen: Chosen = {}): Promise<Finding> {
  const cacheFolder = cacheFolderOf(env);
  const needed = modelsNeeded(env, chosen.settings);
  const missing = needed.flatMap((model) => missingFiles(model, cacheFolder));
  const missingBytes = missing.reduce((total, file) => total + file.bytes, 0);
  if (missing.length > 0) return notFetched(cacheFolder, missingBytes);
  const cure =
    needed.length === 0 && chosen.settings
      ? "Check that the model and the voice know English, in which this trial is made."
      : `Delete ${join(cacheFolder, "models")} to have them fetched again${env.SIDETONE_RECOGNISER ? ", or unset SIDETONE_RECOGNISER" : ""}.`;
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const { speaker, name, text } = await speakAndHear({ ...chosen, env }, AbortSignal.any([signal, timeout]));
    if (TRIAL.heard.test(text)) return { state: "ok", subject, detail: `${speaker} spoke, and ${name} understood it.` };
    return { state: "problem", subject, detail: `${name} heard ${quote(TRIAL.sentence)} as ${quote(text)}.`, cure };
  } catch (error) {
    if (!timeout.aborted) return problemFrom(subject, error, cure);
    const detail = `They did not speak and hear one sentence in ${duration(TIMEOUT_MS)}.`;
    return { state: "problem", subject, detail, cure: "Close other programs, or use a machine with more memory." };
  }
}

function notFetched(cacheFolder: string, bytes: number): Finding {
  const detail = `${megabytes(bytes)} have yet to be fetched into ${cacheFolder}.`;
  const elsewhere = "Set SIDETONE_CACHE to a folder that has room and that you can write to.";
  try {
    const freeBytes = freeBytesIn(cacheFolder);
    if (freeBytes < bytes) {
      return { state: "problem", subject, detail: `${detail} Only ${megabytes(freeBytes)} are free.`, cure: elsewhere };
    }
  } catch (error) {
    return problemFrom(subject, error, elsewhere);
  }
  const cure = "The first voice call fetches them, as does --calibrate. With no network, set SIDETONE_MODELS.";
  return { state: "warning", subject, detail, cure };
}

async function speakAndHear(options: SpeechOptions, signal: AbortSignal) {
  // A cached sentence would hide a broken synthesiser.
  const sentenceFolder = await mkdtemp(join(tmpdir(), "sidetone-doctor-"));
  const speech = openSpeech({ ...options, sentenceFolder });
  signal.addEventListener("abort", () => void speech.close());
  try {
    signal.throwIfAborted();
    const voice = { voice: speech.voiceFor(), rate: 1 };
    const [clip] = await Promise.all([speech.synthesiser.synthesise(TRIAL.sentence, voice, "live"), speech.prepare()]);
    const speaker = isHosted(options.settings?.synthesiser) ? speech.synthesiser.name : "Kokoro";
    return { speaker, name: speech.recogniser.name, text: await speech.recogniser.recognise(clip, "live") };
  } finally {
    await speech.close();
    await rm(sentenceFolder, { recursive: true, force: true });
  }
}
