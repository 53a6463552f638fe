import { callerHolds, eventsOf, nameOfChange } from "../measure/telephony.ts";
import type { Ending } from "../model/call.ts";
import { fieldsOf } from "../model/errors.ts";
import { duration, quote } from "../model/wording.ts";
import type { LegEnded } from "../ports/channel.ts";
import { endsWithQuestion, isHoldingPhrase, saysGoodbye } from "../words/dialogue.ts";
import type { Conversation } from "./conversation.ts";
import type { LiveCall } from "./live-call.ts";

/** The ending of a call that failed to connect, or that the rig itself broke off. */
export function endingOfError(error: unknown, atMs: number): Ending {
  const { code, message, hint, retryAfterMs } = fieldsOf(error);
  const detail = hint ? `${message} ${hint}` : message;
  if (code === "rejected") return rejection(atMs, detail);
  if (code === "bad-input") return { atMs, reason: "unreachable", detail };
  const known = code === "unreachable" || code === "protocol" || code === "interrupted";
  return { atMs, reason: known ? code : "rig-fault", detail, ...(retryAfterMs !== undefined && { retryAfterMs }) };
}

/** The ending of a leg that did not simply hang up or lose its connection. */
export function endingOfFault({ atMs, by, how, detail }: LegEnded): Ending | undefined {
  if (how === "rejected") return rejection(atMs, detail);
  if (how === "unreachable") return { atMs, reason: how, detail };
  return how === "protocol" || how === "rig-fault" ? { atMs, by, reason: how, detail } : undefined;
}

/** The ending of a call that a transfer or a change decides, whatever was said. `planned` transfers are the scenario's. */
export function endingOfSignals(
  ended: LegEnded,
  call: LiveCall,
  { lastStep }: Conversation,
  lastHeard: string,
  planned: boolean,
): Ending | undefined {
  const { atMs, by, detail } = ended;
  const dropped = (when: string): Ending => ({
    atMs,
    by,
    reason: "dropped",
    detail: `The agent dropped the call ${when}. ${detail}`,
  });
  const transfer = eventsOf("transfer", call.events).at(-1);
  if (transfer?.outcome === "answered") {
    return { atMs, by, reason: "completed", detail: `The agent transferred the call to ${quote(transfer.target)}.` };
  }
  if (transfer && planned && !transfer.status && ended.how === "hung-up") {
    const blind = `The agent made a blind transfer to ${quote(transfer.target)}, which was then ${transfer.outcome}.`;
    return { atMs, by, reason: "completed", detail: blind };
  }
  if (transfer && planned && !call.sounds.some(({ endMs }) => endMs > transfer.endMs)) {
    const when = transfer.status ? "after" : "without waiting to learn that";
    return dropped(
      `${when} its transfer to ${quote(transfer.target)} was ${transfer.outcome}, and left the caller with nobody`,
    );
  }
  // An agent that times out on a held call may well say goodbye into it.
  const changes = eventsOf("change", call.events).filter((change) => change.atMs > lastStep.endMs);
  const last = changes.at(-1);
  if (!last || closes(lastHeard)) return undefined;
  const isHeld = callerHolds(changes).some(({ endMs }) => endMs > atMs);
  return dropped(isHeld ? "while the caller had it on hold" : `on ${nameOfChange(last.change)}`);
}

const closes = (turn: string) => saysGoodbye(turn) && !endsWithQuestion(turn);

/** The ending of a call whose leg ended by itself. `lastWords` is what the agent said after the caller's last step. */
export function endingOfLeg(ended: LegEnded, conversation: Conversation, lastHeard: string, lastWords: string): Ending {
  const { atMs, by, how, detail } = ended;
  const { lastStep, stepsTaken } = conversation;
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
export function excusingRigDelay(
  ending: Ending,
  missedTurnByMs: number | undefined,
  lateByMs: number | undefined,
  recovered: boolean,
): Ending {
  if (ending.reason === "interrupted" || (ending.reason === "completed" && recovered)) return ending;
  const fault = (doing: string, byMs: number, cure: string): Ending => ({
    ...ending,
    reason: "rig-fault",
    detail: `The rig was still ${doing} ${duration(byMs)} after they ended, so the caller missed its turn. ${cure}`,
  });
  if (lateByMs !== undefined) {
    const cure = "Lower --concurrency, or use a faster model or voice.";
    return fault("preparing an answer to the agent's words", lateByMs, cure);
  }
  if (missedTurnByMs === undefined) return ending;
  return fault("recognising the agent's words", missedTurnByMs, "Lower --concurrency, or use a quieter machine.");
}

function rejection(atMs: number, detail: string): Ending {
  const lead = "The agent rejected the call";
  return { atMs, reason: "rejected", detail: detail.startsWith(lead) ? detail : `${lead}. ${detail}` };
}
