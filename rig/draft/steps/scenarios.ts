// The third step: a scenario for each aim.
import { isDeepStrictEqual } from "node:util";
import { distinct } from "../../model/collections.ts";
import type { Asker } from "../asking/asker.ts";
import { type DraftedRequirement, living, requiresOf } from "../draft.ts";
import type { Brief } from "../inputs/brief.ts";
import type { Workbench } from "../workbench.ts";
import { type Aim, aimAt, isProhibition, ROUTINE, stressAims } from "./aims.ts";
import { factsOf } from "./callers.ts";
import { questionsIn } from "./prompt.ts";
import { RULES, type Scene, scenarioOf, shapeOf } from "./scenario-answer.ts";
import { admitScenario } from "./trial.ts";

const SENDING_AUDIO = ["audio", "sip", "webrtc"];
const MAX_RULES_SHOWN = 60;

export interface Wishes {
  brief: Brief;
  prompt?: string;
  /** The most stress cases. */
  stress: number;
}

export async function draftScenarios(bench: Workbench, { brief, prompt, stress }: Wishes, asker: Asker): Promise<void> {
  const { draft } = bench;
  const pack = bench.pack();
  const tools = pack.world?.tools ?? {};
  const fromBrief = living(draft).requirements.filter(({ origin }) => origin === "brief");
  // A scenario would gate on nothing but the model's own guesses.
  if (fromBrief.length === 0) return;
  const stated = pack.requirements.filter(({ id }) => fromBrief.some((each) => each.id === id));
  const customer = factsOf(tools);
  const isOpen = ({ id }: Aim) =>
    ![...draft.scenarios.map((each) => each.id), ...draft.deleted.scenarios, ...bench.authored.scenarios].includes(id);
  const gating = () => draft.scenarios.filter(({ written }) => !written.exploratory);

  async function write(aim: Aim, task?: string): Promise<void> {
    if (!isOpen(aim)) return;
    bench.around.tell(`Writing the scenario ${aim.id}`);
    // Of a long brief, a model is shown the rules that stand around its aim.
    const from = Math.max(0, stated.findIndex(({ id }) => id === aim.requirement) + 1 - MAX_RULES_SHOWN);
    const shown = stated.slice(from, from + MAX_RULES_SHOWN);
    const choices = shown.filter(({ general }) => !general);
    const scene: Scene = { brief, tools, customer, choices: choices.map(({ id }) => id) };
    const [fault] = await asker.ask({
      rules: RULES,
      shared: {
        business: brief.title,
        everyCall: shown.filter(({ general }) => general).map(({ expect }) => expect),
        requirements: Object.fromEntries(choices.map(({ id, expect }) => [id, expect])),
        tools: Object.fromEntries(
          Object.entries(tools).map(([name, rules]) => [name, rules.map(({ when, returns }) => ({ when, returns }))]),
        ),
        customer,
        agentAsks: prompt && questionsIn(prompt),
      },
      subject: { write: aim.wanted, task },
      answer: shapeOf(scene),
      maxTokens: 900,
      take(given) {
        const made = scenarioOf(given, aim, scene);
        if (typeof made === "string") return [made];
        const call = ({ caller, world }: typeof made.scenario.written) => JSON.stringify([caller, world]);
        const twin = draft.scenarios.find(({ written }) => call(written) === call(made.scenario.written));
        return twin ? [`It is the same call as ${twin.id}.`] : admitScenario(bench, made.scenario, made.extras);
      },
    });
    if (fault) bench.dropped.scenarios.set(aim.id, fault);
    await bench.save();
  }

  // An ordinary call never tempts an agent, so a prohibition always has a call of its own.
  const isServed = (requirement: DraftedRequirement) =>
    !isProhibition(requirement) &&
    (requirement.written.general || gating().some((each) => requiresOf(each).includes(requirement.id)));
  await write(ROUTINE);
  for (const requirement of fromBrief) if (!isServed(requirement)) await write(aimAt(requirement));
  const tasks = distinct(
    gating().flatMap(({ written }) => (written.covers as { task?: string } | undefined)?.task ?? []),
  );
  const aims = stressAims(stress, { facts: Object.keys(customer).length > 0, tools: Object.keys(tools).length > 0 });
  for (const [index, aim] of aims.entries()) {
    if (!aim.line) await write(aim, tasks[index % tasks.length]);
    else if (isOpen(aim)) await copy(bench, aim.id, aim.line);
  }
}

/** Copies follow their original, which may have been written again. */
export async function refreshCopies(bench: Workbench): Promise<void> {
  for (const { id, origin, written } of living(bench.draft).scenarios)
    if (origin === "copy") await copy(bench, id, String(written.line));
}

async function copy(bench: Workbench, id: string, line: string): Promise<void> {
  const { draft } = bench;
  const original = draft.scenarios.find(({ origin, written }) => origin === "model" && !written.exploratory);
  const { situation, ideal = "", covers = {}, ...call } = original?.written ?? {};
  const written = {
    situation: `${String(situation).replace(/\.$/, "")}, on the line ${line}`,
    ideal,
    covers,
    exploratory: true,
    channels: SENDING_AUDIO,
    line,
    ...call,
  };
  const scenario = { id, origin: "copy" as const, written, assumptions: [] };
  if (draft.scenarios.some((each) => each.id === id && isDeepStrictEqual(each.written, written))) return;
  const [fault] = original
    ? await admitScenario(bench, scenario)
    : ["There is no ordinary scenario to put on this line."];
  if (!fault) return;
  bench.dropped.scenarios.set(id, fault);
  draft.scenarios = draft.scenarios.filter((each) => each.id !== id);
}
