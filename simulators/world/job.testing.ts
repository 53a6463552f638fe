import { DEFAULT_CALL_LIMITS } from "../../rig/model/limits.ts";

/** As much of a job as the world reads. */
export function worldJob({ channel = "sip", from = "+1 555 0100", toolRequests = 200 } = {}) {
  const tools = {
    note: [{ add: { notes: "{args.text}" }, returns: "{state.notes}" }],
    slow: [{ delayMs: 5000, set: { done: true }, returns: "late" }],
    quiet: [{ status: 204 }],
  };
  return {
    channel: { name: channel, rung: channel },
    from,
    world: { state: { notes: [] }, tools },
    limits: { ...DEFAULT_CALL_LIMITS, toolRequests },
  };
}
