import type { Health } from "../model/call.ts";

export interface HostLoad {
  /** How busy the machine was in a call that began at `originMs` by the clock. Nothing, if it was too short to tell. */
  during(originMs: number, lengthMs: number): Health["host"];
  /** Watches this thread's lateness for a call that has no media clock, until what it gives is called. */
  watchThread(originMs: number): () => Health;
}
