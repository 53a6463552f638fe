import { fileError } from "../../inputs/read-file.ts";
import { bare } from "../../judge/quote.ts";

/** One sentence, list item or table row of the brief. */
export interface Statement {
  text: string;
  /** The heading, and the line that leads into its list or table. They can reverse its meaning. */
  under: string;
  line: number;
}

export interface Brief {
  file: string;
  title?: string;
  statements: Statement[];
}

const MAX_STATEMENTS = 300;
const MAX_CHARS = 40_000;
const MIN_QUOTED_WORDS = 3;
const MARKER = /^\s*(?:[-*+•◦–]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const RULE = /^[\s|:*_=-]*$/;
const ABBREVIATION = /\b(?:e\.g|i\.e|Mr|Mrs|Ms|Dr|St|No|vs)\.$/;

/** Splits Markdown or plain text into statements. Rewrapping it, or changing its bullets, changes none of them. */
export function parseBrief(text: string, file: string): Brief {
  const refuse = (cause: string, cure: string) => fileError(file, { cause, cure });
  const split = "Split it by job, and draft a pack from each part.";
  if (text.includes("\0")) throw refuse("The file is not UTF-8 text.", "Save it as plain text or Markdown.");
  if (text.length > MAX_CHARS) throw refuse("The brief has more than 40,000 characters.", split);
  const sentences = new Intl.Segmenter("en", { granularity: "sentence" });
  const brief: Brief = { file, statements: [] };
  let [heading, leadIn] = ["", ""];
  const blocks = blocksOf(text);
  for (const [index, { kind, text: words, line }] of blocks.entries()) {
    if (kind === "heading") {
      [heading, leadIn] = [words, ""];
      brief.title ??= words;
      continue;
    }
    const parts: string[] = [];
    for (const { segment } of kind === "row" || kind === "head" ? [{ segment: words }] : sentences.segment(words)) {
      parts.push(ABBREVIATION.test(parts.at(-1) ?? "") ? `${parts.pop()} ${segment.trim()}` : segment.trim());
    }
    const isLedInto = blocks[index - 1]?.text.endsWith(":") && kind === "paragraph";
    if ((kind === "paragraph" || kind === "head") && !isLedInto) leadIn = "";
    const under = [heading, leadIn].filter(Boolean).join(" / ");
    const next = blocks[index + 1];
    const leadsOn =
      next && next.kind !== "heading" && next.kind !== "head" && (next.kind === "item" || !next.text.endsWith(":"));
    if (kind === "head" || (kind === "paragraph" && words.endsWith(":") && leadsOn)) leadIn = parts.pop() ?? "";
    brief.statements.push(...parts.filter(bare).map((part) => ({ text: part, under, line })));
  }
  if (brief.statements.length === 0)
    throw refuse("The brief says nothing.", "Write what the agent must and must not do.");
  if (brief.statements.length > MAX_STATEMENTS)
    throw refuse(`The brief has more than ${MAX_STATEMENTS} sentences.`, split);
  return brief;
}

interface Block {
  kind: "heading" | "paragraph" | "item" | "row" | "head";
  text: string;
  line: number;
}

function blocksOf(text: string): Block[] {
  const lines = text
    .replace(/\r\n?/g, "\n")
    .replace(/^---\n\w+:.*?\n---(?=\n)|<!--.*?-->/gs, (hidden) => hidden.replace(/[^\n]/g, ""))
    .split("\n");
  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const [index, typed] of lines.entries()) {
    const line = typed.replace(/^(?:\s*>)+/, "").trim();
    const start = (kind: Block["kind"], words: string) => {
      open = { kind, text: words, line: index + 1 };
      blocks.push(open);
    };
    if (RULE.test(line) || /^(?:```|~~~)/.test(line)) {
      if (open?.kind === "row" && line.includes("-")) open.kind = "head";
      else if (open?.kind === "paragraph" && /^(?:={3,}|-{3,})$/.test(line) && !/[.!?]$/.test(open.text))
        open.kind = "heading";
      open = undefined;
    } else if (/^#{1,6}\s/.test(line)) start("heading", line.replace(/^#+|\s#+$/g, ""));
    else if (line.startsWith("|")) start("row", line.replace(/^\||\|$/g, ""));
    else if (MARKER.test(line) && !(open?.kind === "paragraph" && /^(?!1[.)])\d/.test(line)))
      start("item", line.replace(MARKER, ""));
    else if (open?.kind === "paragraph" || open?.kind === "item") open.text += ` ${line}`;
    else start("paragraph", line);
  }
  return blocks.map((block) => ({ ...block, text: oneLine(block.text.replace(/\*\*|`/g, "")) }));
}

/** Text that can end no comment, move no cursor and reorder no line. */
export function oneLine(text: string): string {
  return Buffer.from(text)
    .toString()
    .replace(/[\p{Bidi_Control}\uFEFF\uFFFE\uFFFF]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** What a statement is known by from one draft to the next. */
export function keyOf({ text, under }: Statement): string {
  return (under ? `${under} / ${text}` : text).normalize("NFKC").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** The text's own words for a quotation of it, which may differ in case and punctuation. A mere fragment is none. */
export function quotedFrom(text: string, quotation: string): string | undefined {
  const wanted = bare(quotation);
  const words = oneLine(text).split(" ");
  const bared = words.map(bare);
  const whole = bared.filter(Boolean).join(" ");
  if (wanted === "" || (wanted !== whole && wanted.split(" ").length < MIN_QUOTED_WORDS)) return undefined;
  const start = ` ${whole} `.indexOf(` ${wanted} `);
  if (start < 0) return undefined;
  let offset = 0;
  const within = words.filter((_, index) => {
    const [from, length] = [offset, bared[index]?.length ?? 0];
    if (length > 0) offset += length + 1;
    return from + length > start && from < start + wanted.length;
  });
  return within.join(" ");
}

export function parsePrompt(text: string, file: string): string {
  const refuse = (cause: string, cure: string) => fileError(file, { cause, cure });
  if (text.length > MAX_CHARS)
    throw refuse("The prompt has more than 40,000 characters.", "Give only its rules, or leave it out.");
  if (!bare(text)) throw refuse("The prompt says nothing.", "Check the path, or leave it out.");
  return text.replace(/\r\n?/g, "\n");
}
