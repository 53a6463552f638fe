import type { Pack } from "../../rig/model/pack.ts";
import type { Gap, Proof } from "../../rig/model/proof.ts";
import { coverageOf } from "../../rig/prove/coverage.ts";

/** Proves a parsed pack in memory, with no agent, store or speech. It damages no call yet, so it proves no requirement. */
export async function provePack(pack: Pack): Promise<Proof> {
  const required = new Set(pack.scenarios.flatMap(({ requires }) => requires));
  const unused = pack.requirements.filter(({ id, general }) => !general && !required.has(id));
  const gaps = unused.map(
    ({ id }): Gap => ({
      kind: "no-scenario",
      severity: "error",
      scenarios: [],
      requirement: id,
      message: `No scenario requires ${id}, so it is never checked.`,
      cure: "Add it to a scenario's requires, or give it general: true.",
    }),
  );
  return {
    pack: pack.name,
    verdict: gaps.length > 0 ? "failed" : "incomplete",
    scenarios: pack.scenarios.map(({ id }) => ({ id, damages: 0, noticed: 0 })),
    requirements: pack.requirements.map((each) => ({
      id: each.id,
      status: unused.includes(each) ? "no-scenario" : "untried",
    })),
    gaps,
    coverage: coverageOf(pack),
  };
}
