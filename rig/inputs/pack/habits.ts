import type { Habits, Interjection } from "../../model/injection.ts";
import { given } from "../schema/shapes.ts";
import { duration } from "../schema/values.ts";
import { interjections, pauses } from "./interjections.ts";
import { rate, voice } from "./persona.ts";

/** The keys of a line that change how the caller behaves. */
export const HABITS = {
  voice: voice.optional(),
  rate: rate.optional(),
  pauses: pauses.optional(),
  bargeIn: duration("0ms", "1min").describe("The opening interrupts the greeting, this long into it.").optional(),
  silence: duration("1ms", "10min").describe("The caller leaves the greeting unanswered for this long.").optional(),
  interjections: interjections.optional(),
};

interface WrittenHabits {
  voice?: string;
  rate?: number;
  pauses?: number;
  bargeIn?: number;
  silence?: number;
  interjections?: Interjection[];
}

export function habitsOf({ voice, rate, pauses, bargeIn, silence, interjections }: WrittenHabits): Habits {
  return given({ voice, rate, pausesMs: pauses, bargeInMs: bargeIn, silenceMs: silence, interjections });
}

export function hasHabits({ voice, rate, pausesMs, bargeInMs, silenceMs, interjections }: Habits): boolean {
  return [voice, rate, pausesMs, bargeInMs, silenceMs, interjections].some((habit) => habit !== undefined);
}
