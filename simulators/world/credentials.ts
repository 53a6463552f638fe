import { MASK } from "../../rig/inputs/agent/address.ts";
import { isJsonObject, type Json } from "../../rig/model/values.ts";

/** Those that belong to one hop (RFC 9110, 7.6.1), to the body as it came, or to the rig. */
const OWN_HEADER =
  /^(?:host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|accept.*|(?:content|proxy|mcp|x-sidetone)-.*)$/;
const CREDENTIAL_HEADER = /auth|token|key|secret|passw|cookie|signature|credential|session/;
/** A long `code` is the key of an Azure function. */
const CREDENTIAL_PARAMETER = new RegExp(`^(?:[^=]*(?:${CREDENTIAL_HEADER.source})[^=]*|sig|code(?==.{12}))=`, "i");
/** Anything shorter would be found in ordinary values. */
const MIN_CREDENTIAL_CHARS = 6;

/** The agent's headers that go on to the back end. */
export function passedOn(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !OWN_HEADER.test(name)));
}

/** The agent's query string as it was written, without the world's own token. */
export function queryPassedOn(url: string, token: string | undefined): string {
  const pairs = new URL(url).search.slice(1).split("&");
  return pairs.filter((pair) => new URLSearchParams(pair).get("token") !== token).join("&");
}

/** A back end may quote a request's credentials in its answer. */
export function withoutCredentials<Value extends Json>(
  value: Value,
  url: string,
  headers: Record<string, string>,
): Value {
  const inQuery = new URL(url).search
    .slice(1)
    .split("&")
    .filter((pair) => CREDENTIAL_PARAMETER.test(pair))
    .flatMap((pair) => [pair.replace(/^.*?=/, ""), ...new URLSearchParams(pair).values()]);
  const secrets = Object.entries(headers)
    .filter(([name]) => CREDENTIAL_HEADER.test(name))
    .flatMap(([name, text]) => (name === "cookie" ? text.split(/(?:^|; *)[^=;]*=/) : text.replace(/^\w+ /, "")))
    .concat(inQuery)
    .filter((secret) => secret.length >= MIN_CREDENTIAL_CHARS);
  const mask = (item: Json): Json => {
    if (typeof item === "string") return secrets.reduce((text, secret) => text.replaceAll(secret, MASK), item);
    if (Array.isArray(item)) return item.map(mask);
    return isJsonObject(item) ? Object.fromEntries(Object.entries(item).map(([key, one]) => [key, mask(one)])) : item;
  };
  return mask(value) as Value;
}
