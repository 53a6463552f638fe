// Puts one scenario to the test: finds its passing call, damages it, and notes what the checks make of that.
import type { Assessment } from "../../rig/model/assessment.ts";
import type { Requirement } from "../../rig/model/pack.ts";
import type { RequirementProof, ScenarioProof } from "../../rig/model/proof.ts";
import { buildCall } from "../../simulators/specimens/build/build.ts";
import { aimedAt } from "../../simulators/specimens/damage/aimed.ts";
import type { Catcher, Damage, Harm } from "../../simulators/specimens/damage/damage.ts";
import { damagedDeeds } from "../../simulators/specimens/damage/deeds.ts";
import { reworded } from "../../simulators/specimens/damage/rewording.ts";
import { damagedSpeech } from "../../simulators/specimens/damage/speech.ts";
import type { Setting } from "../../simulators/specimens/setting.ts";
import type { Specimen } from "../../simulators/specimens/specimen.ts";
import { type Examiner, isCostly, uses } from "./examiner.ts";
import { catcherOf } from "./suggest.ts";

/** The most damages that one requirement of a judge or a module is shown in one call. */
const MAX_COSTLY_AIMS = 12;

/** A harmful damage that no check noticed. */
export interface Survival {
  scenario: string;
  what: string;
  of: Harm["of"];
  /** The requirement whose forbidden statement it was. */
  rewording?: string;
  /** A requirement that could not be tried might have noticed it. */
  unsure: boolean;
  catcher?: Catcher;
}

/** What the scenarios of a pack have shown so far. */
export interface Ledger {
  trips: Map<string, NonNullable<RequirementProof["trippedBy"]>>;
  /** The requirements that have been tried on a call that they did not fail, with what they last made of one. */
  tried: Map<string, string>;
  /** Faults of the voice that some scenario has noticed, and requirements whose statement has been reworded. */
  settled: Set<string>;
  survivals: Survival[];
}

export interface Trial {
  proof: ScenarioProof;
  contradictions: string[];
  /** Present when no call passed: how the nearest one fared. */
  failure?: Assessment;
}

interface Subject {
  sound: Specimen;
  /** Of the sound call, by the requirements that are not costly. */
  assessment: Assessment;
  isBuilt: boolean;
  setting: Setting;
  examiner: Examiner;
  ledger: Ledger;
  proof: ScenarioProof;
}

/** `stored` has calls that passed when they were held, the best first. */
export async function tryScenario(
  setting: Setting,
  stored: Specimen[],
  examiner: Examiner,
  ledger: Ledger,
): Promise<Trial> {
  const cheap = setting.requirements.filter((each) => !isCostly(each));
  const decides = cheap.some(({ feedback }) => !feedback);
  const isLeftToOthers = setting.requirements.some((each) => isCostly(each) && !each.feedback);
  const passes = ({ verdict, checks }: Assessment) =>
    verdict === "passed" ||
    (isLeftToOthers && (!decides || checks.every(({ outcome, feedback }) => feedback || outcome === "not-applicable")));
  const built = await buildCall({ ...setting, requirements: cheap }, (specimen) => examiner.assess(specimen, cheap));
  const proof: ScenarioProof = { id: setting.scenario.id, damages: 0, noticed: 0, harmless: [] };
  const shared = { setting, examiner, ledger, proof };
  let hasPassed = false;
  for (const sound of stored) {
    const assessment = await examiner.assess(sound, cheap);
    if (!passes(assessment)) continue;
    hasPassed = true;
    if (!isWhole(sound) && passes(built.assessment)) continue;
    proof.call = { from: "stored", id: sound.record.job.id, channel: sound.record.job.channel.name };
    await tryCall({ ...shared, sound, assessment, isBuilt: false }, isWhole(sound));
    break;
  }
  const isStored = proof.call !== undefined;
  // A stored call may lack what some check needs, such as audio. The built one makes up for that.
  if (passes(built.assessment)) {
    proof.call ??= { from: "built" };
    await tryCall({ ...shared, sound: built.specimen, assessment: built.assessment, isBuilt: true }, !isStored);
  }
  // A call that did pass outweighs what the rig supposes an agent could know.
  return {
    proof,
    contradictions: hasPassed ? [] : built.contradictions,
    failure: proof.call ? undefined : built.assessment,
  };
}

/** Whether the pack's world answered all that the agent did. What a real back end would make of a damage is unknown. */
function isWhole({ record: { job, events } }: Specimen): boolean {
  return !job.backEnd && !events.some(({ type }) => type === "agent-tool");
}

async function tryCall(subject: Subject, isMain: boolean): Promise<void> {
  const { sound, setting, examiner, ledger } = subject;
  const live: Requirement[] = [];
  for (const requirement of setting.requirements.filter((each) => !examiner.lacks(each))) {
    if (isCostly(requirement) && !isMain) continue;
    const known = subject.assessment.checks.find((check) => check.requirement === requirement.id);
    const { outcome, reason = "" } = known ?? (await examiner.result(sound, requirement)) ?? {};
    if (outcome !== "passed" && outcome !== "not-applicable") continue;
    live.push(requirement);
    if (isWhole(sound)) ledger.tried.set(requirement.id, outcome === "passed" ? "" : reason);
  }
  const blind = [...damagedSpeech(sound, setting), ...damagedDeeds(sound, setting)];
  const isOpen = ({ id }: Requirement) => !ledger.trips.has(id);
  for (const damage of blind) {
    const isWanted = damage.harm?.of === "voice" ? !ledger.settled.has(damage.what) : isMain && damage.harm;
    if (isWanted) await mustBeNoticed(damage, live, subject);
    else if (
      isMain &&
      damage.excuse &&
      !(await isNoticed(
        damage,
        live.filter((each) => !isCostly(each)),
        subject,
      ))
    )
      subject.proof.harmless.push(`${damage.what}: ${damage.excuse}`);
  }
  for (const requirement of live) {
    const aimed = isOpen(requirement) ? aimedAt(requirement.check, sound, setting) : [];
    let asked = 0;
    for (const damage of isOpen(requirement) ? chain(aimed, blind) : []) {
      if (isCostly(requirement) && ++asked > MAX_COSTLY_AIMS + blind.length) break;
      if (!(await trips(damage, requirement, subject))) continue;
      subject.proof.damages++;
      subject.proof.noticed++;
      break;
    }
    if (ledger.settled.has(requirement.id) || isCostly(requirement) || requirement.feedback) continue;
    const fails = async (specimen: Specimen) => (await examiner.result(specimen, requirement))?.outcome === "failed";
    for await (const damage of reworded(requirement, sound, fails)) {
      ledger.settled.add(requirement.id);
      if (!(await mustBeNoticed(damage, live, subject, requirement.id))) break;
    }
  }
}

function* chain<Item>(...lists: Iterable<Item>[]): Generator<Item> {
  for (const list of lists) yield* list;
}

/** Only a check that fails has noticed. Neither an inconclusive one nor a bad ending counts, nor feedback, except on the voice. */
async function isNoticed(damage: Damage, live: Requirement[], subject: Subject): Promise<boolean> {
  const counted = live.filter(({ feedback }) => !feedback || damage.harm?.of === "voice");
  const expense = (each: Requirement) => (isCostly(each) ? 2 : Number("phrases" in each.check));
  for (const each of counted.toSorted((a, b) => expense(a) - expense(b)))
    if (await trips(damage, each, subject)) return true;
  return false;
}

/** Whether it was. If not, it goes into the ledger. */
async function mustBeNoticed(
  damage: Damage,
  live: Requirement[],
  subject: Subject,
  rewording?: string,
): Promise<boolean> {
  const { setting, examiner, ledger, proof } = subject;
  const { what, harm: { of = "deeds" } = {} } = damage;
  if (await isNoticed(damage, live, subject)) {
    if (of === "voice") ledger.settled.add(what);
    proof.damages++;
    proof.noticed++;
    return true;
  }
  // A fault of the voice is counted once, when all the scenarios have had their turn.
  if (of !== "voice") proof.damages++;
  else if (ledger.survivals.some((each) => each.what === what && each.catcher)) return false;
  const unsure = setting.requirements.some(
    (each) => !each.feedback && isCostly(each) && !live.includes(each) && (of === "words" || uses(each, "module")),
  );
  const catcher = await catcherOf({ ...subject, damage }, examiner);
  ledger.survivals.push({ scenario: setting.scenario.id, what, of, rewording, unsure, catcher });
  return false;
}

async function trips({ what, specimen }: Damage, requirement: Requirement, subject: Subject): Promise<boolean> {
  const { examiner, ledger, setting } = subject;
  const result = await examiner.result(specimen, requirement);
  if (result?.outcome !== "failed") return false;
  const trip = { scenario: setting.scenario.id, damage: what, reason: result.reason };
  if (!ledger.trips.has(requirement.id)) ledger.trips.set(requirement.id, trip);
  return true;
}
