import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { missingFiles } from "../../adapters/speech/models/install.ts";
import { DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import { duration, quote } from "../../rig/model/wording.ts";
import { cacheFolderOf, modelsNeeded, openSpeech } from "../speech.ts";
import { type Finding, problemFrom } from "./finding.ts";
import { freeBytesIn, megabytes } from "./folders.ts";

const subject = "Speech models";
const TIMEOUT_MS = 90_000;
const TRIAL = { sentence: "Good morning, can you hear me?", heard: /morning/i };

/** It fetches nothing. Models that are there must speak a sentence and hear it again. */
export async function checkModels(env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<Finding> {
  const cacheFolder = cacheFolderOf(env);
  const missing = modelsNeeded(env).flatMap((model) => missingFiles(model, cacheFolder));
  const missingBytes = missing.reduce((total, file) => total + file.bytes, 0);
  if (missing.length > 0) return notFetched(cacheFolder, missingBytes);
  const cure = `Delete ${join(cacheFolder, "models")} to have them fetched again${env.SIDETONE_RECOGNISER ? ", or unset SIDETONE_RECOGNISER" : ""}.`;
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const { name, text } = await speakAndHear(env, AbortSignal.any([signal, timeout]));
    if (TRIAL.heard.test(text)) return { state: "ok", subject, detail: `Kokoro spoke, and ${name} understood it.` };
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

async function speakAndHear(env: NodeJS.ProcessEnv, signal: AbortSignal) {
  // A cached sentence would hide a broken synthesiser.
  const sentenceFolder = await mkdtemp(join(tmpdir(), "sidetone-doctor-"));
  const speech = openSpeech({ env, sentenceFolder });
  signal.addEventListener("abort", () => void speech.close());
  try {
    signal.throwIfAborted();
    const voice = { voice: DEFAULT_CALLER_VOICE, rate: 1 };
    const [clip] = await Promise.all([speech.synthesiser.synthesise(TRIAL.sentence, voice, "live"), speech.prepare()]);
    return { name: speech.recogniser.name, text: await speech.recogniser.recognise(clip, "live") };
  } finally {
    await speech.close();
    await rm(sentenceFolder, { recursive: true, force: true });
  }
}
