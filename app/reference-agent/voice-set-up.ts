import { DEFAULT_AGENT_VOICE, VOICES } from "../../adapters/speech/voices.ts";
import { RigError } from "../../rig/model/errors.ts";
import { list } from "../../rig/model/wording.ts";
import type { Recogniser } from "../../rig/ports/speech.ts";
import { Phrasebook } from "../../simulators/agent/voice/phrasebook.ts";
import { openSpeech } from "../speech.ts";

/** Those of SIP and Twilio, of raw PCM by default, and of Opus. */
const SAMPLE_RATES = [8000, 16_000, 48_000];

export interface SetUpProgress {
  label: string;
  done: number;
  total: number;
  unit: "bytes" | "sentences";
}

export interface VoiceOptions {
  voice?: string;
  onProgress?(progress: SetUpProgress): void;
}

export interface AgentSpeech {
  recogniser: Recogniser;
  phrasebook: Phrasebook;
  close(): Promise<void>;
}

/** Resolves once the recogniser is warm and every sentence is in memory. */
export async function setUpVoice(sentences: string[], options: VoiceOptions): Promise<AgentSpeech> {
  const { voice = DEFAULT_AGENT_VOICE, onProgress } = options;
  if (!VOICES.includes(voice)) {
    const message = `There is no voice named ${JSON.stringify(voice)}.`;
    throw new RigError({ code: "bad-input", message, hint: `Choose from ${list(VOICES, "or")}.` });
  }
  const speech = openSpeech({
    onProgress: ({ label, doneBytes, totalBytes }) =>
      onProgress?.({ label, done: doneBytes, total: totalBytes, unit: "bytes" }),
  });
  const phrasebook = new Phrasebook(speech.synthesiser, { voice, rate: 1 });
  const distinct = [...new Set(sentences)];
  try {
    await speech.prepare();
    for (const [index, sentence] of distinct.entries()) {
      await phrasebook.prepare(sentence, SAMPLE_RATES);
      onProgress?.({ label: "The agent's voice", done: index + 1, total: distinct.length, unit: "sentences" });
    }
  } catch (error) {
    await speech.close();
    throw error;
  }
  return { recogniser: speech.recogniser, phrasebook, close: () => speech.close() };
}
