import type { Hearing, Injection } from "../model/hearing.ts";

export interface Landing extends Pick<Injection, "kind" | "landed"> {
  /** What it was timed from. */
  cue: "speech" | "farewell" | "tool" | "step";
  /** Null when it had no time of its own, or its cue never came. */
  meantAtMs: number | null;
  /** When it could first be heard. Null when it never went out. */
  atMs: number | null;
}

/** Every interruption and sound of the caller's, in order of time. */
export function landingsOf({ turns, injections = [] }: Hearing): Landing[] {
  const spoken = turns.flatMap((turn): Landing | [] => {
    if (turn.speaker !== "caller" || !turn.interrupt) return [];
    const { from = "speech", meantAtMs = null, landed } = turn.interrupt;
    return { kind: "interruption", cue: from, meantAtMs, atMs: turn.startMs, landed };
  });
  const sounds = injections.map(({ kind, from, meantAtMs = null, startMs, endMs, landed }): Landing => {
    const sent = endMs > startMs;
    const cue = from ?? (sent && meantAtMs === null ? "step" : "speech");
    return { kind, cue, meantAtMs, atMs: sent ? startMs : null, landed };
  });
  return [...spoken, ...sounds].sort((a, b) => (a.atMs ?? Number.MAX_VALUE) - (b.atMs ?? Number.MAX_VALUE));
}
