import type { Action, LegEvent } from "../ports/channel.ts";
import type { Wire, WireInput } from "../ports/wire.ts";

export type SignalInput = Extract<WireInput, { type: "signal" | "transfer" | "held" | "rang" | "tool-call" }>;
export type SignalAction = Extract<Action, { type: "change" | "transfer-status" | "tool-answer" }>;

/** Passes what is done to the call itself between a wire and a leg, whose actions and events are plain data. */
export class Signalling {
  readonly #wire: Wire;
  readonly #originMs: number;
  readonly #nowMs: () => number;
  readonly #emit: (event: LegEvent) => void;
  readonly #transfers: Extract<SignalInput, { type: "transfer" }>[] = [];
  readonly #toolCalls: Extract<SignalInput, { type: "tool-call" }>[] = [];

  constructor(wire: Wire, originMs: number, nowMs: () => number, emit: (event: LegEvent) => void) {
    this.#wire = wire;
    this.#originMs = originMs;
    this.#nowMs = nowMs;
    this.#emit = emit;
  }

  receive(input: SignalInput): void {
    const [atMs, originMs] = [this.#nowMs(), this.#originMs];
    if (input.type === "signal") this.#emit({ ...input, atMs: input.atMs - originMs });
    else if (input.type === "rang")
      this.#emit({ ...input, atMs: input.atMs - originMs, endMs: input.endMs - originMs });
    else if (input.type === "held") this.#emit({ ...input, atMs });
    else if (input.type === "tool-call") {
      this.#toolCalls.push(input);
      this.#emit({ type: "tool-asked", tool: input.tool, args: input.args });
    } else {
      this.#transfers.push(input);
      this.#emit({ type: "transfer-asked", atMs, target: input.target });
    }
  }

  act(action: SignalAction): void {
    if (action.type === "transfer-status") {
      this.#transfers[action.index]?.report(action.status);
      return;
    }
    if (action.type === "tool-answer") {
      this.#toolCalls[action.index]?.answer(action.answer);
      return;
    }
    const unable = { accepted: false, unasked: true, detail: "This call cannot be changed." };
    void (this.#wire.change?.(action.change) ?? Promise.resolve(unable)).then((result) =>
      this.#emit({ type: "changed", atMs: this.#nowMs(), result }),
    );
  }
}
