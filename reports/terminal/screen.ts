import picocolors from "picocolors";
import { type Mark, SYMBOLS } from "../views/phrases.ts";

export interface TerminalOptions {
  colour: boolean;
  width: number;
  /** "" or " --data DIR", for the commands that are printed. */
  dataFlag: string;
  /** The run's HTML report, when one was written. */
  htmlPath?: string;
}

export type Tone = Mark | "strong" | "quiet" | "link" | "plain";
/** Text is made safe when it is painted, so nothing else need remember to. */
export type Part = string | [Tone, string];

const MIN_WIDTH = 40;
const MAX_WIDTH = 120;

/** Without control characters, and without the marks that reorder a line. */
export function printable(text: string): string {
  return text.replace(/[\t\n\v\f\r\p{Zl}\p{Zp}]/gu, " ").replace(/[\p{Cc}\p{Bidi_Control}]/gu, "�");
}

export function shorten(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, Math.max(0, maxChars - 1))}…` : text;
}

export function symbol(mark: Mark): Part {
  return [mark, SYMBOLS[mark]];
}

const toned = (part: Part): [Tone, string] => (typeof part === "string" ? ["plain", part] : part);
export const lengthOf = (parts: Part[]) => parts.reduce((total, part) => total + toned(part)[1].length, 0);

export function painter(colour: boolean): (parts: Part[]) => string {
  const { green, red, yellow, magenta, dim, bold, cyan } = picocolors.createColors(colour);
  const tones: Record<Tone, (text: string) => string> = {
    ...{ passed: green, failed: red, inconclusive: yellow, error: magenta, "never-run": dim, "not-applicable": dim },
    ...{ unchecked: dim, strong: bold, quiet: dim, link: cyan, plain: String },
  };
  return (parts) =>
    parts
      .map(toned)
      .map(([tone, text]) => text && tones[tone](printable(text)))
      .join("");
}

/** Lines for a terminal of a given width. */
export class Screen {
  readonly width: number;
  readonly #paint: (parts: Part[]) => string;
  readonly #lines: string[] = [];

  constructor({ colour, width }: Pick<TerminalOptions, "colour" | "width">) {
    this.width = Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, width));
    this.#paint = painter(colour);
  }

  /** Never broken, so that a command or a link can be copied. */
  line(...parts: Part[]): void {
    this.#lines.push(this.#paint(parts).trimEnd());
  }

  heading(title: string, note?: string): void {
    this.line();
    this.line(["strong", title], ["quiet", note ? `  ${note}` : ""]);
  }

  /** `parts` are broken between words, and hang under the end of `lead`. */
  wrap(lead: Part[], ...parts: Part[]): void {
    const indent = lengthOf(lead);
    let line = [...lead];
    let used = indent;
    for (const [tone, text] of parts.map(toned)) {
      let run = "";
      for (const word of printable(text).split(/(?<= )/)) {
        if (used > indent && used + word.trimEnd().length > this.width) {
          this.line(...line, [tone, run.trimEnd()]);
          [line, run, used] = [[" ".repeat(indent)], "", indent];
        }
        run += word;
        used += word.length;
      }
      line.push([tone, run]);
    }
    this.line(...line);
  }

  /** Columns named in `right` are aligned to the right. */
  table(rows: Part[][], right: number[] = []): void {
    const widths: number[] = [];
    for (const row of rows) {
      for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, lengthOf([cell]));
    }
    for (const row of rows) {
      const cells = row.flatMap((cell, column) => {
        const padding = " ".repeat((widths[column] ?? 0) - lengthOf([cell]));
        return right.includes(column) ? ["  ", padding, cell] : ["  ", cell, padding];
      });
      this.line(...cells);
    }
  }

  toString(): string {
    return `${this.#lines.join("\n")}\n`;
  }
}
