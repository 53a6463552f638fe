import { fieldsOf, RigError, type RigErrorFields } from "../../../rig/model/errors.ts";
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
/** A model, voice or recogniser that the agent's owner runs is part of the agent. */
const OWN_SERVER = /custom[ _-]?(?:llm|voice|transcriber)/i;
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

/** A platform that fails, stalls or drops a call says nothing of the agent that it hosts. */
export function platformsOwn({ name }: Platform, error: unknown): unknown {
  if (!(error instanceof RigError) || error.code !== "rejected") return error;
  return new RigError({ ...fieldsOf(error), code: "provider", hint: `Look at ${name}'s status page.` });
}

/** Whose ending it is, given the platform's `reason` for it, if any. */
export function explained(platform: Platform, ended: Ended, reason: string): Ended {
  const error = notTheAgents(platform, "ended the call", reason);
  if (error) return endedBy(error);
  const why = reason.trim() && ` The reason was ${quoted(reason)}`;
  if (ended.how === "hung-up") return { ...ended, detail: ended.detail + why };
  if (OWN_SERVER.test(reason)) return { how: "lost", detail: `A server of its own failed.${why}` };
  return { how: "rig-fault", detail: `${platform.name} broke off the call.${why || " It gave no reason."}` };
}

export function endedBy({ code, message, hint }: RigErrorFields): Ended {
  return { how: code === "provider" ? "rig-fault" : "unreachable", detail: `${message} ${hint}` };
}

/** For a call that ended before it was answered. */
export function errorOf({ how, detail }: Ended): RigError {
  const code = how === "rig-fault" ? "provider" : how === "unreachable" || how === "protocol" ? how : "rejected";
  return new RigError({ code, message: detail });
}
