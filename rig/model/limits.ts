/** What a pack may change under `limits`. */
export interface CallLimits {
  callMs: number;
  /** Caller turns in one call. */
  turns: number;
  /** How long the agent may talk without a break. */
  agentTurnMs: number;
  toolRequests: number;
}

export const DEFAULT_CALL_LIMITS: CallLimits = { callMs: 300_000, turns: 40, agentTurnMs: 45_000, toolRequests: 200 };

/** One HTTP body or WebSocket message from an agent. */
export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
/** Text from the agent in one call. */
export const MAX_AGENT_TEXT_CHARS = 200_000;
/** Audio that the agent has sent and the caller has yet to hear. */
export const MAX_QUEUED_PLAYOUT_MS = 120_000;
/** From dialling to the answer. */
export const CONNECT_TIMEOUT_MS = 15_000;
/** Connection failures in a row after which a run stops dialling a channel. */
export const MAX_CONNECTION_FAILURES = 5;
/** Attempts of one call, when the rig itself was at fault. */
export const MAX_ATTEMPTS = 3;
/** Calls at once, over all of a run's workers. */
export const MAX_CONCURRENCY = 10_000;
