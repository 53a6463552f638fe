import { nameOfCause } from "../../measure/telephony.ts";
import type { HangUpCause } from "../../model/telephony.ts";
import { type Call, type Check, type Finding, failed, inconclusive, notApplicable, passed } from "../check.ts";
import { instant } from "../scope.ts";
import { confine } from "../timing.ts";

/** A gateway reads a BYE that gives no cause, or only a success, as normal clearing (RFC 3398 §7.2.3). */
const NORMAL_CLEARING = 16;
const NORMAL_UNSPECIFIED = 31;

export function isFault({ q850 = NORMAL_CLEARING, sip = 200 }: HangUpCause = {}): boolean {
  return (q850 !== NORMAL_CLEARING && q850 !== NORMAL_UNSPECIFIED) || sip >= 300;
}

export const hangUpCause: Check<"hangUpCause"> = ({ cause }, call, scope) => {
  if (!call.record.job.seesCauses) return notApplicable("A hang-up on this channel carries no cause.");
  const [kept] = confine(judge(cause, call), call.record.ending.atMs, scope);
  return kept ?? notApplicable("The call ended outside the part that this check covers.");
};

function judge(wanted: HangUpCause, { record }: Call): Finding {
  const { by, atMs, cause } = record.ending;
  const evidence = [instant(atMs)];
  if (!by) return inconclusive("rig", "The record does not say who hung up.");
  if (by === "caller") return { ...failed("The caller hung up, not the agent.", evidence), unreached: true };
  if (!cause) return failed("The call was lost: the agent never hung up.", evidence);
  const isPlain = cause.q850 === undefined && (cause.sip ?? 200) < 300;
  const given = isPlain ? { ...cause, q850: NORMAL_CLEARING } : cause;
  const gave = `The agent hung up with ${nameOfCause(cause)}${isPlain ? ", which means normal clearing" : ""}`;
  return (["q850", "sip"] as const).every((key) => wanted[key] === undefined || wanted[key] === given[key])
    ? { ...passed(`${gave}.`, evidence), heldAt: instant(atMs) }
    : failed(`${gave}, not with ${nameOfCause(wanted)}.`, evidence);
}
