/** The desk's pages. What a page filters or selects is in the fragment, as in the one-file report. */
export const DESK_PATHS = [
  "/",
  "/runs",
  "/runs/:id",
  "/comparisons/:id",
  "/calls/:id",
  "/review",
  "/real-calls",
  "/replays",
  "/replays/:id",
  "/scenarios",
  "/jobs",
] as const;

export type DeskPath = (typeof DESK_PATHS)[number];

export const runPath = (id: string) => `/runs/${encodeURIComponent(id)}`;
export const replayPath = (id: string) => `/replays/${encodeURIComponent(id)}`;
export const comparisonPath = (id: string) => `/comparisons/${encodeURIComponent(id)}`;
export const besidePath = (id: string, otherId: string) => `${callPath(id)}#beside=${encodeURIComponent(otherId)}`;
export const callPath = (id: string, turn?: number) =>
  `/calls/${encodeURIComponent(id)}${turn === undefined ? "" : `#turn=${turn}`}`;
