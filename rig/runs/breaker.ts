import type { Ending } from "../model/call.ts";
import { MAX_CONNECTION_FAILURES } from "../model/limits.ts";

/** Stops a run from dialling a channel where nothing answers. */
export class Breaker {
  readonly #streaks = new Map<string, { failures: number; detail: string }>();

  note(channel: string, { reason, detail }: Ending): void {
    const failures = this.#streaks.get(channel)?.failures ?? 0;
    if (failures >= MAX_CONNECTION_FAILURES) return;
    if (reason === "unreachable") this.#streaks.set(channel, { failures: failures + 1, detail });
    else this.#streaks.delete(channel);
  }

  /** The ending of a call that is not to be dialled. */
  refusal(channel: string): Ending | undefined {
    const streak = this.#streaks.get(channel);
    if (!streak || streak.failures < MAX_CONNECTION_FAILURES) return undefined;
    const detail = `Not dialled, after ${streak.failures} connection failures in a row on ${channel}. ${streak.detail}`;
    return { atMs: 0, reason: "not-dialled", detail };
  }
}
