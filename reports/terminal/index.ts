export { renderCall } from "./call.ts";
export { renderComparison } from "./comparison.ts";
export { createProgress, type Progress, type ProgressStream } from "./progress.ts";
export { renderRunList } from "./run-list.ts";
export { printable, type TerminalOptions } from "./screen.ts";
export { renderSummary } from "./summary.ts";
