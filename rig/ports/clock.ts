export type Cancel = () => void;

/** Monotonic time. Every thread's clock has the same origin. */
export interface Clock {
  nowMs(): number;
  /** Runs `action` once, at `atMs` or as soon after as it can, and never synchronously. */
  at(atMs: number, action: () => void): Cancel;
}

export function after(clock: Clock, delayMs: number, action: () => void): Cancel {
  return clock.at(clock.nowMs() + delayMs, action);
}

export function sleep(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => after(clock, delayMs, resolve));
}
