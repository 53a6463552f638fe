import type { Habits } from "./injection.ts";

/** The conditions that a call runs under. They change what the agent hears, never what the rig hears. */
export interface LineSpec extends Habits {
  noise?: { snrDb: number };
}

export const CLEAN_LINE = "clean";

/** Lines that every pack has. A pack's own line of the same name wins. */
export const PRESET_LINES: Record<string, LineSpec> = {
  [CLEAN_LINE]: {},
  noisy: { noise: { snrDb: 15 } },
};
