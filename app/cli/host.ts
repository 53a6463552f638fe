import type { GateVerdict } from "../../rig/model/gate.ts";

export const EXIT = { passed: 0, failed: 1, badInput: 2, undecided: 3 } as const;
export const INTERRUPTED = 130;

/** What a command tells the service that started it. */
export type News =
  | { type: "note"; text: string }
  /** They are in the store now. */
  | { type: "runs"; runIds: string[] }
  | { type: "calls"; done: number; total: number }
  | { type: "outcome"; message: string; verdict?: GateVerdict }
  | { type: "failure"; message: string };

export interface Output {
  write(text: string): void;
  isTTY?: boolean;
  columns?: number;
  rows?: number;
}

/** All that a command knows of its process, so that it can run inside a test. */
export interface Host {
  args: string[];
  env: NodeJS.ProcessEnv;
  stdout: Output;
  stderr: Output;
  /** Aborted by Ctrl-C or SIGTERM. */
  signal: AbortSignal;
  /** Present in a job of `sidetone serve`. */
  tell?(news: News): void;
}

const PIPED_WIDTH = 120;

export function appearance(output: Output, env: NodeJS.ProcessEnv): { colour: boolean; width: number } {
  const forced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== "0";
  const colour = !env.NO_COLOR && (forced || (output.isTTY === true && env.TERM !== "dumb"));
  return { colour, width: output.columns || PIPED_WIDTH };
}

/** A word as it must be typed in a command that the rig prints. */
export function shellWord(word: string): string {
  return /^[\w./:@=+\\-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function dataFlag(data: string | undefined): string {
  return data === undefined ? "" : ` --data ${shellWord(data)}`;
}
