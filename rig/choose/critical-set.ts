import { distinct, groupBy } from "../model/collections.ts";
import type { Requirement } from "../model/pack.ts";
import { list } from "../model/wording.ts";
import { cover, type Need } from "./cover.ts";
import { type Candidate, type Evidence, toolsIn } from "./evidence.ts";

const gates = ({ critical, feedback }: Requirement) => critical && !feedback;

/** Every scenario that names a critical requirement, and enough more to give each general one a chance to fail. */
export function criticalSet({ pack, candidates }: Pick<Evidence, "pack" | "candidates">): [Candidate, string][] {
  const gating = candidates.filter(({ scenario }) => !scenario.exploratory);
  const naming = gating.filter(({ named }) => named.some(gates));
  const needs = distinct(gating.flatMap(({ channels }) => channels)).flatMap((channel) => {
    const callable = gating.filter(({ channels }) => channels.includes(channel));
    return pack.requirements.filter((each) => each.general && gates(each)).flatMap((each) => needsOf(each, callable));
  });
  const met = groupBy(cover(needs, naming), ([each]) => each);
  return gating.flatMap((each): [Candidate, string][] => {
    const ids = [...each.named.filter(gates).map(({ id }) => id), ...(met.get(each) ?? []).map(([, { name }]) => name)];
    return ids.length > 0 ? [[each, `it exercises ${list(distinct(ids))}`]] : [];
  });
}

/**
 * A general requirement is checked in every call, and most give it nothing to fail on. So it needs a call in which it
 * applies and, for each tool that it names, one that reaches the tool and one that must not.
 */
function needsOf({ id, check }: Requirement, callable: Candidate[]): Need[] {
  const firstOf = (...tests: ((candidate: Candidate) => boolean)[]): Need => ({
    metBy: new Set(tests.map((test) => callable.filter(test)).find(({ length }) => length > 0)),
    name: id,
  });
  const checks = (kind: string, tool: string) => (candidate: Candidate) =>
    candidate.named.some((each) => each.check.kind === kind && "tool" in each.check && each.check.tool === tool);
  return [
    firstOf(
      ({ past }) => past.some(({ applied }) => applied.includes(id)),
      ({ past }) => !past.some(({ idle }) => idle.includes(id)),
      () => true,
    ),
    ...distinct(toolsIn(check)).flatMap((tool) => [
      firstOf(
        ({ past }) => past.some(({ failed, tools }) => !failed && tools.includes(tool)),
        checks("calls", tool),
        (each) => each.tools.includes(tool) && !checks("neverCalls", tool)(each),
      ),
      firstOf(checks("neverCalls", tool)),
    ]),
  ];
}
