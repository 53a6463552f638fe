import { eventsOf, nameOfChange, spanOfEvent } from "../../measure/telephony.ts";
import type { Direction } from "../../model/telephony.ts";
import { list } from "../../model/wording.ts";
import { type Check, type Finding, failed, inconclusive, notApplicable, passed, worstOf } from "../check.ts";
import { instant } from "../scope.ts";
import { confine } from "../timing.ts";
import { type Change, refusalOf } from "./changes.ts";

/** RFC 3264 §6.1. The answer to a resume may lawfully be less, but the call is then still one-way. */
const ANSWERS: Record<"sendonly" | "inactive" | "sendrecv", Direction[]> = {
  sendonly: ["recvonly", "inactive"],
  inactive: ["inactive"],
  sendrecv: ["sendrecv"],
};

export const answersHold: Check<"answersHold"> = (_, call, scope) => {
  const events = eventsOf("change", call.record.events).filter(({ change }) =>
    ["hold", "resume"].includes(change.kind),
  );
  const findings = events.flatMap((event) => confine(judge(event), event.atMs, scope));
  return worstOf(findings) ?? notApplicable("The caller never put the call on hold.");
};

function judge(event: Change): Finding {
  const refusal = refusalOf(event);
  if (refusal) return refusal;
  const { change, result } = event;
  const [name, evidence] = [nameOfChange(change), [spanOfEvent(event)]];
  const offered = change.kind === "hold" ? change.direction : "sendrecv";
  const answered = result?.direction;
  if (!answered) return inconclusive("rig", `The record does not say how the agent answered ${name}.`, evidence);
  const reason = `The agent answered ${name}, which offered ${offered}, with ${answered}`;
  return ANSWERS[offered].includes(answered)
    ? { ...passed(`${reason}.`, evidence), heldAt: instant(event.endMs) }
    : failed(`${reason}; it should be ${list(ANSWERS[offered], "or")}.`, evidence);
}
