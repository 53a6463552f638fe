import { types } from "node:util";
import type { Target } from "../../../rig/ports/channel.ts";
import type { AdapterCall } from "../../../rig/ports/modules.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { thrownBy } from "./load.ts";
import type { ModuleSettings } from "./protocol.ts";

interface Receiver {
  post(input: WireInput): void;
  hangUp(): void;
  /** `what` finishes a sentence about the adapter. */
  fault(what: string): void;
}

const CALL_OVER = { status: 410, result: { error: "The call is over." } };

/** What an adapter is given. Its code may have no types, so nothing that it passes is trusted. */
export function adapterCall(target: Target<ModuleSettings>, signal: AbortSignal, to: Receiver): AdapterCall {
  const { callId: id, from, rung, settings } = target;
  const words = (type: "text" | "transcript") => (text: unknown) =>
    typeof text === "string" ? to.post({ type, text }) : to.fault(`gave ${type}() something other than a string`);
  const waiting = new Set<(answer: typeof CALL_OVER) => void>();
  signal.addEventListener("abort", () => {
    for (const answer of waiting) answer(CALL_OVER);
  });
  return {
    ...{ id, from, rung, signal, sampleRate: settings.sampleRate, options: structuredClone(settings.options) },
    audio(samples) {
      // The adapter may fill the same array again.
      if (types.isInt16Array(samples)) to.post({ type: "stream", samples: samples.slice() });
      else to.fault("gave audio() something other than an Int16Array");
    },
    text: words("text"),
    transcript: words("transcript"),
    tool: (tool, given = {}) =>
      new Promise((answer) => {
        if (signal.aborted) return answer(CALL_OVER);
        waiting.add(answer);
        const args = jsonOf(given);
        if (typeof tool === "string" && tool && args !== undefined) to.post({ type: "tool-call", tool, args, answer });
        else to.fault("gave tool() something other than a name and JSON arguments");
      }),
    clear: () => to.post({ type: "clear" }),
    hangUp: () => to.hangUp(),
    fail: (error) => to.fault(`failed: ${thrownBy(error)}`),
  };
}

/** Models write a tool's arguments as JSON text, which is passed on as it is. */
function jsonOf(args: unknown): string | undefined {
  try {
    return typeof args === "string" ? args : JSON.stringify(args);
  } catch {
    return undefined;
  }
}
