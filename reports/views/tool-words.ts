import type { ToolView } from "./call-view.ts";

/** The parts of a tool call as every output shows them. */
export function toolWords({ args, status, result, reported }: ToolView, indent?: number) {
  const shown = (value: ToolView["args"]) =>
    value === undefined ? "(not given)" : JSON.stringify(value, null, indent);
  return { args: shown(args), status: reported ? `reported as ${reported}` : `${status}`, result: shown(result) };
}
