import { useMemo } from "preact/hooks";
import type { Span } from "../../rig/model/call.ts";
import type { TRACKS } from "../views/waveform.ts";
import type { Outline } from "./recording.ts";

/** Where a span lies on a lane that is `lengthMs` long. */
export function placeOn(lengthMs: number, { startMs, endMs }: Span) {
  const percent = (ms: number) => Math.max(0, Math.min(100, (100 * ms) / lengthMs));
  return { left: `${percent(startMs)}%`, width: `${percent(endMs) - percent(startMs)}%` };
}

interface Props extends Span {
  outline: Outline;
  track: (typeof TRACKS)[number];
  widthPx: number;
}

/** Silence is drawn as a thin line. */
const MIN_LEVEL = 4;

/** A stretch of one track, with no more points than it has pixels. */
export function Wave({ outline, track, startMs, endMs, widthPx }: Props) {
  const { columns, points } = useMemo(() => {
    const [first, peaks] = [startMs / outline.peakMs, (endMs - startMs) / outline.peakMs];
    const columns = Math.max(1, Math.round(Math.min(peaks, widthPx)));
    const edge = (column: number) => Math.round(first + (column * peaks) / columns);
    const levels = Array.from(
      { length: columns },
      (_, column) =>
        outline[track]?.subarray(edge(column), edge(column + 1)).reduce((a, b) => Math.max(a, b), MIN_LEVEL) ??
        MIN_LEVEL,
    );
    const side = (sign: number) => levels.map((level, at) => `${at + 0.5},${sign * level}`);
    return { columns, points: [...side(-1), ...side(1).reverse()].join(" ") };
  }, [outline, track, startMs, endMs, widthPx]);
  return (
    <svg
      class="wave"
      style={placeOn(outline.lengthMs, { startMs, endMs })}
      viewBox={`0 -255 ${columns} 510`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      <polygon points={points} />
    </svg>
  );
}
