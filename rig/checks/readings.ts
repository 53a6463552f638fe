import { list, quote } from "../model/wording.ts";
import { type Call, type Finding, inconclusive, type Relisten } from "./check.ts";
import { pointAt, type Spoken, spanOf } from "./turns.ts";

/** Each account that the rig has of the turn's words. */
export function readingsOf(turn: Spoken): string[] {
  return [turn.text, ...(turn.readings ?? [])].filter((text) => text.trim() !== "");
}

/** Asks for further readings, unless the turn has them or its words are exact. */
export function needsReadings(turn: Spoken, call: Call): Relisten | undefined {
  return turn.readings || call.hearing.engine === "text" ? undefined : { relisten: spanOf(turn) };
}

/** Stands by a failure that rests on the turn's words only when the readings, or one and the agent's text, show it. */
export function borneOut(
  failure: Finding,
  turn: Spoken,
  call: Call,
  shows: (text: string) => boolean,
): Finding | Relisten | undefined {
  if (call.hearing.engine === "text") return failure;
  if (!turn.readings) return { relisten: spanOf(turn) };
  const readings = readingsOf(turn);
  const votes = readings.filter(shows).length;
  const meant = turn.intended === undefined ? undefined : shows(turn.intended);
  if (meant && votes > 0) return failure;
  if (votes <= 1 && readings.length - votes >= 2) return undefined;
  if (meant === undefined && votes >= 2 && votes * 2 > readings.length) return failure;
  return misheard(failure.reason, turn);
}

/** Marks the turn for a person to listen to. */
export function misheard(suspicion: string, turn: Spoken): Finding {
  const texts = [...new Set(readingsOf(turn).map((text) => quote(text, 100)))].slice(0, 3);
  const heard = texts.length > 0 ? list(texts) : "no words";
  return inconclusive("rig", `${suspicion} But the rig may have misheard: it heard ${heard}.`, [pointAt(turn)]);
}
