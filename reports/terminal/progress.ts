import type { Assessment } from "../../rig/model/assessment.ts";
import type { RequestedCall } from "../../rig/model/run.ts";
import { count } from "../../rig/model/wording.ts";
import { callLabel } from "../views/call-facts.ts";
import { describeOthers } from "../views/conclusion.ts";
import { lengthOf, type Part, painter, shorten, symbol } from "./screen.ts";

export interface ProgressStream {
  write(text: string): void;
  isTTY?: boolean;
  columns?: number;
  rows?: number;
}

export interface Progress {
  /** What set-up is doing. It is shown until the next note or call, and only on a terminal. */
  note(text: string): void;
  /** A line that stays. */
  report(text: string): void;
  added(calls: RequestedCall[]): void;
  started(call: RequestedCall): void;
  said(callId: string, speaker: "caller" | "agent", text: string): void;
  finished(call: RequestedCall, assessment: Assessment): void;
  /** Leaves the cursor on a clean line. Nothing is written afterwards. */
  stop(): void;
}

const MAX_LIVE_CALLS = 8;
const MAX_REASON_CHARS = 200;
const BAR_CELLS = 20;
// With wrapping off, a line is one row however wide its characters are, so the cursor can find its way back.
const WRAP_OFF = "\u001b[?7l";
const WRAP_ON = "\u001b[?7h";
const eraseRows = (rows: number) => (rows > 0 ? `\r\u001b[${rows}A\u001b[J` : "");

/** Finished calls scroll by, one line each. On a terminal, the live calls are redrawn beneath them. */
export function createProgress(
  stream: ProgressStream,
  { colour, total: planned }: { colour: boolean; total: number },
): Progress {
  let total = planned;
  const paint = painter(colour);
  const live = new Map<string, { label: string; latest: string }>();
  const tally = { passed: 0, failed: 0, inconclusive: 0, error: 0 };
  const done = () => Object.values(tally).reduce((a, b) => a + b);
  const roomAfter = (lead: Part[]) => (stream.columns || 80) - lengthOf(lead) - 1;
  let note = "";
  let drawnRows = 0;
  let stopped = false;

  function liveRows(): Part[][] {
    if (note) return [[["quiet", shorten(note, roomAfter([]))]]];
    const shown = [...live.values()].slice(0, Math.max(0, Math.min(MAX_LIVE_CALLS, (stream.rows || 24) - 3)));
    const labelWidth = Math.max(0, ...shown.map(({ label }) => label.length));
    const rows = shown.map(({ label, latest }): Part[] => {
      const lead: Part[] = [["link", "☎ "], `${label.padEnd(labelWidth)}  `];
      return [...lead, ["quiet", shorten(latest, roomAfter(lead))]];
    });
    const filled = Math.min(BAR_CELLS, Math.floor((BAR_CELLS * done()) / Math.max(1, total)));
    const counts = [
      `${done()}/${total} done`,
      `${live.size} live`,
      ...describeOthers({ ...tally, neverRun: 0, critical: 0 }),
    ];
    return [...rows, ["█".repeat(filled), ["quiet", "░".repeat(BAR_CELLS - filled)], ` ${counts.join(", ")}`]];
  }

  function draw(lasting = ""): void {
    if (stopped) return;
    if (!stream.isTTY) {
      if (lasting) stream.write(lasting);
      return;
    }
    const rows = liveRows().map((row) => `${paint(row)}\n`);
    stream.write(`${eraseRows(drawnRows)}${lasting}${WRAP_OFF}${rows.join("")}${WRAP_ON}`);
    drawnRows = rows.length;
  }

  return {
    note(text) {
      note = text;
      draw();
    },
    report: (text) => draw(`${paint([["quiet", text]])}\n`),
    added(calls) {
      total += calls.length;
      const why = calls.some(({ purpose }) => purpose === "confirm")
        ? "to confirm what failed"
        : "to settle the overall figures";
      draw(`${paint([["quiet", `Making ${count(calls.length, "more call")}, ${why}.`]])}\n`);
    },
    started({ id, key }) {
      note = "";
      live.set(id, { label: callLabel(key), latest: "dialling" });
      draw();
    },
    said(callId, speaker, text) {
      const call = live.get(callId);
      if (!call) return;
      call.latest = `${speaker}: ${text}`;
      draw();
    },
    finished({ id, key }, { verdict, reason }) {
      note = "";
      live.delete(id);
      tally[verdict]++;
      const position = `${String(done()).padStart(String(total).length)}/${total}`;
      const lead: Part[] = [symbol(verdict), ["quiet", ` ${position} `], [verdict, verdict], ` ${callLabel(key)}`];
      const why = verdict === "passed" ? "" : shorten(`: ${reason}`, stream.isTTY ? roomAfter(lead) : MAX_REASON_CHARS);
      draw(`${paint([...lead, ["quiet", why]])}\n`);
    },
    stop() {
      if (!stopped && drawnRows > 0) stream.write(eraseRows(drawnRows));
      stopped = true;
    },
  };
}
