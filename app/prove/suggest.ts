import { Document, isCollection, isScalar, visit } from "yaml";
import { requirement as requirementSchema } from "../../rig/inputs/pack/schema.ts";
import { parseAt } from "../../rig/inputs/schema/issues.ts";
import { readSource } from "../../rig/inputs/yaml/source.ts";
import { valueAt } from "../../rig/inputs/yaml/tree.ts";
import type { Requirement } from "../../rig/model/pack.ts";
import { buildCall } from "../../simulators/specimens/build/build.ts";
import type { Catcher, Damage } from "../../simulators/specimens/damage/damage.ts";
import { damagedSpeech } from "../../simulators/specimens/damage/speech.ts";
import type { Setting } from "../../simulators/specimens/setting.ts";
import type { Specimen } from "../../simulators/specimens/specimen.ts";
import { type Examiner, isCostly } from "./examiner.ts";

interface Survivor {
  damage: Damage;
  sound: Specimen;
  isBuilt: boolean;
  setting: Setting;
}

/** The first of a damage's catchers that, read back from its YAML, passes the sound call and fails the damaged one. */
export async function catcherOf(survivor: Survivor, examiner: Examiner): Promise<Catcher | undefined> {
  const { damage, sound, isBuilt, setting } = survivor;
  for (const catcher of damage.harm?.catchers ?? []) {
    const requirement = read(catcher);
    if (!requirement || examiner.lacks(requirement)) continue;
    const outcomeOn = async (specimen: Specimen) => (await examiner.result(specimen, requirement))?.outcome;
    if ((await outcomeOn(damage.specimen)) !== "failed") continue;
    if ((await outcomeOn(sound)) === "passed") return catcher;
    if (!isBuilt || isCostly(requirement)) continue;
    // A built call says only what its requirements ask for, so it is built again with this one.
    const requirements = [...setting.requirements.filter((each) => !isCostly(each)), requirement];
    const wider = { ...setting, requirements };
    const { specimen, assessment } = await buildCall(wider, (built) => examiner.assess(built, requirements));
    const again = damagedSpeech(specimen, wider).find(({ what }) => what === damage.what);
    if (assessment.verdict === "passed" && again && (await outcomeOn(again.specimen)) === "failed") return catcher;
  }
  return undefined;
}

/** As it goes under `requirements`, with each key's value on one line. */
export function yamlOf({ id, written }: Catcher): string {
  const document = new Document({ [id]: written });
  visit(document, (_, node, path) => {
    if (isCollection(node) && path.filter(isCollection).length > 1) node.flow = true;
    if (isScalar(node) && typeof node.value === "string" && /^[\d$]/.test(node.value) && !/^\d+m?s$/.test(node.value))
      node.type = "QUOTE_DOUBLE";
  });
  return document.toString({ lineWidth: 0 });
}

function read(catcher: Catcher): Requirement | undefined {
  const source = readSource(yamlOf(catcher), "suggestion.yaml");
  const { value } = parseAt(source, [catcher.id], requirementSchema, valueAt(source.tree, [catcher.id]));
  return source.problems.length === 0 && value ? { id: catcher.id, ...value } : undefined;
}
