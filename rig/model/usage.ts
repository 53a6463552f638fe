export interface Amounts {
  /** Sent to the service, retries included. */
  requests?: number;
  /** Answered from the cache, with no request. */
  cached?: number;
  audioMs?: number;
  characters?: number;
  inputTokens?: number;
  outputTokens?: number;
}

/** What one run asked of one speech service or model. */
export interface Usage extends Amounts {
  job: "recognition" | "synthesis" | "caller" | "judge";
  /** Such as `deepgram nova-3`. */
  service: string;
}

export type CountUsage = (more: Usage) => void;
