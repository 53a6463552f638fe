import type { z } from "zod";
import type { AgentSpec, ChannelSpec } from "../model/agent.ts";
import { RigError } from "../model/errors.ts";
import type { JsonObject } from "../model/values.ts";
import type { Protocol } from "../ports/channel.ts";
import { hostAndPort, LISTEN_CURE, MASK, maskAddress } from "./agent/address.ts";
import { SECTIONS, type Section, type Settings } from "./agent/sections.ts";
import { expanded, outlineOf } from "./agent/settings.ts";
import { type Environment, expand, unsetFault, unsetIn, VARIABLE, variable, variablesIn } from "./agent/variables.ts";
import { type Path, type Tree, textsIn } from "./yaml/tree.ts";

/** Anything shorter would be found in ordinary words. */
const MIN_CONCEALED_CHARS = 4;
const SECRET_KEY = /token|passw|secret|credential|key$|^auth(?:orization)?$|^headers$/i;
/** Headers whose values are ordinary words, such as application/json. */
const OPEN_HEADER = /^(?:accept|content-type)$/i;

type Secrets = Pick<AgentSpec, "channels" | "world" | Section>;

/** A channel's settings with `${NAME}` expanded, as its protocol's schema parses them. */
export function resolveSettings(channel: ChannelSpec, protocol: Protocol, env: Environment): unknown {
  return resolved(`The channel ${channel.name}`, channel.settings, protocol.settings, env);
}

/** The same for the agent file's `speech` or `models`. */
export function resolveSection<Name extends Section>(agent: Pick<AgentSpec, Name>, name: Name, env: Environment) {
  const written = agent[name];
  return written && (resolved<unknown>(`The agent file's ${name}`, written, SECTIONS[name], env) as Settings<Name>);
}

function resolved<Value>(owner: string, written: JsonObject, settings: z.ZodType<Value>, env: Environment): Value {
  for (const [text] of textsOf(written)) requireSet(text, env);
  const parsed = settings.safeParse(expanded(written, outlineOf({ settings }), env));
  if (parsed.success) return parsed.data;
  const key = parsed.error.issues[0]?.path.join(".") || "settings";
  const message = `${owner} has no valid ${key}.`;
  throw new RigError({ code: "bad-input", message, hint: "Check the agent file, and the variables that it names." });
}

/** The same for its `world`. */
export function resolveWorld({ world }: Pick<AgentSpec, "world">, env: Environment): AgentSpec["world"] {
  const resolve = (_key: string, value: unknown) => {
    if (typeof value !== "string") return value;
    requireSet(value, env);
    return expand(value, env).trim();
  };
  return world && JSON.parse(JSON.stringify(world), resolve);
}

/** Where the world is served. A bare port is on loopback. */
export function listenAddress(listen: string, env: Environment): { host: string; port: number } {
  requireSet(listen, env);
  const address = hostAndPort(expand(listen, env));
  if (address) return address;
  throw new RigError({ code: "bad-input", message: `The world cannot listen on ${listen}.`, hint: LISTEN_CURE });
}

/** Makes a message safe to store or print: expanded values become `${NAME}` again, and literal secrets are masked. */
export function concealer(agent: Secrets, env: Environment): (text: string) => string {
  const replacements = new Map(
    hiddenValues(agent, env)
      .flatMap(([value, shown]) => formsOf(value.trim()).map((form) => [form, shown] as const))
      .filter(([form]) => form.length >= MIN_CONCEALED_CHARS),
  );
  const longestFirst = [...replacements.keys()].sort((a, b) => b.length - a.length);
  // Names are left alone, so that a value which is part of one cannot spoil it.
  const replace = (text: string, form: string) =>
    text.includes(form) ? outsideVariables(text, (part) => part.split(form).join(replacements.get(form))) : text;
  return (text) => longestFirst.reduce(replace, text);
}

/** Each value with what is shown for it. Later ones win. */
function hiddenValues(agent: Secrets, env: Environment): [value: string, shown: string][] {
  const { forward = "", before = "", after = "", headers = {} } = agent.world?.backEnd ?? {};
  const ofWorld = { forward, before, after, headers, token: agent.world?.token ?? "" };
  const texts = [
    ...agent.channels.map(({ settings }) => settings),
    agent.speech ?? {},
    agent.models ?? {},
    ofWorld,
  ].flatMap(textsOf);
  const names = new Set([...texts.map(([text]) => text), agent.world?.listen ?? ""].flatMap(variablesIn));
  const values = [...names].map((name): [string, string] => [variable(name, env) ?? "", `\${${name}}`]);
  // A secret can be a part of a variable, as the password in a whole URL is.
  const parts = texts
    .flatMap(([text, path]) => secretsIn(expand(text, env), path))
    .filter((secret) => !values.some(([value]) => value && secret.includes(value)));
  const literals = texts
    .flatMap(([text, path]) => secretsIn(text, path))
    .flatMap((secret) => secret.replace(VARIABLE, "\0").split("\0"))
    .filter((literal) => !isScheme(literal));
  return [...[...parts, ...literals].map((secret): [string, string] => [secret, MASK]), ...values];
}

function outsideVariables(text: string, change: (part: string) => string): string {
  return text
    .split(VARIABLE)
    .map((part, index) => (index % 2 === 0 ? change(part) : `\${${part}}`))
    .join("");
}

function textsOf(settings: JsonObject): [string, Path][] {
  return [...textsIn(settings as Tree)];
}

function requireSet(text: string, env: Environment): void {
  const [name] = unsetIn(text, env);
  if (name === undefined) return;
  const { cause, cure } = unsetFault(name);
  throw new RigError({ code: "bad-input", message: cause, hint: cure });
}

function isScheme(text: string): boolean {
  return /^(?:bearer|basic|token)\s*$/i.test(text);
}

function secretsIn(text: string, path: Path): string[] {
  if (path.some((key) => SECRET_KEY.test(String(key))) && !OPEN_HEADER.test(String(path.at(-1)))) {
    return [text, text.replace(/^\w+ /, "")];
  }
  const secrets: string[] = [];
  if (/^(?:\w+:\/\/|sips?:|\$\{)/i.test(text)) {
    maskAddress(text, (secret) => {
      secrets.push(secret);
      return secret;
    });
  }
  return secrets;
}

/** How a value can come back in an error: as it is, in a URL, or inside JSON. */
function formsOf(value: string): string[] {
  const inQuery = new URLSearchParams({ v: value }).toString().slice(2);
  const decoded = new URLSearchParams(`v=${value.replaceAll("&", "%26")}`).get("v") ?? value;
  const wellFormed = Buffer.from(value).toString();
  // A URL's host is printed by itself, in lower case, when it cannot be reached.
  const url = /^\w+:\/\//.test(value) && URL.canParse(value) ? new URL(value) : undefined;
  const host = /^[\w.:-]+$/.test(value) ? [value.toLowerCase(), value.replace(/:\d+$/, "")] : [];
  const sipHost = /^sips?:(?:[^@]*@)?([^;?]+)/i.exec(value)?.[1];
  if (sipHost) host.push(sipHost, sipHost.replace(/:\d+$/, ""));
  const encoded = [encodeURIComponent(wellFormed), encodeURI(wellFormed), JSON.stringify(value).slice(1, -1)];
  return [value, inQuery, decoded, ...encoded, ...host, ...(url ? [url.href, url.host, url.hostname] : [])];
}
