import { groupBy } from "../../rig/model/collections.ts";
import { type Line, MAX_REAL_CALL_MS, type Offer, type RealCall } from "../../rig/model/imported.ts";
import { MAX_AGENT_TEXT_CHARS } from "../../rig/model/limits.ts";
import { quantile } from "../../rig/model/statistics.ts";
import { list, quote } from "../../rig/model/wording.ts";
import { wordCount } from "../../rig/words/count.ts";
import { digestOf, tooLong, unfit } from "./source-file.ts";
import { SPEAKER_WORDS, speakerNamed } from "./speakers.ts";
import { type Cell, type Row, type Rows, rowsIn } from "./transcript-rows.ts";

const MAX_ROWS = 2000;
const MAX_ID_CHARS = 80;
/** Rows that nobody spoke. */
const UNSPOKEN = /^(?:system|developer|tool|function)(?:[_ -]?calls?(?:[_ -]?results?)?)?$/i;
/** Nobody is so slow, so the times are in another unit. */
const MAX_WORD_MS = 20_000;
const IN_MS = "If the times are in milliseconds, name them start_ms and end_ms.";

interface Time {
  ms: number;
  /** What its last digit is worth. */
  stepMs: number;
  isDate?: boolean;
}

export function transcriptOffers(name: string, bytes: Buffer): Offer[] {
  const calls = callsOf(rowsIn(bytes));
  if (calls.length === 0) throw unfit("The transcript has no turns.", "Export it again.");
  return calls.map(({ id, rows, fault }, index) => {
    const read = async () => (fault ? Promise.reject(fault) : callOf(rows));
    const own = id?.slice(0, MAX_ID_CHARS) ?? (calls.length > 1 ? index + 1 : "");
    return {
      name: own ? `${name}#${own}` : name,
      // Of what it says, so that it is the same call in a longer export or another format.
      digest: async () => digestOf([id ?? "", JSON.stringify((await read()).lines)]),
      read,
    };
  });
}

function callsOf(found: (Row | Rows)[]): Rows[] {
  const [whole, turns] = [found.filter((one) => "rows" in one), found.filter((one) => "line" in one)];
  // A broken line among single turns could be any call's, and a call that lacks a turn could fail for it.
  const broken = turns.length > 0 && whole.find(({ fault }) => fault)?.fault;
  if (broken) throw broken;
  let id: string | undefined;
  // A spreadsheet may name the call only on its first row.
  const byCall = groupBy(turns, ({ call }) => (id = call?.value || id));
  return [...whole, ...[...byCall].map(([id, rows]) => ({ id, rows }))];
}

function callOf(rows: Row[]): RealCall {
  const chars = rows.reduce((total, { text }) => total + (text?.value.length ?? 0), 0);
  if (rows.length > MAX_ROWS || chars > MAX_AGENT_TEXT_CHARS) {
    throw unfit(
      `The call has over ${MAX_ROWS.toLocaleString("en")} rows or ${MAX_AGENT_TEXT_CHARS.toLocaleString("en")} characters.`,
      "If it is several calls, give each row a call column that names its own.",
    );
  }
  const said = rows.flatMap((row) => turnOf(row) ?? []);
  if (said.length === 0)
    throw unfit(`The call on line ${rows[0]?.line ?? 1} has no words.`, "Give each turn a speaker and a text.");
  const hasStarts = said.every(({ start }) => start);
  const isTimed = hasStarts && said.every(({ end }) => end);
  const firstMs = Math.min(...said.map(({ start }) => start?.ms ?? 0));
  const zeroMs = hasStarts && said.every(({ start }) => start?.isDate) ? firstMs : 0;
  const lines = said
    .map(({ speaker, text, start, end }, index): Line => {
      const startMs = start && hasStarts ? start.ms - zeroMs : index;
      return { speaker, text, startMs, endMs: end && isTimed ? end.ms - zeroMs : startMs };
    })
    .sort((a, b) => a.startMs - b.startMs);
  const wordMs = lines.map(({ startMs, endMs, text }) => (endMs - startMs) / Math.max(1, wordCount(text)));
  if ((quantile(wordMs, 0.5) ?? 0) > MAX_WORD_MS) throw unfit("Its turns last far too long for their words.", IN_MS);
  const atMs = Math.max(...lines.map(({ endMs }) => endMs));
  if (atMs > MAX_REAL_CALL_MS) throw unfit(tooLong().message, IN_MS);
  const stepMs = Math.min(...said.flatMap(({ start, end }) => [start?.stepMs ?? 0, end?.stepMs ?? 0]));
  return {
    form: "transcript",
    precisionMs: isTimed ? Math.floor(stepMs / 10) * 10 : undefined,
    lines,
    ending: { atMs },
    startedAt: zeroMs ? new Date(zeroMs).toISOString() : undefined,
  };
}

function turnOf({ line, speaker: who, text, ...row }: Row) {
  if (UNSPOKEN.test(who?.value ?? "")) return undefined;
  // So an agent's use of a tool is written. A turn that took time had words, which a check could need.
  if (text?.value === "" && (!row.end?.value || row.end.value === row.start?.value)) return undefined;
  if (!who || !text?.value)
    throw unfit(`Line ${line} has a turn with no ${who ? "text" : "speaker"}.`, "Give it both.");
  const speaker = speakerNamed(who.value);
  if (!speaker) {
    throw unfit(
      `Line ${line} has the speaker ${quote(who.value, 400)}, who could be either side.`,
      `Write ${list(SPEAKER_WORDS.caller, "or")} for one, and ${list(SPEAKER_WORDS.agent, "or")} for the other.`,
    );
  }
  const [start, end] = [timeOf(row.start, line), timeOf(row.end, line)];
  if (start && end && end.ms < start.ms) {
    throw unfit(`Line ${line} has a turn that ends before it starts.`, "Give the time of its end, not its length.");
  }
  return { speaker, text: text.value.replace(/\s+/g, " "), start, end };
}

function timeOf(cell: Cell | undefined, line: number): Time | undefined {
  if (!cell?.value) return undefined;
  const { isMs, hasDecimalComma } = cell;
  const value = /^[\d.]+e[+-]?\d+$/i.test(cell.value) ? String(Number(cell.value)) : cell.value;
  const refusal = (why: string) =>
    unfit(`Line ${line} has the time ${quote(value, 40)}, which ${why}.`, "Write seconds, such as 12.5 or 0:12.5.");
  const stepOf = (decimals = "", unitMs = 1000) => unitMs / 10 ** decimals.length;
  const [isDate, fraction] = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.(\d+))?/.exec(value) ?? [];
  if (isDate && Date.parse(value)) {
    const hasZone = /(?:Z|[+-]\d\d:?\d\d)$/.test(value);
    return { ms: Date.parse(hasZone ? value : `${value}Z`), stepMs: stepOf(fraction), isDate: true };
  }
  const mark = /^[1-9]\d{0,2}([,.])\d{3}$/.exec(value)?.[1];
  if (mark && (isMs || (mark === "," && !hasDecimalComma))) throw refusal("could be thousands or a fraction");
  const [, clock, decimals, unit] = /^(\d+(?::\d\d){0,2})(?:[.,](\d+))? ?(ms|s)?$/.exec(value) ?? [];
  if (clock === undefined) throw refusal("cannot be read");
  const unitMs = unit === "ms" || (isMs && !unit && !clock.includes(":")) ? 1 : 1000;
  const whole = clock.split(":").reduce((total, part) => 60 * total + Number(part), 0);
  const ms = Math.round((whole + Number(`0.${decimals ?? 0}`)) * unitMs);
  // Unix time, which is past 2001 in either unit.
  if (whole >= 1e9 && whole < 1e13) {
    const isUnixMs = whole >= 1e12;
    return { ms: isUnixMs ? whole : ms, stepMs: isUnixMs ? 1 : stepOf(decimals, unitMs), isDate: true };
  }
  return { ms, stepMs: stepOf(decimals, unitMs) };
}
