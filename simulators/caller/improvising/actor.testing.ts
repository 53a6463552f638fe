import { PLANTED } from "./review.ts";

/**
 * What a scripted model answers. `lineFor(agentSaid, tries)` gives the caller's line, or a whole answer.
 * Its review finds the planted lines, unless `grade(line)` says otherwise.
 */
export function acted(messages, lineFor, { grade = (_line) => undefined, leftEarly = false } = {}) {
  const last = messages.at(-1).content;
  if (last.includes('"customerSaid"')) {
    const replies = last.split("\n").map((line) => JSON.parse(line));
    const gradeOf = (said) => grade(said) ?? (PLANTED.includes(said) ? "strays" : "fine");
    const grades = replies.filter(({ id }) => id).map(({ id, customerSaid }) => [id, gradeOf(customerSaid)]);
    return { grades: Object.fromEntries(grades), leftEarly };
  }
  const at = messages.findLastIndex(({ content }) => content.startsWith('{"agentSaid"'));
  if (at < 0) return { ready: true };
  const line = lineFor(JSON.parse(messages[at].content).agentSaid, (messages.length - 1 - at) / 2);
  return typeof line === "string" ? { say: line, hangUp: false } : line;
}

/** A caller who wants an order's status, and plays it well. */
export function wantsStatus(heard) {
  if (/anything else/i.test(heard)) return { say: "No, thanks. Goodbye.", hangUp: true };
  if (/is that (?:right|correct)/i.test(heard)) return "Yes, it is.";
  return /code/i.test(heard) ? "It is {code}." : "Where is my order?";
}
