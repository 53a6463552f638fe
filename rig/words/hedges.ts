import type { Token } from "./tokens.ts";

const SUBJECT = /^(?:i|we|you|he|she|it|they|there|that|this|your|our|my|the)$/;
const AUXILIARY = /^(?:is|are|was|were|am|has|have|had|do|does|did|can|could|will|would|should|shall|may|must|s|d)$/;
const NEGATION = /^(?:not|never|nothing|none|neither|nor|nobody|unable|without)$/;
const CONDITION = /^(?:if|whether|unless|until|assuming|might|maybe|perhaps)$/;
/** These set a condition only when a clause follows: "once it ships", but not "once again". */
const TIME_CONDITION = /^(?:once|when|whenever|before|after)$/;
const TWO_WORD_HEDGE =
  /^(?:soon as|long as|in case|yet to|failed to|tried to|attempted to|may have|may be|should have|would have)$/;
const PROMISE_ON_CONDITION = /\b(?:will|can) (?:\w+ ){1,4}only (?:if|after|once|when)\b/;
/** "I can get that cancelled" does not say that it is. */
const STILL_TO_DO = /^get (?:it|that|this|them) \w+ed$/;
const HARMLESS_NEGATION = /^(?:not (?:worry|to worry|a problem|only|at all|forget)|no (?:problem|worries|trouble))\b/;

/** For each token, whether a phrase that starts there is negated, conditional or merely asked. */
export function hedgedStarts(tokens: Token[]): boolean[] {
  const clauses = clausesOf(tokens);
  const listed = listItems(clauses);
  let hedged = false;
  return clauses.flatMap((clause, at) => {
    hedged &&= listed[at] === true;
    const asked = asksWhether(clause);
    const text = clause.map((token) => token.text).join(" ");
    hedged ||= PROMISE_ON_CONDITION.test(text);
    return clause.map((token, index) => {
      // A number in a question is a read-back, and the agent did say it.
      const here = hedged || (asked && index > 0 && token.kind === "word");
      hedged ||= opensHedge(clause, index);
      return here;
    });
  });
}

/** "it has" in "it hasn't". */
export function isNegatedAfter(last: Token | undefined, next: Token | undefined): boolean {
  return AUXILIARY.test(last?.text ?? "") && next?.text === "not" && !endsClause(next.gap);
}

export function endsClause(gap: string): boolean {
  return /[.,;:!?…—–()\n]| - /.test(gap);
}

function clausesOf(tokens: Token[]): Token[][] {
  const clauses: Token[][] = [];
  for (const [index, token] of tokens.entries()) {
    const joinsClauses = /^(?:and|so)$/.test(token.text) && SUBJECT.test(tokens[index + 1]?.text ?? "");
    const breaks = (endsClause(token.gap) && !token.bound) || joinsClauses || /^(?:but|because)$/.test(token.text);
    if (breaks || index === 0) clauses.push([]);
    clauses.at(-1)?.push(token);
  }
  return clauses;
}

/** Which clauses only go on with a list, as in "it is not packed, shipped or delivered". */
function listItems(clauses: Token[][]): boolean[] {
  const listed = clauses.map(() => false);
  for (let at = clauses.length - 1; at > 0; at--) {
    const clause = clauses[at] ?? [];
    const bare = clause[0]?.gap.trim() === "," && !clause.some((token) => AUXILIARY.test(token.text));
    const offersChoice = clause.slice(0, 4).some((token) => /^n?or$/.test(token.text));
    listed[at] =
      bare && !SUBJECT.test(clause[0]?.text ?? "") && (offersChoice || (clause.length <= 3 && !!listed[at + 1]));
  }
  return listed;
}

function opensHedge(clause: Token[], index: number): boolean {
  const [word = "", next = "", third = ""] = clause.slice(index, index + 3).map((token) => token.text);
  if (HARMLESS_NEGATION.test(`${word} ${next} ${third}`)) return false;
  if (STILL_TO_DO.test(`${word} ${next} ${third}`)) return true;
  if (word === "no") return next !== "" && !SUBJECT.test(next);
  if (TIME_CONDITION.test(word)) return SUBJECT.test(next);
  return NEGATION.test(word) || CONDITION.test(word) || TWO_WORD_HEDGE.test(`${word} ${next}`);
}

/** "Has it shipped?" leaves a fact open. "Is there anything else?" and "Can I have your code?" do not. */
function asksWhether(clause: Token[]): boolean {
  const [verb = "", subject = ""] = clause.slice(0, 2).map((token) => token.text);
  if (/^(?:has|had|did|was)$/.test(verb)) return SUBJECT.test(subject) && subject !== "you";
  return /^(?:is|are|were|have|does|will)$/.test(verb) && /^(?:it|they|he|she|the|your|my)$/.test(subject);
}
