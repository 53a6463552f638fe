// From a CSV or JSON Lines file to rows of the same five fields.
import { CsvError, parse } from "csv-parse/sync";
import { fold } from "../../rig/inputs/problems.ts";
import type { RigError } from "../../rig/model/errors.ts";
import { isJsonObject } from "../../rig/model/values.ts";
import { unfit } from "./source-file.ts";

export interface Cell {
  value: string;
  /** A time's name says that it is in milliseconds. */
  isMs?: boolean;
  /** In this file a comma is a decimal point. */
  hasDecimalComma?: boolean;
}

/** As `fold` gives them, best first. A time can have a unit after it. */
const NAMES = {
  call: ["call", "callid", "conversation", "conversationid", "session", "sessionid", "callsid"],
  speaker: ["speaker", "role", "who", "party"],
  text: ["text", "content", "message", "utterance", "transcript"],
  start: ["start", "starttime", "begin", "secondsfromstart", "timeincall", "timestamp", "time"],
  end: ["end", "endtime", "stop"],
};
const UNIT = /(?:(ms|millis|milliseconds)|s|secs?|seconds)$/;
const LISTS = ["turns", "messages", "transcript", "utterances"];
const MAX_TITLE_ROWS = 20;

type Field = keyof typeof NAMES;
export type Row = Partial<Record<Field, Cell>> & { line: number };

/** The rows of one call, or what is wrong with its line. */
export interface Rows {
  id?: string;
  rows: Row[];
  fault?: RigError;
}

export function rowsIn(bytes: Buffer): (Row | Rows)[] {
  const text = decoded(bytes);
  return /^\s*(?:\{\s*["}]|\[\s*[{\]])/.test(text) ? jsonRows(text) : csvRows(text);
}

function decoded(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw unfit("The file is not UTF-8 text.", "Save it with the encoding UTF-8.");
  }
}

/** Gives the way to read rows that have these names. */
function readerOf(names: string[], hasDecimalComma = false): (values: unknown[], line: number) => Row {
  const folded = names.map((name) => fold(name.replace(/[()[\]\s]/g, "")));
  const columns = Object.entries(NAMES).flatMap(([field, known]) => {
    const isTime = field === "start" || field === "end";
    const fits = (name: string) => (own: string) => own === name || (isTime && own.replace(UNIT, "") === name);
    const at = known.map((name) => folded.findIndex(fits(name))).find((index) => index >= 0);
    return at === undefined ? [] : { field, at, isMs: !!UNIT.exec(folded[at] ?? "")?.[1] };
  });
  return (values, line) => {
    const cells = columns.map(({ field, at, isMs }) => [field, { value: textOf(values[at]), isMs, hasDecimalComma }]);
    return { ...Object.fromEntries(cells), line };
  };
}

/** A chat message's content can be a list of parts. */
function textOf(value: unknown): string {
  if (!Array.isArray(value)) return typeof value === "object" || value === undefined ? "" : String(value).trim();
  const parts = value.map((part) => (isJsonObject(part) ? (part.text ?? part.transcript) : part));
  return parts.filter((part) => typeof part === "string").join(" ");
}

function csvRows(text: string): Row[] {
  const head = text.split(/\r\n|\r|\n/, MAX_TITLE_ROWS);
  for (const [skipped, line] of head.entries()) {
    for (const delimiter of [",", ";", "\t", "|"]) {
      const names = line.split(delimiter).map((name) => name.replaceAll('"', ""));
      const read = readerOf(names, delimiter === ";");
      const { speaker, text: said } = read([], 0);
      if (!speaker || !said) continue;
      const body = text
        .replace(/\r\n?/g, "\n")
        .split("\n")
        .slice(skipped + 1)
        .join("\n");
      return recordsIn(body, delimiter, skipped + 1).map(({ record, line }) => {
        if (record.slice(names.length).every((value) => value === "")) return read(record, line);
        throw unfit(
          `Line ${line} has more values than the header has names.`,
          `Put text that holds a ${delimiter} in quotes.`,
        );
      });
    }
  }
  throw unfit(
    "No row names the columns speaker and text.",
    "Begin with a header such as call,speaker,text,start,end, or write one JSON object on each line.",
  );
}

function recordsIn(body: string, delimiter: string, linesBefore: number): { record: string[]; line: number }[] {
  const records: { record: string[]; line: number }[] = [];
  try {
    parse(body, {
      ...{ delimiter, ltrim: true, relax_column_count: true, relax_quotes: true, skip_records_with_empty_values: true },
      on_record: (record, { lines }) => void records.push({ record, line: linesBefore + lines }),
    });
    return records;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const line = (records.at(-1)?.line ?? linesBefore) + 1;
    throw unfit(`A quote on line ${line} is never closed.`, 'Close it, and write a quote inside text as "".');
  }
}

function jsonRows(text: string): (Row | Rows)[] {
  const whole = parsed(text);
  if (whole !== undefined) return [whole].flat().map((value) => jsonRow(value, 1));
  const lines = text.split(/\r\n|\r|\n/);
  return lines.flatMap((line, index) => (line.trim() ? jsonRow(parsed(line), index + 1) : []));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One turn, or a whole call. */
function jsonRow(value: unknown, line: number): Row | Rows {
  if (!isJsonObject(value)) {
    return {
      rows: [],
      id: `line-${line}`,
      fault: unfit(`Line ${line} is not a JSON object.`, "Write one whole object on each line."),
    };
  }
  const rowOf = (fields: unknown): Row =>
    isJsonObject(fields) ? readerOf(Object.keys(fields))(Object.values(fields), line) : { line };
  const turns = Object.entries(value).find(([key, list]) => LISTS.includes(fold(key)) && Array.isArray(list))?.[1];
  if (!Array.isArray(turns)) return rowOf(value);
  return { id: rowOf(value).call?.value || textOf(value.id) || undefined, rows: turns.map(rowOf) };
}
