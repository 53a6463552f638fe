import type { CallerSpec, Step } from "../../../rig/model/pack.ts";
import { saysGoodbye } from "../../../rig/words/dialogue.ts";
import { withFacts } from "../../caller/facts.ts";
import type { Setting } from "../setting.ts";

const GOODBYE: Step = { kind: "say", text: "Thank you. Goodbye." };

/** The steps that the caller takes in a built call, with its facts filled in. */
export function stepsOf({ caller, scenario, pack }: Setting): Step[] {
  const own = caller.kind === "script" ? caller.steps : caller.kind === "listening" ? drawnOut(caller) : told(caller);
  const hangUp = own.findIndex(({ kind }) => kind === "hangUp");
  const cutIns = (from: "farewell" | undefined) =>
    (caller.interjections ?? []).flatMap((each): Step[] =>
      each.kind === "say" && each.interrupt.from === from ? [each] : [],
    );
  const lengthMs = scenario.line?.silenceMs;
  const steps: Step[] = [
    ...cutIns(undefined),
    ...(lengthMs ? [{ kind: "silence", lengthMs } as const] : []),
    ...(hangUp < 0 ? [...own, ...cutIns("farewell")] : own.slice(0, hangUp + 1)),
  ];
  return steps.map((step) => {
    if (step.kind === "say") return { ...step, text: withFacts(step.text, caller.facts, pack.language).text };
    return step.kind === "keys" ? { ...step, keys: withFacts(step.keys, caller.facts).text } : step;
  });
}

export function wordsOfStep(step: Step): string {
  return step.kind === "say" ? step.text : step.kind === "keys" ? step.keys : "";
}

export function isFarewell(step: Step): boolean {
  return step.kind === "say" && saysGoodbye(step.text);
}

/** As with an agent that asks once for each fact, and gives the caller its chance to do whatever else it is there to do. */
function drawnOut({ opening, replies }: Extract<CallerSpec, { kind: "listening" }>): Step[] {
  const steps = [opening];
  const factsIn = (step: Step) => wordsOfStep(step).match(/\{[^{}]+\}/g) ?? [];
  const isNews = (step: Step) =>
    step.kind !== "say" ||
    Boolean(step.changes ?? step.interrupt ?? step.line) ||
    factsIn(step).some((fact) => !steps.flatMap(factsIn).includes(fact));
  const endings: Step[] = [];
  for (const reply of replies) {
    if (reply.kind === "confirm") {
      if (reply.changes) steps.push({ kind: "say", text: "Yes, that's right.", changes: reply.changes });
      continue;
    }
    const ends = (step: Step) =>
      step.kind === "hangUp" || isFarewell(step) || (reply.final && step === reply.steps.at(-1));
    const going = reply.steps.filter((step) => !ends(step));
    if (going.some(isNews)) steps.push(...going);
    endings.push(...reply.steps.filter(ends));
  }
  return [...steps, endings.find(isNews) ?? endings[0] ?? GOODBYE];
}

function told({ opening, situation, facts }: Extract<CallerSpec, { kind: "improvising" }>): Step[] {
  const given = Object.keys(facts).map((name): Step => ({ kind: "say", text: `It is {${name}}.` }));
  return [opening ?? { kind: "say", text: situation }, ...given, GOODBYE];
}
