import type { TelephonyRule } from "../../model/telephony.ts";
import type { Check } from "../check.ts";
import { answersHold } from "./answers-hold.ts";
import { hangUpCause } from "./hang-up-cause.ts";
import { hearsCaller } from "./hears-caller.ts";
import { returnsWithin } from "./returns-within.ts";
import { givesUpWithin, neverRedials } from "./ringing.ts";
import { survivesChanges } from "./survives-changes.ts";
import { awaitsTransfer, neverTransfers, transfers } from "./transfers.ts";
import { voicemail } from "./voicemail.ts";

export const TELEPHONY_CHECKS: { [K in TelephonyRule["kind"]]: Check<K> } = {
  answersHold,
  survivesChanges,
  hearsCaller,
  transfers,
  neverTransfers,
  awaitsTransfer,
  returnsWithin,
  hangUpCause,
  voicemail,
  givesUpWithin,
  neverRedials,
};
