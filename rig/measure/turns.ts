import { mayBeWaiting } from "../checks/turns.ts";
import type { CallLog } from "../model/call.ts";
import type { AgentTurn, CallerTurn, Hearing } from "../model/hearing.ts";
import { isUntimed } from "../model/imported.ts";
import { inLanguage } from "../words/language.ts";
import { cutInsOf } from "./cut-ins.ts";
import { pausesOf, speakingRate } from "./pace.ts";
import { type NoReply, replyTo } from "./replies.ts";
import { pausedMs } from "./telephony.ts";
import { type FactHeard, factsHeardIn, type WordErrors, wordErrorsOf } from "./transcript.ts";

/** A shorter pause is part of speech. */
const DEAD_AIR_MS = 1000;
/** The scrap that an interruption leaves has no level of its own. */
const MIN_VOICED_MS = 500;

/** A turn's figures, beyond its `replyMs` and `yieldMs`. Each is absent where it does not apply. */
export interface TurnMeasures {
  /** On the agent's first words, if they came before the caller's: from the answer. */
  greetingMs?: number;
  /** On a reply: a tool was requested between the start of the caller's turn and the end of this one. */
  withTool?: boolean;
  /** The agent began in the middle of the caller's turn, this long before its end. */
  cutInMs?: number;
  /** The longest dead air inside the turn. */
  deadAirMs?: number;
  /** On speech into the caller's chosen silence: since anyone last spoke. */
  repromptMs?: number;
  levelDb?: number;
  /** From 0 to 1. */
  clippedShare?: number;
  wordsPerMinute?: number;

  /** Each turn of the caller's has either the index of its reply, or `noReply` and `waitedMs`. */
  replyTurn?: number;
  noReply?: NoReply;
  waitedMs?: number;
  /** The agent's own transcript of the caller's turn, and how right it was. */
  heardAs?: string;
  wordErrors?: WordErrors;
  facts?: FactHeard[];
}

/** One for each of the hearing's turns. */
export function measureTurns(log: CallLog, hearing: Hearing): TurnMeasures[] {
  if (isUntimed(log)) return hearing.turns.map(() => ({}));
  const cutIns = cutInsOf(hearing);
  return hearing.turns.map((turn, index) => {
    if (turn.speaker === "caller") return inLanguage(log.job.language, () => ofCaller(turn, index, hearing, log));
    const withTool = turn.replyMs === undefined ? undefined : usedTool(turn, turn.replyMs, hearing, log);
    if (log.job.channel.rung === "text" || turn.text === "") return { withTool };
    const cutIn = cutIns.find((each) => each.turn === index);
    const acoustics = turn.endMs - turn.startMs >= MIN_VOICED_MS ? turn.acoustics : undefined;
    const isFirst = hearing.turns.slice(0, index).every(({ speaker, text }) => speaker === "agent" && text === "");
    return {
      greetingMs: isFirst && (!log.source || log.network) ? turn.startMs : undefined,
      withTool,
      cutInMs: cutIn && cutIn.endMs - cutIn.startMs,
      deadAirMs: deadAirIn(turn, hearing, log),
      repromptMs: isFirst ? undefined : repromptMs(turn, index, hearing, log),
      levelDb: acoustics?.levelDb,
      clippedShare: acoustics?.clippedShare,
      wordsPerMinute: speakingRate(turn),
    };
  });
}

function ofCaller(turn: CallerTurn, index: number, hearing: Hearing, log: CallLog): TurnMeasures {
  const reply = replyTo(index, turn, hearing, log);
  const facts = factsHeardIn(turn, log.job.caller.facts);
  return {
    ...("noReply" in reply ? reply : { replyTurn: reply.replyTurn }),
    heardAs: turn.heardAs,
    wordErrors: wordErrorsOf(turn),
    facts: facts.length > 0 ? facts : undefined,
  };
}

function usedTool(turn: AgentTurn, replyMs: number, { turns }: Hearing, { events }: CallLog): boolean {
  const askedByMs = turn.startMs - replyMs;
  const asked = turns.findLast(({ speaker, endMs }) => speaker === "caller" && endMs <= askedByMs + 0.001);
  const sinceMs = asked?.startMs ?? askedByMs;
  return events.some(({ type, atMs }) => type === "tool" && atMs >= sinceMs && atMs <= turn.endMs);
}

function deadAirIn(turn: AgentTurn, hearing: Hearing, { events }: CallLog): number | undefined {
  const lengthsMs = pausesOf(turn, events).flatMap((pause) =>
    mayBeWaiting(pause, turn, hearing) ? [] : pause.endMs - pause.startMs,
  );
  const longestMs = Math.max(0, ...lengthsMs);
  return longestMs >= DEAD_AIR_MS ? longestMs : undefined;
}

function repromptMs({ startMs }: AgentTurn, index: number, { turns }: Hearing, log: CallLog): number | undefined {
  const last = turns.slice(0, index).findLast(({ text }) => text !== "");
  if (!last) return undefined;
  const keptQuiet = log.events.some(
    ({ type, atMs }) => type === "caller-silence" && atMs > last.startMs && atMs <= startMs,
  );
  const pauseMs = pausedMs({ startMs: last.endMs, endMs: startMs }, log.events);
  return keptQuiet ? Math.max(0, startMs - last.endMs - pauseMs) : undefined;
}
