import { MASK } from "../../rig/inputs/agent/address.ts";
import { isJsonObject, type Json } from "../../rig/model/values.ts";

/** Those that belong to one hop (RFC 9110, 7.6.1), to the body as it came, or to the rig. */
const OWN_HEADER =
  /^(?:host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|accept.*|(?:content|proxy|mcp|x-sidetone)-.*)$/;
const CREDENTIAL_HEADER = /auth|token|key|secret|passw|cookie|signature|credential|session/;
/** Anything shorter would be found in ordinary values. */
const MIN_CREDENTIAL_CHARS = 6;

/** The agent's headers that go on to the back end. */
export function passedOn(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !OWN_HEADER.test(name)));
}

/** A back end may quote a request's credentials in its answer. */
export function withoutCredentials<Value extends Json>(value: Value, headers: Record<string, string>): Value {
  const secrets = Object.entries(headers)
    .filter(([name]) => CREDENTIAL_HEADER.test(name))
    .flatMap(([name, text]) => (name === "cookie" ? text.split(/(?:^|; *)[^=;]*=/) : text.replace(/^\w+ /, "")))
    .filter((secret) => secret.length >= MIN_CREDENTIAL_CHARS);
  const mask = (item: Json): Json => {
    if (typeof item === "string") return secrets.reduce((text, secret) => text.replaceAll(secret, MASK), item);
    if (Array.isArray(item)) return item.map(mask);
    return isJsonObject(item) ? Object.fromEntries(Object.entries(item).map(([key, one]) => [key, mask(one)])) : item;
  };
  return mask(value) as Value;
}
