import { assess } from "../../rig/checks/assess.ts";
import type { RunModule } from "../../rig/checks/module.ts";
import type { Judge } from "../../rig/judge/judge.ts";
import { matterOf } from "../../rig/judge/transcript.ts";
import type { Assessment, CheckResult, RunFacts } from "../../rig/model/assessment.ts";
import type { Span } from "../../rig/model/call.ts";
import { checksIn } from "../../rig/model/conditions.ts";
import type { Hearing } from "../../rig/model/hearing.ts";
import type { Requirement } from "../../rig/model/pack.ts";
import type { Specimen } from "../../simulators/specimens/specimen.ts";

export interface Helpers {
  judge?: Judge;
  runModule?: RunModule;
}

/** An agent whose tools and mechanisms can be seen. */
const SEEN: RunFacts = { worldReached: true, sightings: [{ channel: "", of: "mechanisms" }], wholeTurns: [] };

/** Puts specimens through the checks that a run uses. */
export class Examiner {
  readonly #helpers: Helpers;
  readonly #mask: (text: string) => string;

  constructor(helpers: Helpers, mask: (text: string) => string) {
    this.#helpers = helpers;
    this.#mask = mask;
  }

  get hasJudge(): boolean {
    return this.#helpers.judge !== undefined;
  }

  /** Why the requirement cannot be tried here at all, and the cure. */
  lacks(requirement: Requirement): [why: string, cure: string] | undefined {
    if (uses(requirement, "judge") && !this.#helpers.judge)
      return ["it needs a judge", "Give --agent an agent file that has a model."];
    if (uses(requirement, "module") && !this.#helpers.runModule)
      return ["its module is not run here", "Run `sidetone prove` on the pack."];
    return undefined;
  }

  /** The judge is left out unless a requirement has need of it, so that no hedge costs a question. */
  async assess({ record, hearing }: Specimen, requirements: Requirement[]): Promise<Assessment> {
    const { judge, runModule } = this.#helpers;
    const consulted = requirements.some((each) => uses(each, "judge")) ? judge : undefined;
    const { assessment } = await assess({
      record,
      hearing,
      requirements,
      run: SEEN,
      relisten,
      runModule,
      judge: consulted && {
        model: consulted.name,
        earlier: [],
        consult: (current, inquiry) => consulted.rule(matterOf(record, current, inquiry, this.#mask)),
      },
    });
    return assessment;
  }

  async result(specimen: Specimen, requirement: Requirement): Promise<CheckResult | undefined> {
    return (await this.assess(specimen, [requirement])).checks[0];
  }
}

/** It asks a model or starts a process, so it is tried only where its answer could matter. */
export function isCostly(requirement: Requirement): boolean {
  return uses(requirement, "judge") || uses(requirement, "module");
}

export function uses({ check }: Requirement, kind: "judge" | "module"): boolean {
  return checksIn(check).some((each) => each.kind === kind);
}

/** A specimen's words are what was said, so every further reading agrees with the first. */
async function relisten(hearing: Hearing, span: Span): Promise<Hearing> {
  const turns = hearing.turns.map((turn) =>
    turn.speaker === "agent" && !turn.readings && turn.startMs <= span.endMs && turn.endMs >= span.startMs
      ? { ...turn, readings: [turn.text, turn.text, turn.text] }
      : turn,
  );
  return { ...hearing, turns };
}
