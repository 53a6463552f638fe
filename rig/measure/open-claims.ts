import type { ToolClaim } from "../model/call.ts";
import { after, type Clock } from "../ports/clock.ts";

/** An agent may never say that a tool has ended. */
export const MAX_CLAIM_WAIT_MS = 15_000;

/** Whether a claim is about the same tool call as one that has started. */
export function continues(claim: ToolClaim, started: Pick<ToolClaim, "id" | "tool">): boolean {
  if (claim.id !== undefined && started.id !== undefined) return claim.id === started.id;
  if (claim.stage === "started") return false;
  return claim.tool === undefined || started.tool === undefined || claim.tool === started.tool;
}

/** The tools that an agent says it has started and not yet ended, while the call lasts. */
export class OpenClaims {
  readonly #open = new Map<ToolClaim, () => void>();
  readonly #clock: Clock;
  readonly #onChange: () => void;

  constructor(clock: Clock, onChange: () => void) {
    this.#clock = clock;
    this.#onChange = onChange;
  }

  get size(): number {
    return this.#open.size;
  }

  note(claim: ToolClaim): void {
    const started = [...this.#open.keys()].find((open) => continues(claim, open));
    if (started && claim.stage !== "started") this.#end(started);
    if (!started && claim.stage === "started") {
      const giveUp = () => {
        this.#end(claim);
        this.#onChange();
      };
      this.#open.set(claim, after(this.#clock, MAX_CLAIM_WAIT_MS, giveUp));
    }
    this.#onChange();
  }

  close(): void {
    for (const claim of this.#open.keys()) this.#end(claim);
  }

  #end(claim: ToolClaim): void {
    this.#open.get(claim)?.();
    this.#open.delete(claim);
  }
}
