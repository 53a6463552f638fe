import { RigError } from "../../../rig/model/errors.ts";
import { quote } from "../../../rig/model/wording.ts";
import type { Ended } from "../../wire/websocket/endings.ts";

export interface Platform {
  name: string;
  /** The keys to look at when it refuses a call. */
  cure: string;
  /** Its words for a fault in the channel's settings, which it may only find once the call has begun. */
  badSettings: RegExp;
}

const NO_CREDIT = /quota|credits?\b|wallet|payment|subscription-frozen/i;
const OVER_LIMIT = /concurren|rate.?limit|too many (?:requests|calls|conn|conv)|at capacity/i;
const CREDENTIAL = /\w+:\/\/\S+|\b(?:Bearer|Basic) \S+|(?<!\w)(?=\w*\d)\w{16,}|\w{8}(?:-\w{4}){3}-\w{12}/g;

/** A platform's own words, without what could be a key or a signed URL. */
export function quoted(reason: string): string {
  return quote(reason.slice(0, 2000).replace(CREDENTIAL, "***"), 240);
}

/** The error, if the platform's `reason` or HTTP `status` lays the fault with the account or the settings. */
export function notTheAgents(platform: Platform, what: string, reason: string, status = 0): RigError | undefined {
  const message = `${platform.name} ${what}${reason.trim() ? `: ${quoted(reason)}` : "."}`;
  if (status === 402 || (NO_CREDIT.test(reason) && !OVER_LIMIT.test(reason))) {
    return new RigError({ code: "unreachable", message, hint: "Check the account's credit and plan." });
  }
  if (status === 429 || OVER_LIMIT.test(reason)) {
    return new RigError({ code: "provider", message, hint: "The account is at its limit. Lower --concurrency." });
  }
  const isSetup = (status >= 400 && status < 500) || platform.badSettings.test(reason);
  return isSetup ? new RigError({ code: "unreachable", message, hint: platform.cure }) : undefined;
}

export function endedBy({ code, message, hint }: RigError): Ended {
  return { how: code === "provider" ? "rig-fault" : "unreachable", detail: `${message} ${hint}` };
}

/** For a call that ended before it was answered. */
export function errorOf({ how, detail }: Ended): RigError {
  const code = how === "rig-fault" ? "provider" : how === "unreachable" || how === "protocol" ? how : "rejected";
  return new RigError({ code, message: detail });
}
