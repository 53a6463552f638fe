// Where YAML reads something other than what was meant. No message here quotes a value, which may be a secret.
import { type Document, isScalar, type Node, visit, type YAMLError, type YAMLSeq } from "yaml";
import type { Fault } from "../problems.ts";

export type Trap = Fault & { offset: number; doubtful?: boolean };

export const QUOTE_IT = 'Put the whole value in straight quotes: "like this".';
const INDENT = "Line it up with the keys or items that it belongs with, using spaces.";
const UNCLOSED_QUOTE = /^Missing closing .quote/;
const SPOKEN_KEYS = ["say", "script", "opening", "otherwise"];

const FOREIGN: (Fault & { pattern: RegExp; onlyIfBroken?: boolean })[] = [
  { pattern: /\0/, cause: "The file is not UTF-8 text.", cure: "Save it with the encoding UTF-8." },
  { pattern: /^```/m, cause: "This is a Markdown code fence.", cure: "Remove the lines that start with ```." },
  { pattern: /^ *\u00A0/m, cause: "This line is indented with a no-break space.", cure: "Type ordinary spaces." },
  { pattern: /[:-]\u00A0/, cause: "A no-break space follows this.", cure: "Type an ordinary one.", onlyIfBroken: true },
];

/** What pasting and other formats bring in, which YAML would take for part of a key or value. */
export function foreignText(text: string, isJson: boolean, isBroken: boolean): Trap | undefined {
  for (const { pattern, onlyIfBroken, cause, cure } of FOREIGN) {
    const offset = onlyIfBroken && !isBroken ? -1 : text.search(pattern);
    if (offset >= 0) return { offset, cause, cure };
  }
  for (const { 0: token, index: offset } of isJson ? text.matchAll(/"(?:[^"\\\n]|\\.)*"?|\/[/*]/g) : []) {
    if (token.startsWith("/")) return { offset, cause: "JSON has no comments.", cure: "Remove it, or use YAML." };
  }
  return undefined;
}

export function syntaxFault({ code, message, pos }: YAMLError, text: string, isJson: boolean): Fault {
  const start = text.lastIndexOf("\n", Math.max(0, pos[0] - 1)) + 1;
  const line = text.slice(start, start + 500).split("\n", 1)[0] ?? "";
  if (code === "RESOURCE_EXHAUSTION") return { cause: "Values are nested too deeply.", cure: "Flatten them." };
  if (code === "MULTIPLE_DOCS") return { cause: "A second document starts here.", cure: "Keep one to a file." };
  if (code === "BAD_DQ_ESCAPE") {
    return { cause: "A backslash in double quotes starts an escape.", cure: "Write \\\\ for a backslash, or use /." };
  }
  if (UNCLOSED_QUOTE.test(message)) {
    return { cause: "A quote is opened and never closed.", cure: "Close it with the same straight quote." };
  }
  if (isJson) {
    return { cause: "The JSON is broken here.", cure: "Look just before it for a missing comma, quote or bracket." };
  }
  if (code === "TAB_AS_INDENT") return { cause: "This line is indented with a tab.", cure: "Indent with spaces." };
  return faultInLine(line) ?? faultByCode(code);
}

/** Where the quote opened. The library reports where it gave up looking for the other one. */
export function unclosedQuote(document: Document, { message, pos }: YAMLError): number | undefined {
  let opened: number | undefined;
  if (!UNCLOSED_QUOTE.test(message)) return opened;
  visit(document, {
    Scalar(_, { range, type }) {
      if (range && range[0] < pos[0] && type?.startsWith("QUOTE")) opened = range[0];
    },
  });
  return opened;
}

function faultInLine(line: string): Fault | undefined {
  const bare = line.replace(/"[^"]*"/g, '""').replace(/ #.*/, "");
  if (/[:-] (?:\{[\w.-]+\}|\[[^\]]*\]) ?[^\s,\]}]/.test(bare) || /[[{].*\{[\w.-]+\}/.test(bare)) {
    return { cause: "YAML reads the braces or brackets in this text as structure.", cure: QUOTE_IT };
  }
  if (/[:-] [*&!@%`|>]/.test(bare)) {
    return { cause: "YAML gives this value's first character a meaning of its own.", cure: QUOTE_IT };
  }
  if (/[:-] (?:""|'[^']*') ?[^\s,\]}:]/.test(bare)) {
    return { cause: "Text follows a closing quote.", cure: "Wrap the whole value in the other kind of quote." };
  }
  if (/^[^:{[]*: [^{[]*:(?: |$)/.test(bare)) {
    return { cause: "YAML reads a colon and a space in this text as the start of another key.", cure: QUOTE_IT };
  }
  return undefined;
}

function faultByCode(code: YAMLError["code"]): Fault {
  if (code === "BLOCK_AS_IMPLICIT_KEY" || code === "MULTILINE_IMPLICIT_KEY") {
    return {
      cause: "This line runs into the next one.",
      cure: "Check the indentation of both, and that each key is followed by a colon and a space.",
    };
  }
  return {
    cause: "This line does not fit the ones before it.",
    cure: `${INDENT} Check that each key has a colon and a space, and that each [ and { is closed.`,
  };
}

/** An unquoted or empty value that ends at a `#` which looks like part of it. */
export function cutByComment(value: string, key: string, text: string, end: number): Trap | undefined {
  const comment = /^[ \t]*#(.*)/.exec(text.slice(end, end + 200))?.[1];
  if (comment === undefined) return undefined;
  const trap = {
    offset: text.indexOf("#", end),
    cause: "This # starts a comment, so the rest of the line is not part of the value.",
    cure: `${QUOTE_IT} If it is a comment, quote the value before it.`,
  };
  const isPhrase = /[\p{L}]$/u.test(value) && (value.includes(" ") || /^(?:say|neversay|script|opening)/i.test(key));
  if (key.toLowerCase() === "keys" && /^[\d*#\s]*$/.test(comment)) {
    return { ...trap, cure: 'Put the keys in straight quotes, as in keys: "1234#".' };
  }
  if (/^[A-Za-z-]*\d/.test(comment) || (value === "" && /^\S/.test(comment))) return trap;
  const doubtful = /^(?:\S| \d|$)/.test(comment) || /\b(?:press|dial|then|the|by)$/i.test(value);
  return isPhrase && doubtful ? { ...trap, doubtful } : undefined;
}

/** An unquoted phrase or amount in `[ ]` that a comma cuts in two. */
export function cutByComma(items: YAMLSeq<Node>["items"], key: string): Trap | undefined {
  for (const [index, item] of items.entries()) {
    const before = items[index - 1];
    if (!isScalar(item) || !isScalar(before) || item.type !== "PLAIN" || before.type !== "PLAIN") continue;
    const [left, right, offset] = [String(before.value), String(item.value), before.range?.[1] ?? 0];
    const trap = { offset, cause: "This comma splits the text into two items of the list.", cure: QUOTE_IT };
    const isAmount = item.range?.[0] === offset + 1 && /\d$/.test(left) && /^\d{3}(?!\d)/.test(right);
    if (isAmount && /^0|\D/.test(right + left)) return trap;
    if (SPOKEN_KEYS.includes(key) && !/[.?!]$/.test(left) && right !== "hangUp") return { ...trap, doubtful: true };
  }
  return undefined;
}
