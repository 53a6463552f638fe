import type { Ending } from "../model/call.ts";
import { fieldsOf } from "../model/errors.ts";
import { duration, quote } from "../model/wording.ts";
import type { LegEnded } from "../ports/channel.ts";
import { endsWithQuestion, isHoldingPhrase, saysGoodbye } from "../words/dialogue.ts";
import type { Conversation } from "./conversation.ts";

/** The ending of a call that failed to connect, or that the rig itself broke off. */
export function endingOfError(error: unknown, atMs: number): Ending {
  const { code, message, hint } = fieldsOf(error);
  const detail = hint ? `${message} ${hint}` : message;
  if (code === "rejected") return rejection(atMs, detail);
  if (code === "bad-input") return { atMs, reason: "unreachable", detail };
  const known = code === "unreachable" || code === "protocol" || code === "interrupted";
  return { atMs, reason: known ? code : "rig-fault", detail };
}

/** The ending of a call whose leg ended by itself. `lastWords` is what the agent said after the caller's last step. */
export function endingOfLeg(ended: LegEnded, conversation: Conversation, lastWords: string): Ending {
  const { atMs, by, how, detail } = ended;
  if (how === "rejected") return rejection(atMs, detail);
  if (how === "unreachable") return { atMs, reason: how, detail };
  if (how === "protocol" || how === "rig-fault") return { atMs, by, reason: how, detail };

  const { lastStep, lastHeard, stepsTaken } = conversation;
  const closes = (turn: string) => saysGoodbye(turn) && !endsWithQuestion(turn);
  const answered =
    lastWords !== "" && !isHoldingPhrase(lastWords) && (saysGoodbye(lastWords) || !endsWithQuestion(lastWords));
  // Many agents end a call by dropping the connection, which is fine once they have said goodbye.
  const finished = lastWords ? closes(lastWords) || (answered && how === "hung-up") : closes(lastHeard);
  const optional = lastStep.final && (how === "hung-up" || saysGoodbye(lastStep.text ?? ""));
  if (optional || (finished && stepsTaken > 0)) return { atMs, by, reason: "completed", detail: "The agent hung up." };

  const when = lastWords
    ? `after saying ${quote(lastWords)}`
    : lastStep.text === undefined
      ? "before the caller had spoken"
      : `without answering ${quote(lastStep.text)}`;
  return { atMs, by, reason: "dropped", detail: `The agent dropped the call ${when}. ${detail}` };
}

/** An agent that gave up on a caller whom the rig kept silent has done nothing wrong. */
export function excusingRigDelay(ending: Ending, missedTurnByMs: number | undefined, recovered: boolean): Ending {
  const stands = ending.reason === "interrupted" || (ending.reason === "completed" && recovered);
  if (missedTurnByMs === undefined || stands) return ending;
  const detail =
    `The rig was still recognising the agent's words ${duration(missedTurnByMs)} after they ended, so the caller missed ` +
    "its turn. Lower --concurrency, or use a quieter machine.";
  return { ...ending, reason: "rig-fault", detail };
}

function rejection(atMs: number, detail: string): Ending {
  const lead = "The agent rejected the call";
  return { atMs, reason: "rejected", detail: detail.startsWith(lead) ? detail : `${lead}. ${detail}` };
}
