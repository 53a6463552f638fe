import { messageOf } from "../../rig/model/errors.ts";
import { isJsonObject } from "../../rig/model/values.ts";
import type { IncomingCall } from "../../rig/ports/wire.ts";
import type { Tools } from "./dialogue/dialogue.ts";
import type { Note } from "./log.ts";

const TOOL_TIMEOUT_MS = 8000;

/** The world's tools, with every request naming its call. */
export function httpTools(worldUrl: string, call: Pick<IncomingCall, "callId" | "from">, note: Note): Tools {
  const headers = {
    "Content-Type": "application/json",
    ...(call.callId && { "X-Sidetone-Call": call.callId }),
    ...(call.from && { "X-Sidetone-From": call.from }),
  };
  return async (tool, args) => {
    try {
      const response = await fetch(`${worldUrl.replace(/\/$/, "")}/tools/${tool}`, {
        method: "POST",
        headers,
        body: JSON.stringify(args),
        signal: AbortSignal.timeout(TOOL_TIMEOUT_MS),
      });
      const body = await response.text();
      const result: unknown = response.ok ? JSON.parse(body) : undefined;
      if (!isJsonObject(result)) throw new Error(`It answered ${response.status} with no result.`);
      note({ type: "tool", tool, args, result });
      return result;
    } catch (error) {
      note({ type: "tool", tool, args });
      note({ type: "problem", detail: `${tool} failed. ${messageOf(error)}` });
      return undefined;
    }
  };
}
