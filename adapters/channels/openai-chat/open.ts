import type { OpenLeg } from "../../../rig/ports/channel.ts";
import { httpRequest } from "../../wire/http/request.ts";
import { type Exchange, openTextLeg } from "../text-leg.ts";
import { callHeaders } from "../web-settings.ts";
import { readCompletion } from "./completion.ts";
import type { OpenAiChatSettings } from "./protocol.ts";

export const openChat: OpenLeg<OpenAiChatSettings> = async (target, context) => {
  const { url, model, system, hello } = target.settings;
  const headers = { "Content-Type": "application/json", ...callHeaders(target) };
  const preamble = system === undefined ? [] : [{ role: "system", content: system }];
  const exchange: Exchange = async (history, signal) => {
    const body = JSON.stringify({ model, messages: [...preamble, ...history] });
    const response = await httpRequest({ url, headers, body, signal, what: "the message" });
    return readCompletion(response.text, response.headers["content-type"] ?? null);
  };
  return openTextLeg(exchange, hello, context);
};
