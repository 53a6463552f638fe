// Puts what the trials found into words.
import { groupBy } from "../../rig/model/collections.ts";
import type { Pack, Requirement } from "../../rig/model/pack.ts";
import type { Gap, RequirementProof } from "../../rig/model/proof.ts";
import { type Examiner, uses } from "./examiner.ts";
import { yamlOf } from "./suggest.ts";
import type { Ledger, Survival, Trial } from "./trial.ts";

export function gapsOfScenario({ proof: { id }, contradictions, failure }: Trial): Gap[] {
  const common = { severity: "error" as const, scenarios: [id] };
  if (contradictions.length > 0) {
    const cure = "Make the caller's facts, the world's rules and the checks agree.";
    return contradictions.map((message) => ({ ...common, kind: "contradiction", message, cure }));
  }
  if (!failure) return [];
  const required = failure.checks.filter(({ feedback }) => !feedback);
  const check = ["failed", "inconclusive"].flatMap((wanted) => required.filter(({ outcome }) => outcome === wanted))[0];
  const message = check
    ? `No call could be built that passes. The nearest does not meet ${check.requirement}: ${check.reason}`
    : `No call could be built that passes. ${failure.reason}`;
  const cure = check
    ? "Check that its requirements agree with each other and with the world. If an agent does pass it, run it first: a stored call settles this."
    : "Give it a requirement that applies to what its caller does.";
  return [{ ...common, kind: "unpassable", ...(check && { requirement: check.requirement }), message, cure }];
}

export function proofOfRequirement(
  requirement: Requirement,
  pack: Pack,
  ledger: Ledger,
  trials: Trial[],
  examiner: Examiner,
): { proof: RequirementProof; gap?: Gap } {
  const { id, general } = requirement;
  const trippedBy = ledger.trips.get(id);
  if (trippedBy) return { proof: { id, status: "proved", trippedBy } };
  const scenarios = pack.scenarios.filter(({ requires }) => general || requires.includes(id)).map((each) => each.id);
  const open = (status: Exclude<RequirementProof["status"], "proved">, message: string, cure: string) => {
    const severity = status === "untried" ? "warning" : "error";
    return {
      proof: { id, status },
      gap: { kind: status, severity, scenarios, requirement: id, message, cure } satisfies Gap,
    };
  };
  if (scenarios.length === 0) {
    const cure = "Add it to a scenario's requires, or give it general: true.";
    return open("no-scenario", `No scenario requires ${id}, so it is never checked.`, cure);
  }
  const untried = (why: string, cure: string) => open("untried", `${id} was not tried: ${why}.`, cure);
  const lack = examiner.lacks(requirement);
  if (lack) return untried(...lack);
  const idle = ledger.tried.get(id);
  if (idle === undefined) {
    return trials.some(({ proof }) => proof.call && scenarios.includes(proof.id))
      ? untried(
          "no call that can be damaged passes it",
          "Give the pack's world the rules that it rests on, or run the pack against an agent that meets it.",
        )
      : untried("none of its scenarios has a passing call", "Mend those scenarios first.");
  }
  if (uses(requirement, "judge") || uses(requirement, "module"))
    return untried(
      "the rig cannot tell what breaks it, and none of the usual damages did",
      "Run it against an agent that breaks it.",
    );
  const message = `No damage makes ${id} fail.`;
  return idle
    ? open(
        "cannot-fail",
        `${message} It never applies: ${idle}`,
        "Require it in a scenario that gives it its occasion.",
      )
    : open(
        "cannot-fail",
        message,
        "Tighten its limit, or check that the world and the caller can bring about what it looks for.",
      );
}

/** A fault of the voice stands once, and only if no scenario noticed it. */
export function survivorsIn({ survivals, settled }: Ledger): Survival[] {
  return survivals.filter(
    (each) =>
      each.of !== "voice" || (!settled.has(each.what) && survivals.findLast(({ what }) => what === each.what) === each),
  );
}

/** One gap for each damage and its cure, whatever the number of scenarios in which it survived. */
export function gapsOfSurvivors(open: Survival[], pack: Pack, hasJudge: boolean): Gap[] {
  const ids = new Map<string, string>(pack.requirements.map(({ id }) => [id, ""]));
  const groups = groupBy(open, ({ what, catcher, unsure }) => JSON.stringify([what, catcher, unsure]));
  return [...groups.values()].map((group): Gap => {
    const [{ what, of, rewording, unsure, catcher }] = group;
    const id = catcher && freeId(catcher.id, JSON.stringify(catcher.written), ids);
    return {
      kind: "survivor",
      severity: unsure || (rewording && !hasJudge) ? "warning" : "error",
      scenarios: group.map(({ scenario }) => scenario),
      ...(rewording && { requirement: rewording }),
      message: `No check ${of === "voice" ? "in the pack " : ""}notices an agent that ${what}.${unsure ? " One that could not be tried might." : ""}`,
      cure: `${cureOf(group[0], id)}${of === "voice" ? " It applies only on channels with audio." : ""}`,
      ...(catcher && id && { suggestion: { id, yaml: yamlOf({ ...catcher, id }) } }),
    };
  });
}

function cureOf({ rewording, catcher }: Survival, id: string | undefined): string {
  if (!catcher || !id) return "Add a requirement for what the agent should do there.";
  const add = `this under requirements${catcher.written.general ? "" : `, and ${id} to requires`}`;
  if (rewording && !catcher.written.judge)
    return `No list has every wording, so give ${rewording} a judge beside it. For this one wording, add ${add}.`;
  return `Add ${add}.${catcher.written.says ? " Make its words those that your agent uses." : ""}`;
}

/** `taken` has each id in use, with its check. The same check keeps the same id. */
function freeId(wanted: string, check: string, taken: Map<string, string>): string {
  for (let n = 1; ; n++) {
    const id = n === 1 ? wanted : `${wanted}-${n}`;
    if ((taken.get(id) ?? check) !== check) continue;
    taken.set(id, check);
    return id;
  }
}
