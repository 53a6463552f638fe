import type { TelephonyRule } from "../../model/telephony.ts";
import { quote } from "../../model/wording.ts";
import { addressOf } from "../../words/addresses.ts";
import { refuse } from "../schema/shapes.ts";
import { choice, flagOf, scalar } from "../schema/values.ts";
import { hangUpCause } from "./changes.ts";
import { plain, type Row, row, within } from "./check-rows.ts";

const TARGET_CURE = "Write true, a number such as +15550199, or an address such as sip:desk@example.com.";

const target = scalar(TARGET_CURE, (typed, context) => {
  if (flagOf(typed) === false) return refuse(context, "This does not fit here.", "Write neverTransfers: true.");
  if (flagOf(typed)) return {};
  return addressOf(typed) ? { target: typed } : refuse(context, `${quote(typed)} cannot be dialled.`, TARGET_CURE);
});

export const TELEPHONY_ROWS: Record<TelephonyRule["kind"], Row> = {
  answersHold: plain("answersHold", "A hold and its resume are answered with the right directions."),
  survivesChanges: plain("survivesChanges", "Each change is accepted, and the agent hears and is heard after it."),
  transfers: row("The agent asked for a transfer, to this target.", target, (read) => ({ kind: "transfers", ...read })),
  hearsCaller: plain("hearsCaller", "The agent answers the caller, and does not merely prompt on a timer."),
  neverTransfers: plain("neverTransfers", "The agent asked for no transfer."),
  awaitsTransfer: plain("awaitsTransfer", "The agent stays on the call until it knows how its transfer went."),
  returnsWithin: within("returnsWithin", "The agent comes back to the caller in this time when a transfer fails."),
  hangUpCause: row("The agent hung up with this cause.", hangUpCause, (cause) => ({ kind: "hangUpCause", cause })),
  voicemail: row(
    "The agent waits out a voicemail's greeting, and leaves a message or hangs up.",
    choice(["message", "hang-up", "either"], "something to do at a voicemail"),
    (wanted) => ({ kind: "voicemail", wanted }),
  ),
  givesUpWithin: within("givesUpWithin", "The agent cancels a call that has rung unanswered for this long."),
  neverRedials: plain("neverRedials", "The agent does not call straight back after a busy line or no answer."),
};
