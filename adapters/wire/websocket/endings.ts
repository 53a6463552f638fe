import { MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";

export type Ended = Omit<Extract<WireInput, { type: "ended" }>, "type">;

/** RFC 6455, section 7.4.1, and the IANA registry. */
export const CLOSE = { normal: 1000, noCode: 1005, cut: 1006, policy: 1008, tryLater: 1013 };

const MEANINGS: Record<number, string> = {
  1001: "going away",
  1002: "protocol error",
  1003: "unsupported data",
  1007: "invalid data",
  1008: "policy violation",
  1009: "message too big",
  1011: "internal error",
  1012: "restarting",
  1013: "try again later",
};

/** The close frame's own reason is left out, because it can quote a credential. */
export function endedByClose(farEnd: string, code: number, unanswered: boolean): Ended {
  if (code === CLOSE.normal || code === CLOSE.noCode) return { how: "hung-up", detail: `${farEnd} hung up.` };
  if (code === CLOSE.cut) return { how: "lost", detail: `${farEnd}'s connection broke without a close frame.` };
  const closed = `closed the socket with code ${code}${MEANINGS[code] ? ` (${MEANINGS[code]})` : ""}`;
  if (unanswered)
    return { how: "rejected", detail: `${farEnd} rejected the call: it ${closed} before sending anything.` };
  return { how: "lost", detail: `${farEnd} ${closed}.` };
}

export function endedByError(farEnd: string, { code = "" }: NodeJS.ErrnoException): Ended {
  if (code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH") return oversized(farEnd);
  if (code.startsWith("WS_ERR_"))
    return { how: "protocol", detail: `${farEnd} broke the WebSocket protocol (${code}).` };
  return { how: "lost", detail: `${farEnd}'s connection broke${code && ` (${code})`}.` };
}

export function oversized(farEnd: string): Ended {
  return { how: "protocol", detail: `${farEnd} sent a message of more than ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.` };
}
