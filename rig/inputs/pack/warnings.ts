import { RUNGS } from "../../model/agent.ts";
import type { Pack, Scenario } from "../../model/pack.ts";
import { stepsIn } from "../../model/steps.ts";
import { quote } from "../../model/wording.ts";
import { nearest, type Problem } from "../problems.ts";
import type { Source } from "../yaml/source.ts";
import type { Path } from "../yaml/tree.ts";
import { hasHabits } from "./habits.ts";
import { idleChecks } from "./idle-checks.ts";
import { languageWarnings } from "./language-warnings.ts";
import { scenarioPaths } from "./references.ts";
import { ofTelephony } from "./telephony-warnings.ts";

/** What is allowed in a pack, and probably not meant. `whole` is the same pack with what it includes. */
export function packWarnings(pack: Pack, source: Source, whole: Pack): Problem[] {
  const paths = scenarioPaths(source);
  const deciding = new Set(whole.requirements.filter(({ feedback }) => !feedback).map(({ id }) => id));
  const allCovered = pack.requirements.some(({ general, feedback }) => general && !feedback);
  const inScenarios = pack.scenarios.flatMap((scenario, index) => {
    const path = paths[index] ?? [];
    const covered = allCovered || scenario.requires.some((id) => deciding.has(id));
    const uncovered = {
      cause: `No requirement decides the scenario ${quote(scenario.id)}, so its calls cannot pass.`,
      cure: "Add requires to it, or make a requirement general.",
    };
    const unaimed =
      covered && scenario.caller.kind === "improvising" && !scenario.requires.some((id) => deciding.has(id));
    const onlyGeneral = {
      cause: `Only general requirements decide ${quote(scenario.id)}, so its improvised calls can pass with nothing achieved.`,
      cure: "Add requires to it, for what the caller should get.",
    };
    return [
      ...(unaimed ? [source.at(path, onlyGeneral)] : []),
      ...(covered ? [] : [source.at(path, uncovered)]),
      ...inScenario(scenario, path, source),
      ...openQuestion(scenario, whole).map((fault) => source.at([...path, "caller"], fault)),
      ...idleTags(scenario, path, source),
      ...ofTelephony(scenario, whole).map((fault) => source.at(path, fault)),
    ];
  });
  return [
    ...unused({ ...pack, scenarios: whole.scenarios }, source),
    ...idleChecks(pack, source),
    ...languageWarnings(pack, source),
    ...inScenarios,
  ];
}

function unused({ requirements, scenarios }: Pack, source: Source): Problem[] {
  const required = new Set(scenarios.flatMap((scenario) => scenario.requires));
  return requirements
    .filter(({ id, general }) => !general && !required.has(id))
    .map(({ id }) =>
      source.at(["requirements", id], {
        cause: `No scenario requires ${quote(id)}, so it is never checked.`,
        cure: "Add it to a scenario's requires, or give it general: true.",
      }),
    );
}

const NEED_AN_ANSWER = ["says", "calls", "state", "judge", "module", "transfers"];

function openQuestion({ caller, requires }: Scenario, { requirements }: Pack) {
  const last = caller.kind === "script" ? caller.steps.at(-1) : undefined;
  if (last?.kind !== "say" || !last.text.trim().endsWith("?")) return [];
  const checks = requirements.filter(({ id, general }) => general || requires.includes(id)).map(({ check }) => check);
  if (checks.some((check) => NEED_AN_ANSWER.includes(check.kind) && !("turn" in check && check.turn === "first")))
    return [];
  const cause = "The script ends in a question, and a last step needs no answer, so an agent that gives none can pass.";
  return [{ cause, cure: "Add a goodbye after it, or a requirement on what the agent says." }];
}

function idleTags(scenario: Scenario, path: Path, source: Source): Problem[] {
  return scenario.tags.flatMap((tag) => {
    const key = (["holdout", "exploratory"] as const).find((each) => each === tag.toLowerCase().replace(/[-_ ]/g, ""));
    if (!key || scenario[key]) return [];
    const cause = `The tag ${quote(tag)} is only a name for --tag, so this scenario runs and gates like any other.`;
    return [source.at([...path, "tags"], { cause, cure: `Give the scenario ${key}: true.` })];
  });
}

function inScenario({ channels = [], caller }: Scenario, path: Path, source: Source): Problem[] {
  const warnings = channels.flatMap((channel, index) => {
    const rung = nearest(channel, RUNGS);
    // A name such as sip-new is likely to be a channel of the agent file, which a pack cannot see.
    if (!rung || channel.startsWith(rung)) return [];
    const fault = { cause: `${quote(channel)} is not a rung.`, cure: `Did you mean ${quote(rung)}?` };
    return [source.at([...path, "channels", index], fault)];
  });
  if (stepsIn(caller).some(({ line }) => line && hasHabits(line))) {
    const cause = "A step's line changes its conditions only, so the caller's habits in it do nothing.";
    warnings.push(source.at([...path, "caller"], { cause, cure: "Give that line to the scenario, or to --line." }));
  }
  const replies = caller.kind === "listening" ? caller.replies : [];
  const next = replies.findIndex((reply) => reply.kind === "answer" && !reply.asked) + 1;
  if (next > 0 && next < replies.length) {
    const fault = { cause: "This reply follows one that fits anything.", cure: "Put otherwise last, and only once." };
    warnings.push(source.at([...path, "caller", "replies", next], fault));
  }
  return warnings;
}
