import type { CallerSpec, Step } from "./pack.ts";
import type { StepChange } from "./telephony.ts";

/** Every step that the pack gives this caller. */
export function stepsIn(spec: CallerSpec): Step[] {
  const replies = spec.kind === "listening" ? spec.replies : [];
  const answers = replies.flatMap((reply) => (reply.kind === "answer" ? reply.steps : []));
  const steps = spec.kind === "script" ? spec.steps : [...(spec.opening ? [spec.opening] : []), ...answers];
  return steps.flatMap((step): Step[] => (step.kind === "say" && step.keysFirst ? [step.keysFirst, step] : [step]));
}

/** The changes of each step or reply that has any. */
export function changesIn(spec: CallerSpec): StepChange[][] {
  const confirms = spec.kind === "listening" ? spec.replies.filter((reply) => reply.kind === "confirm") : [];
  return [...stepsIn(spec), ...confirms].flatMap(({ changes }) => (changes ? [changes] : []));
}
