import { isSame, scopeOf } from "../../rig/compare/scope.ts";
import { CLEAN_LINE } from "../../rig/model/line.ts";
import type { Pack } from "../../rig/model/pack.ts";
import type { CallBrief } from "../../rig/ports/listening.ts";
import type { Store } from "../../rig/ports/store.ts";
import type { Specimen } from "../../simulators/specimens/specimen.ts";

const MAX_RUNS = 20;
/** Today's requirements may fail the first that are tried. */
const MAX_CALLS = 4;

/** For a scenario, the calls that passed it in the pack's latest runs, while it and the world were as they are now. */
export function storedCallsOf(pack: Pack, store: Store): (scenario: string) => Specimen[] {
  const runs = store.catalogue
    .runs()
    .filter((head) => head.pack === pack.name)
    .slice(0, MAX_RUNS)
    .flatMap(({ id }) => {
      const then = store.latest.packOf(id);
      return then && isSame(then.world, pack.world) ? { id, edited: scopeOf(then, pack).scenarios.edited } : [];
    });
  return (scenario) => {
    const specimens: Specimen[] = [];
    for (const { id } of runs.filter(({ edited }) => !edited.includes(scenario))) {
      const passed = store.listening.briefs(id, scenario).filter(({ status }) => status === "passed");
      for (const brief of passed.toSorted((a, b) => oddity(a) - oddity(b))) {
        const attempt = store.listening.loadCall(brief.id)?.call.attempts.at(-1);
        if (attempt && specimens.push({ record: attempt.log, hearing: attempt.hearing }) >= MAX_CALLS) return specimens;
      }
    }
    return specimens;
  };
}

/** A plain call is least likely to leave a check in doubt. */
function oddity({ style, line }: CallBrief): number {
  return Number(style !== "calm") + Number(line !== CLEAN_LINE);
}
