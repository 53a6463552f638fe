import type { Json, JsonObject } from "../../../rig/model/values.ts";
import type { OpenLeg } from "../../../rig/ports/channel.ts";
import { httpRequest } from "../../wire/http/request.ts";
import { type Exchange, openTextLeg, parseAnswer, UnreadableAnswer } from "../text-leg.ts";
import { callHeaders } from "../web-settings.ts";
import { lookUp, shapeOf } from "./path.ts";
import type { HttpSettings } from "./protocol.ts";
import { asText, fill } from "./template.ts";

export const openHttp: OpenLeg<HttpSettings> = async (target, context) => {
  const { settings, callId, from } = target;
  const headers = { "Content-Type": "application/json", ...callHeaders(target) };
  let session: Json | undefined;
  const exchange: Exchange = async (messages, signal) => {
    const request = fill(settings.request, { text: messages.at(-1)?.content, callId, from, messages, session });
    const response = await httpRequest({ ...place(request as JsonObject, settings), headers, signal });
    const answer = parseAnswer(response.text);
    const ended = settings.ended !== undefined && isTrue(answer, settings.ended);
    const text = replyOf(answer, settings.reply, ended);
    if (settings.session !== undefined && !ended) session = sessionOf(answer, settings.session, session);
    return { text, ended };
  };
  return openTextLeg(exchange, settings.hello, context);
};

function place(request: JsonObject, { url, method }: HttpSettings) {
  if (method !== "GET") return { url, method, body: JSON.stringify(request) };
  const withQuery = new URL(url);
  for (const [key, value] of Object.entries(request)) withQuery.searchParams.set(key, asText(value));
  return { url: withQuery.href, method };
}

function isTrue(answer: Json, path: string): boolean {
  const found = lookUp(answer, path);
  return "value" in found && (found.value === true || found.value === "true" || found.value === 1);
}

function replyOf(answer: Json, path: string, ended: boolean): string {
  const found = lookUp(answer, path);
  if ("missing" in found) {
    if (ended) return "";
    throw notAt("reply", path, found.missing);
  }
  const parts = [found.value].flat().filter((part) => part !== null);
  const other = parts.find((part) => typeof part !== "string" && typeof part !== "number");
  if (other !== undefined) throw notAt("reply", path, `it leads to ${shapeOf(other)}`);
  return parts.join("\n");
}

/** A later answer need not repeat it. Without a first one, the agent would seem to forget every turn. */
function sessionOf(answer: Json, path: string, known: Json | undefined): Json | undefined {
  const found = lookUp(answer, path);
  if ("value" in found) return found.value ?? known;
  if (known === undefined) throw notAt("session", path, found.missing);
  return known;
}

function notAt(key: "reply" | "session", path: string, instead: string): UnreadableAnswer {
  return new UnreadableAnswer(
    `The agent's answer has no ${key} at ${path}: ${instead}.`,
    `Check the channel's ${key} path.`,
  );
}
