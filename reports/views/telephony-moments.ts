import { agentHolds, callerHolds, lineOfEvent, nameOfCause, spanOfEvent } from "../../rig/measure/telephony.ts";
import type { CallEvent, CallLog, Ending, Span } from "../../rig/model/call.ts";
import { CONVERSATION_ENDED } from "../../rig/model/copilot.ts";
import type { TelephonyEvent } from "../../rig/model/telephony.ts";
import { duration, quote } from "../../rig/model/wording.ts";
import type { LaneMark } from "./timeline-marks.ts";

const TYPES: Record<TelephonyEvent["type"], true> = {
  change: true,
  transfer: true,
  held: true,
  beep: true,
  rang: true,
};
const CHANGE_LABELS = { "move-port": "port", codec: "codec", "new-ssrc": "SSRC", "timestamp-jump": "timestamps" };

export function isTelephony(event: CallEvent): event is TelephonyEvent {
  return event.type in TYPES;
}

/** Holds, changes and transfers. */
export function phoneMarksOf({ events, ending }: CallLog): LaneMark[] {
  const holdsBy = (who: string, spans: Span[]) =>
    spans.map(({ startMs, endMs: untilMs }) => {
      const endMs = Math.min(untilMs, ending.atMs);
      return { startMs, endMs, label: "hold", title: `The ${who} held the call for ${duration(endMs - startMs)}.` };
    });
  const others = events.filter(isTelephony).flatMap((event) => {
    if (event.type === "held" || event.endMs < 0) return [];
    const kind = event.type === "change" ? event.change.kind : event.type;
    if (kind === "hold" || kind === "resume" || (event.type === "rang" && event.outcome === "answered")) return [];
    const label = { ...CHANGE_LABELS, transfer: "transfer", beep: "beep", rang: "ringing" }[kind];
    return { ...spanOfEvent(event), label, title: lineOfEvent(event) };
  });
  return [...holdsBy("caller", callerHolds(events)), ...holdsBy("agent", agentHolds(events)), ...others];
}

/** " The reason given: Q.850 cause 16, “Normal”.", or nothing. */
function causeSentence({ cause }: Ending): string {
  const parts = [(cause?.q850 || cause?.sip) && nameOfCause(cause), cause?.text && quote(cause.text)].filter(Boolean);
  return parts.length > 0 ? ` The reason given: ${parts.join(", ")}.` : "";
}

/** "The caller hung up." */
export function endingSentence(ending: Ending): string {
  const { by, reason, detail } = ending;
  return (
    (reason === "completed" && by && detail !== CONVERSATION_ENDED ? `The ${by} hung up.` : detail) +
    causeSentence(ending)
  );
}
