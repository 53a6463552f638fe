import type { Span } from "../model/call.ts";
import type { Passage, RouteHearing } from "../model/route.ts";

export type Way = Passage["way"] | "out";

export const WAY_WORDS: Record<Way, string> = {
  out: "on the way out",
  back: "on the way back",
  "round-trip": "there and back",
};

/** One measurement, and the speech that it was taken from. */
export interface Figure extends Span {
  way: Way;
  value: number;
}

export function figuresOf({ passages }: RouteHearing, key: Exclude<keyof Passage, "way">): Figure[] {
  return passages.flatMap(({ way, startMs, endMs, [key]: value }) =>
    value === undefined ? [] : [{ way, startMs, endMs, value }],
  );
}

/** The gain on the way out is that of a round trip, less that of the answer just before it. */
export function gainsOf(route: RouteHearing): Figure[] {
  return figuresOf(route, "gainDb").map((gain, index, all) =>
    gain.way === "back" ? gain : { ...gain, way: "out", value: gain.value - (all[index - 1]?.value ?? 0) },
  );
}

export function decibels(value: number): string {
  const rounded = Number(value.toFixed(1));
  return `${rounded > 0 ? "+" : ""}${rounded} dB`;
}
