import { draftMarkdown } from "../../reports/files/draft.ts";
import { Asker } from "../../rig/draft/asking/asker.ts";
import { drafting, type Order } from "../../rig/draft/drafting.ts";
import { type Outcome, outcomeOf } from "../../rig/draft/outcome.ts";
import { Workbench } from "../../rig/draft/workbench.ts";
import { render } from "../../rig/draft/yaml/render.ts";
import { fieldsOf, RigError } from "../../rig/model/errors.ts";
import type { Amounts } from "../../rig/model/usage.ts";
import type { ChatModel } from "../../rig/ports/chat-model.ts";
import { packFromText } from "../packs.ts";
import { provePack } from "../prove/prove-pack.ts";
import type { DraftFolder } from "./folder.ts";

export interface DraftOptions {
  /** `usage` grows as the model is asked. */
  model?: { chat: ChatModel; usage: Amounts };
  signal: AbortSignal;
  tell(news: string): void;
}

/** Drafts into the folder. The pack is written once, at the end, and only if it is valid. */
export async function draftPack(
  folder: DraftFolder,
  order: Order,
  { model, signal, tell }: DraftOptions,
): Promise<Outcome> {
  const parse = (text: string) => packFromText(text, folder.pack);
  const own = await folder.readPack();
  if (own !== undefined) parse(own);
  const draft = await folder.open();
  const bench = new Workbench(draft, { own, parse, prove: provePack, save: (done) => folder.save(done), tell });
  const stopped = await drafting(bench, order, model && new Asker(model.chat, draft.round++, signal));
  await bench.save();

  // A slow model leaves the author time to edit.
  const latest = await folder.readPack();
  const before = latest === undefined ? undefined : parse(latest).pack;
  const last = new Workbench(draft, { ...bench.around, own: latest }, bench.dropped);
  const merged = last.compose();
  const pack = last.read({});
  if (Array.isArray(pack)) {
    const reasons = [...(stopped ? [stopped.message] : []), ...bench.dropped.scenarios.values(), ...pack];
    const message = `The draft does not make a valid pack, so ${folder.pack} is as it was. ${reasons[0]}`;
    throw new RigError({
      code: "provider",
      message,
      hint: "What the model wrote is kept. Draft again to go on from it.",
    });
  }
  const outcome: Outcome = {
    ...(await outcomeOf(last, order, merged, pack, before)),
    model: model && { name: model.chat.name, usage: model.usage },
    stopped: stopped && fieldsOf(stopped),
  };
  if (merged.text !== latest) await folder.write(folder.pack, merged.text);
  await folder.save({ ...draft, base: render(draft) });
  await folder.write(folder.notes, draftMarkdown(outcome));
  return outcome;
}
