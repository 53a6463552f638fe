import { type ClaimedCall, unservedClaims } from "../measure/claims.ts";
import { lineOfEvent } from "../measure/telephony.ts";
import type { CallEvent, CallLog } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Inquiry } from "../model/judgement.ts";
import { wordsIn } from "./accounts.ts";

export interface TurnLine {
  turn: number;
  speaker: "caller" | "agent";
  text: string;
  background?: true;
  interrupted?: true;
}

/** What the judge sees of a call. */
export type Line = TurnLine | { tool: string; sent: string; got: string; reportedByAgent?: true } | { event: string };

/** One statement about one transcript. */
export interface Matter {
  statement: string;
  speaker: "agent" | "either";
  lines: Line[];
}

type Mask = (text: string) => string;

/** All that the model is sent about an inquiry. Every text in it has been through `mask`. */
export function matterOf(record: CallLog, hearing: Hearing, inquiry: Inquiry, mask: Mask): Matter {
  const lines = transcriptOf(record, hearing, inquiry, mask);
  return { statement: mask(inquiry.statement), speaker: inquiry.speaker, lines };
}

function transcriptOf(record: CallLog, { turns }: Hearing, { first, last, account }: Inquiry, mask: Mask): Line[] {
  const spoken = turns.slice(0, last + 1).map((turn, index) => {
    const background = index < first;
    const line: TurnLine = {
      turn: index,
      speaker: turn.speaker,
      text: mask(turn.speaker === "agent" ? wordsIn(turn, background ? "heard" : account) : turn.text),
      ...(background && { background }),
      ...(turn.speaker === "agent" && turn.talkedOver && { interrupted: true }),
    };
    return { atMs: turn.startMs, line };
  });
  const untilMs = turns[last + 1]?.startMs ?? Number.POSITIVE_INFINITY;
  const lines: Line[] = record.source ? [{ event: "This is a real call. Any use of tools is not shown." }] : [];
  const waiting = [...record.events, ...unservedClaims(record)]
    .filter(({ atMs }) => atMs < untilMs)
    .sort((a, b) => a.atMs - b.atMs);
  for (const { atMs, line } of spoken) {
    // Within one instant, as on a text channel, a tool request comes after the caller's turn and before the agent's.
    const isDue = (event: { atMs: number }) => event.atMs < atMs || (event.atMs === atMs && line.speaker === "agent");
    const next = waiting.findIndex((event) => !isDue(event));
    lines.push(...waiting.splice(0, next < 0 ? waiting.length : next).flatMap((event) => linesOf(event, mask)), line);
  }
  lines.push(...waiting.flatMap((event) => linesOf(event, mask)));
  return record.ending.by && last === turns.length - 1
    ? [...lines, { event: `The ${record.ending.by} hung up.` }]
    : lines;
}

function linesOf(event: CallEvent | ClaimedCall, mask: Mask): Line[] {
  // Texts are masked before JSON's escapes can disguise them, and numbers and keys afterwards.
  const json = (value: unknown) =>
    mask(JSON.stringify(value, (_, each) => (typeof each === "string" ? mask(each) : each)) ?? "unknown");
  switch (event.type) {
    case "tool":
      return [{ tool: mask(event.tool), sent: json(event.args), got: `${event.status} ${json(event.result)}` }];
    case "claim": {
      const got = `${event.stage} ${json(event.result)}`;
      return [{ tool: mask(event.tool ?? "unknown"), sent: json(event.args), got, reportedByAgent: true }];
    }
    case "caller-silence":
      return [{ event: "The caller kept quiet." }];
    case "transfer":
    case "beep":
      return [{ event: mask(lineOfEvent(event)) }];
    default:
      return [];
  }
}
