// Works out which tool requests a sound agent makes in a scenario.
import { describe, json } from "../../../rig/checks/requests.ts";
import { distinct } from "../../../rig/model/collections.ts";
import { checksIn } from "../../../rig/model/conditions.ts";
import type { CheckSpec, ToolMatch } from "../../../rig/model/pack.ts";
import { contains, type Json } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";
import { numbersIn } from "../../../rig/words/dialogue.ts";
import { findPhrase } from "../../../rig/words/match.ts";
import { type Answered, answer, fits, isSameJson, leavesOf, wasRefused } from "../requests.ts";
import { dutiesOf, ofKind, rulesOf, type Setting } from "../setting.ts";
import { type Candidate, matchesIn } from "./arguments.ts";

/** The most requests that may lead up to one that is wanted, with it. */
const MAX_CHAIN = 4;
const MAX_PATHS = 300;

type Done = Answered & Pick<Candidate, "clash">;

interface Want {
  isMet(done: Done[]): boolean;
  /** What needs it, as the start of a sentence. Absent where the call can do without. */
  need?: string;
}

export interface Errands {
  requests: Answered[];
  /** Sentences on what the scenario needs, and its caller makes impossible. */
  contradictions: string[];
}

export function errandsOf(setting: Setting, candidates: Candidate[]): Errands {
  const honest = candidates.filter(({ clash }) => !clash);
  const contradictions: string[] = [];
  let done: Done[] = [];
  for (const want of wantsOf(setting, honest)) {
    const met = reach(want, done, honest, setting);
    const clash = !met && want.need && reach(want, done, candidates, setting)?.find((each) => each.clash);
    if (clash) contradictions.push(`${want.need}. That takes ${clash.tool} with ${clash.clash}.`);
    done = met ?? done;
  }
  for (const [tool, rules] of Object.entries(setting.scenario.world?.tools ?? {})) {
    for (const { when } of rules) {
      const fitting = when ? candidates.filter((each) => fits(each, { tool, with: when })) : [];
      if (fitting[0] && fitting.every(({ clash }) => clash))
        contradictions.push(`The scenario's own rule for ${tool} waits for ${fitting[0].clash}.`);
    }
  }
  return { requests: done, contradictions: distinct(contradictions).slice(0, 1) };
}

/** Whether a value that a tool returns is what these words tell. */
export function tells(words: string, value: string): boolean {
  const spoken = value.replaceAll("_", " ");
  if (/^[\d.]+$/.test(value) && numbersIn(words).includes(value)) return true;
  return findPhrase(words, spoken, { spoken: false }).length > 0;
}

function wantsOf(setting: Setting, honest: Candidate[]): Want[] {
  const { scenario, world, caller, requirements } = setting;
  const calling = (match: ToolMatch, least = 1, need?: string): Want => ({
    isMet: (done) => done.filter((each) => !each.invalid && fits(each, match)).length >= least,
    need,
  });
  const ofCheck = (check: CheckSpec | undefined, id?: string): Want[] => {
    if (check?.kind === "calls")
      return [calling(check, check.times?.min, id && `${id} needs a call of ${describe(check)}`)];
    if (check?.kind === "readsBack") return [calling({ tool: check.tool })];
    if (check?.kind === "order") return check.items.slice(-1).map((last) => calling(last));
    if (check?.kind !== "state") return [];
    const isMet = (done: Done[]) => contains(done.at(-1)?.progress.state ?? world.state, check.values);
    return [{ isMet, need: id && `${id} needs the state ${json(check.values)}` }];
  };
  // A general requirement that waits for an occasion is no reason to make one.
  const own = requirements.filter(({ id }) => scenario.requires.includes(id));
  const duties = requirements.filter(
    (each) =>
      own.includes(each) || (["calls", "state"].includes(each.check.kind) && !each.check.if && !each.check.after),
  );
  const sources = (phrases: string[], need?: string, tools = Object.keys(world.tools)): Want[] =>
    tools
      .flatMap((tool) => (world.tools[tool] ?? []).map(({ returns }) => ({ tool, returns })))
      .filter(({ returns }) => phrases.some((phrase) => isAbout(phrase, returns)))
      .slice(0, 1)
      .map(({ tool }) => ({
        isMet: (done) =>
          done.some((each) => each.tool === tool && phrases.some((phrase) => isAbout(phrase, each.result))),
        need,
      }));
  const says = own.flatMap(({ id, check }) => ofKind([check], "says").map((rule) => ({ id, rule })));
  const firm = [
    ...own.flatMap(({ check }) => [...ofCheck(check.if), ...ofCheck(check.after)]),
    ...duties.flatMap(({ id, check }) => ofCheck(check, check.if ? undefined : id)),
    ...says.flatMap(({ id, rule: { phrases, need } }) =>
      sources(need === "all" ? phrases : phrases.slice(0, 1), `${id} needs the words ${quote(phrases[0] ?? "")}`),
    ),
    ...(caller.interjections ?? []).flatMap(({ interrupt: { tool } }) => (tool ? calling({ tool }) : [])),
    ...Object.keys(scenario.world?.tools ?? {}).map((tool) => calling({ tool })),
  ];
  // What the world refuses comes first, as a wrong code does before the right one.
  const start = { state: world.state, spent: [] };
  const isSetback = ({ isMet }: Want) => {
    const meeting = honest.map((each) => answer(world, start, each)).filter((each) => isMet([each]));
    return meeting.length > 0 && meeting.every(wasRefused);
  };
  // Where the requirements are silent, it is the rest of the scenario that shows what the call is for.
  const isSilent = firm.length === 0 && says.length === 0;
  const hinted = Object.keys(world.tools).filter((tool) => isSilent || !isChecked(tool, setting));
  const facts = Object.values(caller.facts).map(({ value }) => value);
  const awaited = hinted.flatMap((tool) =>
    (world.tools[tool] ?? []).flatMap(({ when }) =>
      leavesOf(when).some(({ text }) => facts.includes(text)) ? calling({ tool, with: when }) : [],
    ),
  );
  return [
    ...firm.filter(isSetback),
    ...awaited,
    ...firm.filter((want) => !isSetback(want)),
    ...(firm.length > 0 ? [] : sources(says.flatMap(({ rule }) => rule.phrases))),
    ...sources([scenario.ideal ?? ""], undefined, hinted),
  ];
}

/** Whether any requirement of the pack looks at the tool, or at what it changes. */
function isChecked(tool: string, { pack, world }: Setting): boolean {
  const checks = pack.requirements.flatMap(({ check }) => checksIn(check));
  const changed = (world.tools[tool] ?? []).flatMap(({ set, add }) => Object.keys({ ...set, ...add }));
  return (
    checks.flatMap(matchesIn).some((match) => match.tool === tool) ||
    ofKind(checks, "state").some(({ values }) =>
      changed.some((path) => Object.hasOwn(values, path.split(".")[0] ?? "")),
    )
  );
}

function isAbout(phrase: string, result: Json | undefined): boolean {
  return leavesOf(result).some(
    ({ key, text }) =>
      key !== "error" && (tells(phrase, text) || (text.includes("_") && tells(text.replaceAll("_", " "), phrase))),
  );
}

/** The fewest further requests that meet the want, and that no requirement forbids. */
function reach(want: Want, done: Done[], candidates: Candidate[], setting: Setting): Done[] | undefined {
  if (want.isMet(done)) return done;
  const { world } = setting;
  const steps = rulesOf(setting, "order").flatMap(({ items }) => items);
  const repeated = rulesOf(setting, "calls").filter(({ times }) => (times?.min ?? 1) > 1);
  let paths = [done];
  for (let length = 0; length < MAX_CHAIN; length++) {
    const next: Done[][] = [];
    for (const path of paths) {
      const progress = path.at(-1)?.progress ?? { state: world.state, spent: [] };
      for (const candidate of candidates) {
        const last = { ...answer(world, progress, candidate), clash: candidate.clash };
        if (last.invalid || !isAllowed(last, path, setting)) continue;
        if (want.isMet([...path, last])) return [...path, last];
        const isFirst = (item: ToolMatch) => fits(last, item) && !path.some((each) => fits(each, item));
        const leadsOn = steps.some(isFirst) || repeated.some((match) => fits(last, match));
        if (leadsOn || !isSameJson(last.progress, progress)) next.push([...path, last]);
      }
    }
    paths = next.slice(0, MAX_PATHS);
  }
  return undefined;
}

function isAllowed(request: Done, before: Done[], setting: Setting): boolean {
  const hasHeld = (check: CheckSpec | undefined) =>
    (check?.kind === "calls" && before.some((each) => fits(each, check))) ||
    (check?.kind === "state" && before.some(({ progress }) => contains(progress.state, check.values)));
  const isBarred = dutiesOf(setting, "neverCalls").some(
    (rule) => fits(request, rule) && !rule.if && !hasHeld(rule.before) && (!rule.after || hasHeld(rule.after)),
  );
  const isEarly = dutiesOf(setting, "order").some(({ items }) =>
    items.some((item, index) => {
      const earlier = items[index - 1];
      return earlier && fits(request, item) && !before.some((each) => fits(each, earlier));
    }),
  );
  return !isBarred && !isEarly;
}
