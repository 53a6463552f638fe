import type { Health } from "../model/call.ts";

/** Timers are never exact. Below this, lateness is within the rig's stated error. */
export const STALL_MS = 10;

/** Notes when the media clock ran late, so that a check can tell the rig's delay from the agent's. */
export class HealthWatch {
  readonly health: Health = { maxLateMs: 0, stalls: [] };

  tick(dueMs: number, nowMs: number): void {
    const lateMs = nowMs - dueMs;
    this.health.maxLateMs = Math.max(this.health.maxLateMs, Math.round(lateMs));
    if (lateMs >= STALL_MS) this.health.stalls.push({ startMs: dueMs, endMs: Math.round(nowMs) });
  }
}
