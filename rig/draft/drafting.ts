// The steps of a draft, in order. Each does only what the last draft left undone, or what a change has undone since.
import { RigError } from "../model/errors.ts";
import type { Asker } from "./asking/asker.ts";
import { living, type Tool } from "./draft.ts";
import { comparePrompt } from "./steps/prompt.ts";
import { draftRequirements } from "./steps/requirements.ts";
import { draftScenarios, refreshCopies, type Wishes } from "./steps/scenarios.ts";
import { draftSkeleton } from "./steps/skeleton.ts";
import { draftWorld, settleGates } from "./steps/world.ts";
import { withdrawBroken, withdrawOutdated, withdrawUnrequired } from "./withdraw.ts";
import type { Workbench } from "./workbench.ts";
import { namesIn } from "./yaml/merge.ts";

export interface Order extends Wishes {
  tools?: Tool[];
}

/** Brings the draft up to date. If the model stops answering, it finishes with what it has, and gives the error. */
export async function drafting(
  bench: Workbench,
  order: Order,
  asker: Asker | undefined,
): Promise<RigError | undefined> {
  const { draft } = bench;
  withdrawOutdated(bench, order.brief, order.tools);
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
  withdrawUnrequired(draft);
  if (!draft.scenarios.some(({ origin }) => origin === "model")) await draftSkeleton(bench);
  await holdBack(bench);
  return stopped;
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
