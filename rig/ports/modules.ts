// What a user's own modules are written against. The package exports these, so they name no other type of the rig's,
// and may only ever grow.

/** The default export of a check module. */
export type Check<Options = Record<string, unknown>> = (
  call: CheckedCall,
  options: Options,
) => CheckAnswer | Promise<CheckAnswer>;

/** A finished call. Times are whole milliseconds from the start of its recording. */
export interface CheckedCall {
  scenario: string;
  channel: string;
  rung: string;
  endedBy: "caller" | "agent" | null;
  turns: {
    speaker: "caller" | "agent";
    /** In a copilot's call, where both people are `caller`. */
    role?: "customer" | "representative";
    startMs: number;
    endMs: number;
    /** For the agent, what was heard. */
    text: string;
    /** The agent's own text, where an audio channel gives it. */
    intended?: string;
  }[];
  /** In a copilot's call: each wording of each card, for as long as it was up. */
  cards?: { id: string; title?: string; text: string; action?: string; startMs: number; endMs: number }[];
  /** The requests that reached the world. Null when they could not be seen, or some may be missing. */
  tools: { tool: string; atMs: number; args: unknown; status: number; result: unknown }[] | null;
  /** The world's state when the call ended. Null when it could not be seen. */
  state: Record<string, unknown> | null;
}

export interface CheckAnswer {
  outcome: "passed" | "failed" | "inconclusive" | "not-applicable";
  /** A sentence for a person. */
  reason: string;
  /** Indexes the call's `turns`. */
  turn?: number;
}

/** The default export of an adapter module. It is called for each call, and returns once the agent has answered. */
export type Adapter<Options = Record<string, unknown>> = (
  call: AdapterCall<Options>,
) => AdapterConnection | Promise<AdapterConnection>;

/** The call to place, and how to pass on what the agent does. */
export interface AdapterCall<Options = Record<string, unknown>> {
  /** The value for `X-Sidetone-Call`. */
  readonly id: string;
  /** The caller ID. */
  readonly from: string;
  readonly rung: string;
  /** Of the audio both ways, which is 16-bit mono. */
  readonly sampleRate: number;
  /** The channel's `options`, with `${NAME}` expanded. */
  readonly options: Options;
  /** Aborts when the call is over, or is given up before the answer. */
  readonly signal: AbortSignal;
  /** The agent's speech, in pieces of any length and as fast as it comes. */
  audio(samples: Int16Array): void;
  /** On `text`, the agent's answer. On other rungs, the words that it means to speak. */
  text(text: string): void;
  /** What the agent says that it heard. */
  transcript(text: string): void;
  /** Has the pack's world run a tool. `status` is as in HTTP. It never rejects. */
  tool(name: string, args: unknown): Promise<{ status: number; result: unknown }>;
  /** The agent discards the speech that is yet to be played. */
  clear(): void;
  /** The agent ended the call. Before the answer, it turned the call down. */
  hangUp(): void;
  /** The adapter cannot go on, through no fault of the agent's. */
  fail(error: unknown): void;
}

/** How the caller reaches the agent. */
export interface AdapterConnection {
  /** Needed on `text` and `spoken`. */
  sendText?(text: string): unknown;
  /** Needed on `audio`. It is given 20 ms at a time, in real time. */
  sendAudio?(samples: Int16Array): unknown;
  /** Called once, whichever side ended the call. */
  close(): unknown;
}
