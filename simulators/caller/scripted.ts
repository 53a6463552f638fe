import type { Step } from "../../rig/model/pack.ts";
import type { GivingUp, Move } from "../../rig/ports/caller.ts";
import { endsWithQuestion } from "../../rig/words/dialogue.ts";
import { asksTheSame } from "../../rig/words/reprompts.ts";
import type { Part } from "./caller.ts";
import { MAX_TELLINGS, noProgress } from "./progress.ts";
import type { Wording } from "./wording.ts";

/** Takes one step after each agent turn, whatever the agent said. */
export function scriptedPart(script: Step[], wording: Wording): Part {
  const steps = script.map((step, index) => wording.step(step, index === 0));
  const turns: string[] = [];
  let next = 0;

  const move = (heard: string): Move => ({
    step: steps[next] ?? { kind: "hangUp" },
    changes: script[next]?.changes,
    final: next >= steps.length - 1,
    taken() {
      next++;
      if (heard) turns.push(heard);
    },
  });

  // A script may withhold what is asked for, so asking again is fair. Asking nothing else in the whole call is not.
  const stuck = (heard: string): GivingUp | undefined => {
    const same = turns.filter((turn) => asksTheSame(turn, heard));
    const onlyThat = turns.slice(1).every((turn) => asksTheSame(turn, heard));
    return endsWithQuestion(heard) && onlyThat && same.length >= MAX_TELLINGS ? noProgress(heard) : undefined;
  };

  return {
    likelySteps: () => steps,
    planned: () => move(""),
    answer: (heard) => stuck(heard) ?? move(heard),
    cutIn: () => undefined,
    conclude: stuck,
  };
}
