import type { CancellationErrorCode, SpeechConfig } from "microsoft-cognitiveservices-speech-sdk";
import type { ServiceSettings } from "../../../rig/inputs/agent/speech.ts";
import { type AzureSdk, withAzure } from "./azure-sdk.ts";
import { dropped, Failure } from "./failure.ts";
import { HEARING_RATE, type Provider, pcmClip, withScheme } from "./provider.ts";

const NAMES = {
  "en-US": "Jenny Guy",
  "en-GB": "Sonia Ryan",
  "en-AU": "Natasha William",
  "en-CA": "Clara Liam",
  "en-IE": "Emily Connor",
  "en-IN": "Neerja Prabhat",
  "de-DE": "Katja Conrad",
  "es-ES": "Elvira Alvaro",
  "es-MX": "Dalia Jorge",
  "es-US": "Paloma Alonso",
  "fr-FR": "Denise Henri",
  "fr-CA": "Sylvie Antoine",
  "hi-IN": "Swara Madhur",
  "it-IT": "Elsa Diego",
  "ja-JP": "Nanami Keita",
  "nl-NL": "Fenna Maarten",
  "pt-BR": "Francisca Antonio",
  "pt-PT": "Raquel Duarte",
  "zh-CN": "Xiaoxiao Yunxi",
};

export const azure: Provider = {
  address: ({ url, region }, job) =>
    url ? withScheme(url, "ws") : `wss://${region}.${job === "recognition" ? "stt" : "tts"}.speech.microsoft.com`,
  models: {},
  voices: Object.fromEntries(
    Object.entries(NAMES).map(([tag, names]) => [
      tag,
      names.split(" ").map((name) => `${tag}-${name}Neural`) as [string, string],
    ]),
  ),
  rateFor: ({ rate }) => rate,

  recognise: ({ samples }, { settings, language, signal }) =>
    withAzure(signal, (sdk) => {
      const config = configOf(sdk, settings);
      config.speechRecognitionLanguage = localeOf(language);
      // By default an oath comes back as asterisks, and neverSays could not find it.
      config.setProfanity(sdk.ProfanityOption.Raw);
      // By default all but the first 5 s goes up at twice real time.
      config.setProperty("SPEECH-TransmitLengthBeforThrottleMs", "60000");
      const stream = sdk.AudioInputStream.createPushStream(sdk.AudioStreamFormat.getWaveFormatPCM(HEARING_RATE, 16, 1));
      stream.write(samples.slice().buffer);
      stream.close();
      const recogniser = new sdk.SpeechRecognizer(config, sdk.AudioConfig.fromStreamInput(stream));
      signal.addEventListener("abort", () => recogniser.close(ignore, ignore));
      const phrases: string[] = [];
      // Continuous, because one-shot recognition stops at the first pause.
      return new Promise((resolve, reject) => {
        recogniser.recognized = (_, { result }) => phrases.push(result.text ?? "");
        recogniser.canceled = (_, { reason, errorCode, errorDetails }) => {
          if (reason === sdk.CancellationReason.EndOfStream) resolve(phrases.join(" "));
          else reject(failureOf(sdk, errorCode, errorDetails));
        };
        recogniser.startContinuousRecognitionAsync(undefined, reject);
      });
    }),

  synthesise: (text, { voice, rate }, { settings, language, signal }) =>
    withAzure(signal, (sdk) => {
      const config = configOf(sdk, settings);
      config.speechSynthesisOutputFormat = sdk.SpeechSynthesisOutputFormat.Raw24Khz16BitMonoPcm;
      const synthesiser = new sdk.SpeechSynthesizer(config, null);
      signal.addEventListener("abort", () => synthesiser.close(ignore, ignore));
      const ssml =
        `<speak version="1.0" xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="${localeOf(language)}">` +
        `<voice name="${escaped(voice)}"><prosody rate="${rate}">${escaped(text)}</prosody></voice></speak>`;
      return new Promise((resolve, reject) =>
        synthesiser.speakSsmlAsync(
          ssml,
          (result) => {
            if (result.reason !== sdk.ResultReason.Canceled) return resolve(pcmClip(result.audioData));
            reject(failureOf(sdk, sdk.CancellationDetails.fromResult(result).ErrorCode, result.errorDetails));
          },
          reject,
        ),
      );
    }),
};

const ignore = () => {};
const escaped = (text: string) => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Not `fromEndpoint`, which first asks port 443 of the host where to go. */
function configOf({ SpeechConfig }: AzureSdk, { url, region = "", apiKey }: ServiceSettings): SpeechConfig {
  return url
    ? SpeechConfig.fromHost(new URL(withScheme(url, "ws")), apiKey)
    : SpeechConfig.fromSubscription(apiKey ?? "", region);
}

/** Azure takes no language without a region. */
function localeOf(tag: string): string {
  const { language, region } = new Intl.Locale(tag).maximize();
  return `${language}-${region}`;
}

function failureOf({ CancellationErrorCode: codes }: AzureSdk, code: CancellationErrorCode, details = ""): Failure {
  if (code === codes.AuthenticationFailure || code === codes.Forbidden) return new Failure("key", "refused the key");
  // The SDK quotes its URL, which holds the key.
  const said = details.replace(/\w+:\/\/\S+/g, "its address");
  if (code === codes.TooManyRequests) return new Failure("busy", "was over its limit", { said });
  if (code === codes.BadRequestParameters) return new Failure("request", "refused the request", { said });
  return /websocket error code: 100[056]/.test(said) ? dropped() : new Failure("down", "failed", { said });
}
