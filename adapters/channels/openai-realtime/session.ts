// The user's session, and the little that a rung must change in it.
import type { Rung } from "../../../rig/model/agent.ts";
import { isJsonObject, type Json, type JsonObject, merged } from "../../../rig/model/values.ts";
import type { RealtimeSettings } from "./protocol.ts";

export const DEFAULT_URL = "wss://api.openai.com/v1/realtime";
const DEFAULT_MODEL = "gpt-realtime";

export const SAMPLE_RATES = { "audio/pcm": 24_000, "audio/pcmu": 8000, "audio/pcma": 8000 };
export type Format = keyof typeof SAMPLE_RATES;

export function valueIn(json: Json | undefined, ...path: string[]): Json | undefined {
  return path.reduce((value, key) => (isJsonObject(value) ? value[key] : undefined), json);
}

/** A call has one format both ways: that in which the agent hears. */
export function formatOf(session: JsonObject | undefined): Format {
  const type = valueIn(session, "audio", "input", "format", "type");
  return type === "audio/pcmu" || type === "audio/pcma" ? type : "audio/pcm";
}

/** It names no model, since that is settled on connecting. */
export function sessionFor({ session = {}, instructionsFile, promptId }: RealtimeSettings, rung: Rung): JsonObject {
  const { model: _model, ...given } = session;
  const type = formatOf(session);
  const format: JsonObject = type === "audio/pcm" ? { type, rate: SAMPLE_RATES[type] } : { type };
  const changes: (JsonObject | "" | false | undefined)[] = [
    instructionsFile && { instructions: instructionsFile },
    promptId && { prompt: { id: promptId } },
    rung === "text" && { output_modalities: ["text"] },
    (rung === "spoken" || rung === "audio") && { audio: { input: { format }, output: { format } } },
  ];
  return changes.reduce<JsonObject>((all, change) => merged(all, change || {}), { type: "realtime", ...given });
}

/** `minted` is the model that an ephemeral key was made for. */
export function modelOf({ model, url, session, mint }: RealtimeSettings, minted?: string): string | undefined {
  const query = new URL(url).searchParams;
  const named = model ?? query.get("model") ?? session?.model ?? minted;
  if (typeof named === "string") return named;
  // Azure names a deployment instead.
  return mint || query.has("deployment") ? undefined : DEFAULT_MODEL;
}

/** The channel's URL may be a base, such as https://host/v1, and of either scheme. */
export function endpointOf(address: string, over: "socket" | "webrtc", model: string | undefined): string {
  const url = new URL(address.replace(/^\s*(?:ws|http)/i, over === "socket" ? "ws" : "http"));
  const path = url.pathname
    .replace(/\/+$/, "")
    .replace(/\/realtime\/calls$/, "/realtime")
    .replace(/^$|\/v1$/, "/v1/realtime");
  url.pathname = over === "webrtc" && path.endsWith("/realtime") ? `${path}/calls` : path;
  if (model) url.searchParams.set("model", model);
  else url.searchParams.delete("model");
  return url.href;
}

/** Why the session, as the server has it, cannot be called on this rung. */
export function unfitness(session: Json | undefined, rung: Rung): string | undefined {
  const modalities = valueIn(session, "output_modalities");
  if (rung !== "text" && Array.isArray(modalities) && !modalities.includes("audio")) {
    return "The session answers in text alone, so there is no voice to hear.";
  }
  const listens = rung === "audio" || rung === "webrtc";
  return listens && turnDetectionIn(session) === null
    ? "The session has no turn_detection, so only your app knows when the caller's turn ends."
    : undefined;
}

export function turnDetectionIn(session: Json | undefined): Json | undefined {
  return valueIn(session, "audio", "input", "turn_detection");
}
