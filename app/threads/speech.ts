// The entry of a speech process. Each engine is loaded by the first request for it.
import type { RecognitionRequest } from "../../adapters/speech/local-recogniser.ts";
import type { SynthesisRequest } from "../../adapters/speech/local-synthesiser.ts";
import { serve } from "../../adapters/speech/processes/serve.ts";

serve(async (request: RecognitionRequest | SynthesisRequest) =>
  "clip" in request
    ? (await import("../../adapters/speech/processes/recognition-engine.ts")).recognise(request)
    : (await import("../../adapters/speech/processes/synthesis-engine.ts")).synthesise(request),
);
