import { isJsonObject, type JsonObject } from "../../../rig/model/values.ts";
import { decodeMulaw, encodeMulaw } from "../codecs/g711.ts";
import type { Link } from "../websocket/link.ts";
import { remarkOnWavHeader } from "../websocket/playback.ts";

export const TWILIO_SAMPLE_RATE = 8000;

export function payloadOf(frame: Int16Array): string {
  return Buffer.from(encodeMulaw(frame)).toString("base64");
}

/** A message keeps its details under a key that repeats its `event`, as in `mark: { name }`. */
export function detailOf(message: JsonObject, key: string): string | undefined {
  const details = typeof message.event === "string" ? message[message.event] : undefined;
  const value = isJsonObject(details) ? details[key] : undefined;
  return typeof value === "string" ? value : undefined;
}

export function receiveMedia(link: Link, message: JsonObject): void {
  const payload = detailOf(message, "payload");
  if (payload === undefined) link.remark("A media message with no media.payload was ignored.");
  const audio = Buffer.from(payload ?? "", "base64");
  remarkOnWavHeader(link, audio);
  if (audio.length > 0) link.post({ type: "stream", samples: decodeMulaw(audio) });
}
