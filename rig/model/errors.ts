/** Who or what is to blame for something that did not pass. */
export type Cause = "agent" | "line" | "caller" | "setup" | "rig" | "assessment";

export type RigErrorCode =
  /** A flag, pack or agent file is wrong. Nothing was dialled. */
  | "bad-input"
  /** Nothing listens at the agent's address, or the address or its credentials are wrong. */
  | "unreachable"
  /** The agent was reached, and turned the call down or let it ring out. */
  | "rejected"
  /** The agent was reached, and broke its protocol or one of the rig's limits. */
  | "protocol"
  /** A speech model could not be fetched, loaded or run. */
  | "speech"
  /** A speech service or model endpoint that the rig uses failed, stalled or was rate-limited. It may pass. */
  | "provider"
  /** Such a service refused the key or the settings, or the run's budget is spent. Trying again cannot help. */
  | "provider-refused"
  | "store"
  | "interrupted"
  /** A fault in the rig itself. */
  | "internal";

export interface RigErrorFields {
  code: RigErrorCode;
  /** The cause, as a sentence. */
  message: string;
  /** The cure, as a sentence. */
  hint?: string;
  /** The wait that a busy service asked for. */
  retryAfterMs?: number;
}

export class RigError extends Error {
  override readonly name = "RigError";
  readonly code: RigErrorCode;
  readonly hint: string | undefined;
  readonly retryAfterMs: number | undefined;

  constructor({ code, message, hint, retryAfterMs }: RigErrorFields, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.hint = hint;
    this.retryAfterMs = retryAfterMs;
  }
}

export function badInput(message: string, hint?: string): RigError {
  return new RigError({ code: "bad-input", message, hint });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Plain fields, which survive a trip between threads or processes. */
export function fieldsOf(error: unknown): RigErrorFields {
  if (!(error instanceof RigError)) return { code: "internal", message: messageOf(error) };
  const { code, message, hint, retryAfterMs } = error;
  return { code, message, hint, ...(retryAfterMs !== undefined && { retryAfterMs }) };
}
