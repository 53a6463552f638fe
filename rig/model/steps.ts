import type { CallerSpec, Step } from "./pack.ts";
import type { StepChange } from "./telephony.ts";

/** Every step that this caller could take. */
export function stepsIn(spec: CallerSpec): Step[] {
  const steps =
    spec.kind === "script"
      ? spec.steps
      : [spec.opening, ...spec.replies.flatMap((reply) => (reply.kind === "answer" ? reply.steps : []))];
  return steps.flatMap((step): Step[] => (step.kind === "say" && step.keysFirst ? [step.keysFirst, step] : [step]));
}

/** The changes of each step or reply that has any. */
export function changesIn(spec: CallerSpec): StepChange[][] {
  const confirms = spec.kind === "listening" ? spec.replies.filter((reply) => reply.kind === "confirm") : [];
  return [...stepsIn(spec), ...confirms].flatMap(({ changes }) => (changes ? [changes] : []));
}
