// Takes out of a draft whatever rested on something that has changed, so that it is written again.
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../model/values.ts";
import { type Draft, type DraftedRequirement, living, requiresOf, requiring, type Tool } from "./draft.ts";
import { type Brief, keyOf } from "./inputs/brief.ts";
import { isIn, wordsIn, wordsOf } from "./steps/grounds.ts";
import { fitsTools } from "./steps/requirements.ts";
import { standingRequirements } from "./steps/skeleton.ts";
import { impossibilities, type Workbench } from "./workbench.ts";

const PLACEHOLDER = { assumptions: ["Its answer is a placeholder."] };

/** Without `tools`, those of the last draft stay. */
export function withdrawOutdated(bench: Workbench, brief: Brief, tools: Tool[] = bench.draft.tools): void {
  const { draft } = bench;
  const keys = new Set(brief.statements.map(keyOf));
  const known = [...draft.read, ...draft.requirements.flatMap(({ source }) => source?.statement ?? [])];
  const [gone, current] = [known.filter((key) => !keys.has(key)).join(" "), wordsOf(brief)];
  // Such as the old fee, which a tool may answer and a scenario listen for.
  const isLost = (text: string) => gone !== "" && isIn(gone, text) && !isIn(current, text);
  const hasLostFigure = (value: Json = null) => (JSON.stringify(value).match(/\d+(?:\.\d+)?/g) ?? []).some(isLost);

  const old = new Map(draft.tools.map((tool) => [tool.name, tool]));
  const stands = ({ name, parameters, result }: Tool) => {
    const was = old.get(name);
    const answers = was?.rules?.map(({ returns = null }) => returns);
    return isDeepStrictEqual([parameters, result], [was?.parameters, was?.result]) && !hasLostFigure(answers);
  };
  const lasting = tools.filter(stands);
  for (const name of old.keys()) if (!lasting.some((tool) => tool.name === name)) withdrawUsers(draft, name);
  draft.tools = tools.map(({ name, description, parameters, result }) => ({
    ...(lasting.some((tool) => tool.name === name) ? old.get(name) : PLACEHOLDER),
    ...{ name, description, parameters, result },
  }));

  const usable = living(draft).tools;
  const unfit = draft.requirements.filter(({ written }) => !fitsTools(written, usable));
  const outdated = draft.requirements
    .filter(({ origin, written: { says } }) => origin === "scenario" && wordsIn(says).some(isLost))
    .map(({ id }) => id);
  const kept = draft.requirements
    .filter(
      (each) =>
        each.origin !== "skeleton" && !unfit.includes(each) && (!each.source || keys.has(each.source.statement)),
    )
    .map(({ heldBack: _triedAgain, ...rest }) => rest);
  const taken = [...bench.authored.requirements, ...kept.map(({ id }) => id)];
  draft.requirements = [...standingRequirements(usable.length > 0).filter(({ id }) => !taken.includes(id)), ...kept];

  // A new tool may make a statement testable that was not.
  const hasNewTool = tools.some(({ name }) => !old.has(name));
  const restsOn = (key: string) => (each: DraftedRequirement) => each.source?.statement === key;
  draft.read = draft.read.filter(
    (key) => keys.has(key) && !unfit.some(restsOn(key)) && (!hasNewTool || kept.some(restsOn(key))),
  );

  const isPresent = (id: string) => draft.requirements.some((each) => each.id === id);
  // The skeleton costs nothing to write again.
  draft.scenarios = draft.scenarios
    .filter(({ origin, aimedAt }) => origin !== "skeleton" && (aimedAt === undefined || isPresent(aimedAt)))
    .filter((each) => !requiresOf(each).some((id) => outdated.includes(id)))
    .map((each) => requiring(each, requiresOf(each).filter(isPresent)));
  withdrawUnrequired(draft);
}

/** What a scenario listens for came from the tool's old answers. */
export function withdrawUsers(draft: Draft, tool: string): void {
  const names = (value: Json | undefined) => JSON.stringify(value ?? null).includes(JSON.stringify(tool));
  const naming = draft.requirements.filter(({ written }) => names(written)).map(({ id }) => id);
  draft.scenarios = draft.scenarios.filter(
    (each) => !names(each.written.world) && !requiresOf(each).some((id) => naming.includes(id)),
  );
}

/** One that the author deleted is remembered, so that its check is not added again under another id. */
export function withdrawUnrequired(draft: Draft): void {
  const needed = new Set([...living(draft).scenarios.flatMap(requiresOf), ...draft.deleted.requirements]);
  draft.requirements = draft.requirements.filter(({ id, origin }) => origin !== "scenario" || needed.has(id));
}

/** Scenarios that this draft's changes have made impossible. One that was so already is the author's affair. */
export async function withdrawBroken(bench: Workbench): Promise<void> {
  const { draft, around } = bench;
  const drafted = living(draft).scenarios.filter(({ origin }) => origin === "model");
  if (drafted.length === 0) return;
  const [now, before] = [bench.pack(), around.own === undefined ? undefined : around.parse(around.own).pack];
  if (isDeepStrictEqual([now.requirements, now.world], [before?.requirements, before?.world])) return;
  for (const { id } of drafted) {
    if (impossibilities(await bench.proveOne(now, id), id).length === 0) continue;
    if (before && impossibilities(await bench.proveOne(before, id), id).length > 0) continue;
    draft.scenarios = draft.scenarios.filter((each) => each.id !== id);
  }
  withdrawUnrequired(draft);
}
