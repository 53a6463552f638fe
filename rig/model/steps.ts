import type { CallerSpec, Step } from "./pack.ts";

/** Every step that this caller could take. */
export function stepsIn(spec: CallerSpec): Step[] {
  if (spec.kind === "script") return spec.steps;
  return [spec.opening, ...spec.replies.flatMap((reply) => (reply.kind === "answer" ? reply.steps : []))];
}
