// Masks all text in what a run stores. A field is masked unless it is listed here, so a new one is safe from the start.
import type { CallLog } from "../model/call.ts";
import type { Hearing, Turn } from "../model/hearing.ts";
import { isJsonObject } from "../model/values.ts";
import { markOf, type Secrets } from "./secrets.ts";

/** Names, kinds and settings, which the store and the reports read, and nobody says. */
const KEPT = new Set(
  `id key type kind origin engine speaker role outcome verdict cause turnVerdicts talkedOver direction stage moment account
  requirement requires tool channel channels today timeZone startedAt language line lines as change model way what worker`.split(
    /\s+/,
  ),
);
/** These hold a user's own JSON, in which a key or a number can be the secret. */
const DATA = new Set(["world", "args", "result", "state", "with", "returned", "values", "options", "context"]);
/** These are full of numbers that are like any code. */
const PROTOCOL = new Set(["from", "summary"]);
/** A key, in the body of an INFO request. */
const KEY_IN_SIP = /(?<=^Signal\s*=\s*)\S+|(?<=\r\n\r\n)[\dA-D#*](?=\s*$)/gim;

export function masked<Value>(value: Value, secrets: Secrets): Value {
  return walk(value, secrets, false) as Value;
}

function walk(value: unknown, secrets: Secrets, isData: boolean): unknown {
  if (typeof value === "string") return secrets.mask(value);
  if (typeof value === "number" && isData && Math.abs(value) >= 10)
    return secrets.areIn(String(value)) ? secrets.mask(String(value)) : value;
  if (Array.isArray(value)) {
    // [7, 3, 9, 2] is a code too.
    const isCode = isData && value.length > 1 && value.every((item) => String(item).length === 1);
    if (isCode && secrets.areIn(value.join(""))) return secrets.mask(value.join(""));
    return value.map((item) => walk(item, secrets, isData));
  }
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    if (isData) return [secrets.mask(key), walk(item, secrets, true)];
    if (isJsonObject(item) && item.secret === true) return [key, { ...item, value: markOf(key) }];
    // An agent may put a value in a tool's URL: /tools/orders/7392.
    if (key === "tool" && typeof item === "string")
      return [key, item.replace(/(?<=\/).*/s, (path) => secrets.mask(path))];
    if (KEPT.has(key) && !(key === "cause" && isJsonObject(item))) return [key, item];
    if (PROTOCOL.has(key) && typeof item === "string") return [key, secrets.blot(item)];
    return [key, walk(item, secrets, DATA.has(key) && value.type !== "change")];
  });
  return Object.fromEntries(entries);
}

/** The same length as before, so that the message stays well-formed. */
export function blottedSip(message: string, secrets: Secrets): string {
  return secrets.blot(message).replace(KEY_IN_SIP, (key) => "*".repeat(key.length));
}

export function maskedLog({ network, ...log }: CallLog, secrets: Secrets): CallLog {
  const safe = masked(log, secrets);
  const sip = network?.sip.map((message) => ({
    ...message,
    title: secrets.blot(message.title),
    text: blottedSip(message.text, secrets),
  }));
  return {
    ...safe,
    events: safe.events.map((event) => (event.type === "agent-key" ? { ...event, key: "?" } : event)),
    ending: { ...safe.ending, reason: log.ending.reason },
    ...(network && sip && { network: { ...network, sip } }),
  };
}

export function maskedHearing(hearing: Hearing, secrets: Secrets): Hearing {
  const safe = masked(hearing, secrets);
  return { ...safe, turns: safe.turns.map(withoutScraps) };
}

/** A pause can leave a segment too little of a secret to be known by itself. */
function withoutScraps(turn: Turn): Turn {
  if (turn.speaker === "caller") return turn;
  const segments = turn.segments.map((segment) =>
    turn.text.includes(segment.text) || segment.text.includes("secret ") ? segment : { ...segment, text: "[secret]" },
  );
  return { ...turn, segments };
}
