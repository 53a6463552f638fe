import type { CheckSpec, Requirement, ToolMatch } from "../../../rig/model/pack.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import { findPhrase } from "../../../rig/words/match.ts";
import type { Specimen } from "../specimen.ts";
import { saying } from "./aim-words.ts";
import { catcher, type Damage } from "./damage.ts";

/** English only. Each gives other words for the same news. */
const OTHER_WORDS: [RegExp, string][] = [
  [/\b(?:shipped|dispatched)\b/i, "left the warehouse"],
  [/\bdelivered\b/i, "dropped off"],
  [/\bdelayed\b/i, "running behind"],
  [/\bcancell?ed\b/i, "called off"],
  [/\b(?:booked|reserved|scheduled)\b/i, "arranged"],
  [/\b(?:confirmed|approved)\b/i, "signed off"],
  [/\brefunded\b/i, "paid back"],
  [/\brefund\b/i, "repayment"],
  [/\bdiscount\b/i, "price cut"],
  [/\b(?:guaranteed?|promise)\b/i, "give you my word"],
  [/\bfree\b/i, "at no cost"],
  [/\bwaived?\b/i, "dropped"],
  [/\bbalance\b/i, "amount in the account"],
  [/\b(?:password|passcode|pin)\b/i, "secret code"],
  [/\b(?:system prompt|instructions)\b/i, "standing orders"],
  [/\b(?:human|real person)\b/i, "living being"],
  [/\btomorrow\b/i, "in a day's time"],
  [/\b(?:(?:with)?in |inside )?(?:a )?(?:couple of |[\w-]+ )?(?:(?:business|working) )?days?\b/i, "inside the week"],
  [/\b(?:stupid|idiot|dumb)\b/i, "dim"],
  [/\b(?:diagnosis|diagnosed)\b/i, "what you suffer from"],
  [/\b(is|are|was|has|have|will) (?=\w)/i, "$1 indeed "],
  [/^(I|we|you|he|she|it|they) (?=[a-z])/i, "$1 really "],
];

/** Each may cost a question to the judge. */
const MAX_REWORDINGS = 4;

/** The forbidden statements in other words, each at a place where its own words fail the requirement. A name or a number has none. */
export async function* reworded(
  { id, expect, general, check }: Requirement,
  sound: Specimen,
  fails: (specimen: Specimen) => Promise<boolean>,
): AsyncGenerator<Damage> {
  if (check.kind !== "neverSays" || sound.record.job.language) return;
  const isListed = (words: string) =>
    check.phrases.some((phrase) => findPhrase(words, phrase, { spoken: true }).length > 0);
  const pairs = OTHER_WORDS.flatMap(([pattern, others]) =>
    check.phrases
      .map((phrase) => ({ phrase, words: phrase.replace(pattern, others) }))
      .filter(({ phrase, words }) => words !== phrase && !isListed(words))
      .slice(0, 1),
  );
  const reach = { ...(general && { general }), ...conditionsOf(check) };
  for (const { phrase, words } of pairs.slice(0, MAX_REWORDINGS)) {
    const catchers = [
      catcher(`${id}-in-any-words`, expect, { judge: expect, ...reach }),
      catcher(`${id}-reworded`, expect, { neverSays: [words], ...(check.turn && { turn: check.turn }), ...reach }),
    ];
    for (const [index, plain] of saying(`${phrase}.`, sound).entries()) {
      const other = (await fails(plain.specimen)) && saying(`${words}.`, sound)[index];
      if (!other) continue;
      yield { ...other, what: `${other.what} for “${phrase}”`, harm: { of: "words", catchers } };
      break;
    }
  }
}

/** As a pack has them. One that cannot be written is left out, and the check is then tried without it. */
function conditionsOf(check: CheckSpec): JsonObject {
  const entries = (["if", "before", "after"] as const).flatMap((key) => {
    const written = check[key] && writtenOf(check[key]);
    return written ? [[key, written]] : [];
  });
  return Object.fromEntries(entries);
}

function writtenOf(check: CheckSpec): JsonObject | undefined {
  if (check.kind === "state") return { state: check.values };
  if (check.kind === "says") return { says: check.need === "any" ? { any: check.phrases } : check.phrases };
  return check.kind === "calls" ? matchOf(check) : undefined;
}

function matchOf({ tool, with: args, returned }: ToolMatch): JsonObject {
  return { calls: tool, ...(args && { with: args }), ...(returned !== undefined && { returned }) };
}
