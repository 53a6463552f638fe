// The steps of a draft, in order. Each does only what the last draft left undone, or what a change has undone since.
import { isDeepStrictEqual } from "node:util";
import { RigError } from "../model/errors.ts";
import type { Asker } from "./asking/asker.ts";
import { living, requiresOf, requiring, type Tool } from "./draft.ts";
import { keyOf } from "./inputs/brief.ts";
import { comparePrompt } from "./steps/prompt.ts";
import { draftRequirements, fitsTools } from "./steps/requirements.ts";
import { draftScenarios, refreshCopies, type Wishes } from "./steps/scenarios.ts";
import { draftSkeleton, standingRequirements } from "./steps/skeleton.ts";
import { draftWorld, settleGates } from "./steps/world.ts";
import { impossibilities, type Workbench } from "./workbench.ts";
import { namesIn } from "./yaml/merge.ts";

export interface Order extends Wishes {
  /** Without them, those of the last draft stay. */
  tools?: Tool[];
}

/** Brings the draft up to date. If the model stops answering, it finishes with what it has, and gives the error. */
export async function drafting(
  bench: Workbench,
  order: Order,
  asker: Asker | undefined,
): Promise<RigError | undefined> {
  const { draft } = bench;
  withdraw(bench, order);
  let stopped: RigError | undefined;
  try {
    if (asker) {
      await draftRequirements(bench, order.brief, asker);
      await draftWorld(bench, order.brief, asker);
      settleGates(bench);
      await withdrawBroken(bench);
      await draftScenarios(bench, order, asker);
      if (order.prompt) await comparePrompt(bench, order.prompt, asker);
    }
  } catch (error) {
    if (!(error instanceof RigError) || !["provider", "provider-refused", "interrupted"].includes(error.code))
      throw error;
    stopped = error;
  }
  settleGates(bench);
  await refreshCopies(bench);
  if (draft.scenarios.some(({ origin }) => origin === "model"))
    draft.scenarios = draft.scenarios.filter(({ origin }) => origin !== "skeleton");
  else await draftSkeleton(bench);
  dropUnrequired(bench);
  await holdBack(bench);
  return stopped;
}

/** Takes out what rested on a statement or a tool that is gone, or has changed. */
function withdraw(bench: Workbench, { brief, tools = bench.draft.tools }: Order): void {
  const { draft } = bench;
  const old = new Map(draft.tools.map((tool) => [tool.name, tool]));
  const isSame = ({ name, parameters, result }: Tool) =>
    isDeepStrictEqual([parameters, result], [old.get(name)?.parameters, old.get(name)?.result]);
  const placeholder = { assumptions: ["Its answer is a placeholder."] };
  const changed = [...old.keys()].filter((name) => !tools.some((tool) => tool.name === name && isSame(tool)));
  draft.tools = tools.map((tool) => (isSame(tool) ? { ...old.get(tool.name), ...tool } : { ...tool, ...placeholder }));
  const usable = living(draft).tools;
  const keys = new Set(brief.statements.map(keyOf));
  const unfit = draft.requirements.filter(({ written }) => !fitsTools(written, usable));
  const kept = draft.requirements
    .filter(
      (each) =>
        each.origin !== "skeleton" && !unfit.includes(each) && (!each.source || keys.has(each.source.statement)),
    )
    .map(({ heldBack: _triedAgain, ...rest }) => rest);
  const standing = standingRequirements(usable.length > 0).filter(
    ({ id }) => ![...bench.authored.requirements, ...kept.map((each) => each.id)].includes(id),
  );
  draft.requirements = [...standing, ...kept];
  // A new tool may make a statement testable that was not.
  const hasNewTool = tools.some(({ name }) => !old.has(name));
  const rests = (key: string) => (each: (typeof kept)[number]) => each.source?.statement === key;
  draft.read = draft.read.filter(
    (key) => keys.has(key) && !unfit.some(rests(key)) && (!hasNewTool || kept.some(rests(key))),
  );
  const ids = new Set(draft.requirements.map(({ id }) => id));
  draft.scenarios = draft.scenarios
    .filter(({ aimedAt }) => aimedAt === undefined || ids.has(aimedAt))
    .filter(({ id, origin, written }) => {
      if (origin === "skeleton")
        return id === "greeting" ? usable.length === 0 : !changed.some((name) => id === `uses-${name}`);
      const own = Object.keys((written.world as { tools?: object } | undefined)?.tools ?? {});
      return !own.some((name) => changed.includes(name));
    })
    .map((each) =>
      requiring(
        each,
        requiresOf(each).filter((id) => ids.has(id)),
      ),
    );
  dropUnrequired(bench);
}

/** A scenario that this draft's changes have spoilt is written again. One that was so already is the author's affair. */
async function withdrawBroken(bench: Workbench): Promise<void> {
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
}

function dropUnrequired({ draft }: Workbench): void {
  const required = new Set(living(draft).scenarios.flatMap(requiresOf));
  draft.requirements = draft.requirements.filter(
    ({ id, origin }) => origin !== "scenario" || required.has(id) || draft.deleted.requirements.includes(id),
  );
}

/** A new requirement that nothing puts to the test would only look like a check. */
async function holdBack(bench: Workbench): Promise<void> {
  const { draft } = bench;
  const settled = namesIn(draft.base).requirements;
  const fresh = living(draft).requirements.filter(({ id }) => !settled.includes(id));
  if (fresh.length === 0) return;
  const { gaps } = await bench.around.prove(bench.pack());
  for (const requirement of fresh) {
    const gap = gaps.find(
      ({ kind, requirement: id }) => id === requirement.id && (kind === "no-scenario" || kind === "cannot-fail"),
    );
    if (gap)
      requirement.heldBack = bench.dropped.scenarios.has(`for-${requirement.id}`)
        ? `No scenario could be written for ${requirement.id}.`
        : gap.message;
  }
}
