// No scenario enters a draft but through here.
import { readSource } from "../../inputs/yaml/source.ts";
import { dataOf } from "../../inputs/yaml/tree.ts";
import type { Gap } from "../../model/proof.ts";
import { isJsonObject } from "../../model/values.ts";
import {
  checkText,
  type DraftedRequirement,
  type DraftedScenario,
  requiresOf,
  requiring,
  slug,
  withItem,
} from "../draft.ts";
import { impossibilities, type Workbench } from "../workbench.ts";

const MAX_MENDINGS = 4;

/** A requirement that a scenario brings with it. */
export type Extra = Pick<DraftedRequirement, "id" | "written" | "assumptions">;

/** Validates and proves the scenario, adding the checks that its proof calls for. Gives why it was refused, if it was. */
export async function admitScenario(bench: Workbench, given: DraftedScenario, extras: Extra[] = []): Promise<string[]> {
  const { draft } = bench;
  const added: DraftedRequirement[] = [];
  let scenario = given;
  /** False if it changes nothing, as when the author has deleted that very check. */
  const include = (extra: Extra): boolean => {
    const same = [...draft.requirements, ...added].find(
      ({ written, heldBack }) => !heldBack && checkText(written) === checkText(extra.written),
    );
    const id = same?.id ?? bench.freeId(extra.id, added);
    if (draft.deleted.requirements.includes(id) || same?.written.general || requiresOf(scenario).includes(id))
      return false;
    if (!same) added.push({ ...extra, id, origin: "scenario" });
    scenario = requiring(scenario, [...requiresOf(scenario), id]);
    return true;
  };
  extras.forEach(include);
  let faults: string[] = [];
  for (let mending = 0; mending <= MAX_MENDINGS; mending++) {
    const requires = requiresOf(scenario);
    const requirements = [...draft.requirements, ...added].filter(
      ({ id, written }) => written.general || requires.includes(id),
    );
    const pack = bench.read({ requirements, scenarios: [scenario] });
    if (Array.isArray(pack)) return pack;
    const proof = await bench.proveOne(pack, scenario.id);
    const impossible = impossibilities(proof, scenario.id);
    if (impossible.length > 0) return impossible;
    const errors = proof.gaps.filter(({ severity }) => severity === "error");
    const idle = errors.filter(({ kind }) => kind === "cannot-fail");
    const missed = idle.find(({ requirement }) => requirement === scenario.aimedAt);
    if (missed) return [missed.message];
    const survivors = errors.filter(({ kind }) => kind === "survivor").map((gap) => ({ gap, cure: cureOf(gap) }));
    const spare = requires.filter((id) => idle.some(({ requirement }) => requirement === id));
    scenario = requiring(
      scenario,
      requires.filter((id) => !spare.includes(id)),
    );
    const mended = survivors.filter(({ cure }) => typeof cure === "object" && include(cure));
    const hopeless = survivors.filter(({ cure }) => cure === "none");
    faults = [...hopeless, ...mended].map(({ gap }) => gap.message);
    if (spare.length + mended.length > 0) continue;
    if (faults.length > 0) return faults;
    draft.requirements.push(...added.filter(({ id }) => requires.includes(id)));
    draft.scenarios = withItem(draft.scenarios, scenario);
    return [];
  }
  return faults.length > 0 ? faults : ["Its proof kept finding gaps."];
}

/**
 * A check on a tool or a figure is taken up. A guess at the agent's wording is not, since it could fail a sound agent.
 * The rest are about every call, and so are the pack's to settle and not this scenario's.
 */
function cureOf({ suggestion, message }: Gap): Extra | "none" | "elsewhere" {
  const suggested = suggestion && dataOf(readSource(suggestion.yaml, "suggestion.yaml").tree);
  const written = suggestion && isJsonObject(suggested) ? suggested[suggestion.id] : undefined;
  if (!suggestion || !isJsonObject(written) || isJsonObject(written.says)) return "none";
  if (!(written.calls ?? written.order ?? written.says) || written.turn) return "elsewhere";
  return {
    id: slug(suggestion.id, "check"),
    written,
    assumptions: [`The brief does not ask for this. Without it: ${message}`],
  };
}
