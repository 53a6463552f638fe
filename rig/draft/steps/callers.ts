// A listening caller, from its own lines and the replies that every caller needs.
import { isDate } from "../../inputs/schema/values.ts";
import type { WorldSpec } from "../../model/pack.ts";
import type { JsonObject } from "../../model/values.ts";
import { labelOf } from "../../words/match.ts";

export interface CallerParts {
  facts: Record<string, string>;
  opening: string;
  replies?: { asked: string[]; say: string }[];
  /** Said one by one, where the caller would otherwise leave. */
  later?: string[];
  /** It says those lines whatever it is asked. */
  insists?: boolean;
}

const READS_BACK = ["is that right", "is that correct", "did you say", "did I get", "did I hear"];
const CLOSES = ["anything else", "something else", "anything more", "other questions", "be all", "that all"];
const OFFERS_HELP = ["help", "assist", "do for you", "calling about", "still there"];
const GOODBYE = "No, that's all. Goodbye.";

export function callerOf({ facts, opening, replies = [], later = [], insists }: CallerParts): JsonObject {
  const known = Object.entries(facts);
  // Only a fact that is quoted by name is spoken as digits, or spelt.
  const quoting = (text: string) =>
    known.reduce(
      (all, [name, value]) => (wayToSay(value) ? all.replace(standingAlone(value), `{${name}}`) : all),
      text,
    );
  const leaving = later.length > 0 ? [...later.map(quoting), GOODBYE] : GOODBYE;
  const giving = known
    .map(([name]) => ({ asked: [labelOf(name)], say: `My ${labelOf(name)} is {${name}}.` }))
    .filter(({ asked: [label = ""] }) => !replies.some(({ asked }) => asked.includes(label)));
  const own = [...replies.map(({ asked, say }) => ({ asked, say: quoting(say) })), ...giving];
  const confirming = known.length > 0 ? [{ asked: READS_BACK, confirm: true }] : [];
  const factOf = (value: string) => {
    const as = wayToSay(value);
    return as ? { value, as } : value;
  };
  return {
    ...(known.length > 0 && { facts: Object.fromEntries(known.map(([name, value]) => [name, factOf(value)])) }),
    opening: quoting(opening),
    replies: insists
      ? [...confirming, ...own, { otherwise: true, say: leaving }]
      : [...confirming, { asked: CLOSES, say: leaving }, ...own, { asked: OFFERS_HELP, say: quoting(opening) }],
  };
}

export function factName(name: string): string {
  return name.replace(/[^\w-]+/g, "_").replace(/^_+|_+$/g, "") || "fact";
}

function wayToSay(value: string): string | undefined {
  if (isDate(value)) return "date";
  if (/^\d{3,}$/.test(value)) return "digits";
  return /^(?=.*\d)(?=.*[A-Z])[A-Z\d-]{4,}$/.test(value) ? "spell" : undefined;
}

/** `value` has only letters, digits and dashes. */
function standingAlone(value: string): RegExp {
  return new RegExp(`(?<![\\w{])${value}(?![\\w}])`, "g");
}

/** The values that the tools accept, and so those of the one customer. */
export function factsOf(tools: WorldSpec["tools"]): Record<string, string> {
  const accepted = Object.values(tools).flatMap((rules) => Object.entries(rules.find(({ when }) => when)?.when ?? {}));
  return Object.fromEntries(
    accepted.flatMap(([key, value]) => (typeof value === "object" ? [] : [[factName(key), String(value)]])),
  );
}
