import type { Settings } from "../../../rig/inputs/agent/sections.ts";
import type { ServiceSettings } from "../../../rig/inputs/agent/speech.ts";
import type { SpeechService } from "../../../rig/ports/speech.ts";
import type { SentenceCache } from "../sentence-cache.ts";
import { azure } from "./azure.ts";
import { deepgram } from "./deepgram.ts";
import { openai } from "./openai.ts";
import { hostedRecogniser } from "./recogniser.ts";
import { Service, type ServiceParts } from "./service.ts";
import { HostedSynthesiser } from "./synthesiser.ts";

/** Each loads its SDK at its first request. */
const PROVIDERS = { deepgram, azure, openai };

export function isHosted(settings?: ServiceSettings): settings is ServiceSettings & { provider: SpeechService } {
  return settings !== undefined && settings.provider !== "local";
}

/** Whichever of the two the agent file gives to a service. */
export function hostedSpeech(
  { recogniser, synthesiser }: Settings<"speech">,
  parts: Omit<ServiceParts, "job" | "provider" | "settings">,
  cache: SentenceCache,
) {
  const serviceOf = (job: ServiceParts["job"], settings?: ServiceSettings) =>
    isHosted(settings) ? new Service({ ...parts, job, provider: PROVIDERS[settings.provider], settings }) : undefined;
  const [hearing, speaking] = [serviceOf("recognition", recogniser), serviceOf("synthesis", synthesiser)];
  return {
    recogniser: hearing && hostedRecogniser(hearing),
    synthesiser: speaking && new HostedSynthesiser(speaking, cache),
  };
}
