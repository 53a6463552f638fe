// What a draft came to, for its reports.
import { bare } from "../judge/quote.ts";
import type { RigErrorFields } from "../model/errors.ts";
import type { Pack } from "../model/pack.ts";
import type { Proof } from "../model/proof.ts";
import type { Amounts } from "../model/usage.ts";
import { list } from "../model/wording.ts";
import { type Affected, affectedBy } from "./affected.ts";
import { living } from "./draft.ts";
import type { Order } from "./drafting.ts";
import { keyOf, type Statement } from "./inputs/brief.ts";
import { digestOf } from "./steps/prompt.ts";
import type { Workbench } from "./workbench.ts";
import { commentsOf, type Merged } from "./yaml/merge.ts";

export interface Sentence extends Statement {
  /** Those in the pack that rest on it, and that a scenario exercises. */
  requirements: string[];
  /** Why it is not tested, or not wholly. */
  gap?: string;
  /** What the agent's prompt has on the matter. */
  prompt?: { says: "same" | "differs" | "nothing" | "unknown"; quote?: string };
}

export interface Outcome {
  name: string;
  model?: { name: string; usage: Amounts };
  /** Why the model was asked no more. */
  stopped?: RigErrorFields;
  /** No scenario is a model's. */
  isSkeleton: boolean;
  requirements: number;
  scenarios: { id: string; exploratory: boolean }[];
  sentences: Sentence[];
  /** Those whose comments are still in the pack. */
  assumptions: { about: string; text: string }[];
  dropped: { what: string; reason: string }[];
  /** Present when there was a pack already. */
  changes?: { affected: Affected[]; kept: Merged["kept"] };
  proof: Proof;
}

export async function outcomeOf(
  bench: Workbench,
  order: Order,
  merged: Merged,
  pack: Pack,
  before?: Pack,
): Promise<Outcome> {
  const draft = living(bench.draft);
  const commentOn = commentsOf(merged.text);
  const owners = [
    ...draft.requirements.map(({ id, assumptions }) => ({ about: id, assumptions, section: ["requirements"] })),
    ...draft.tools.map(({ name, assumptions = [] }) => ({ about: name, assumptions, section: ["world", "tools"] })),
    ...draft.scenarios.map(({ id, assumptions }) => ({ about: id, assumptions, section: ["scenarios"] })),
  ];
  return {
    name: pack.name,
    isSkeleton: !bench.draft.scenarios.some(({ origin }) => origin === "model"),
    requirements: pack.requirements.length,
    scenarios: pack.scenarios.map(({ id, exploratory = false }) => ({ id, exploratory })),
    sentences: order.brief.statements.map((statement) => sentenceOf(statement, bench, pack, order.prompt)),
    assumptions: owners.flatMap(({ about, assumptions, section }) =>
      assumptions
        .filter((text) => bare(commentOn([...section, about])).includes(bare(text)))
        .map((text) => ({ about, text })),
    ),
    dropped: [
      ...[...bench.dropped.tools].map(([name, reason]) => ({ what: `the answers of ${name}`, reason })),
      ...[...bench.dropped.scenarios].map(([what, reason]) => ({ what, reason })),
    ],
    changes: before && { affected: affectedBy(before, pack, merged.kept), kept: merged.kept },
    proof: await bench.around.prove(pack),
  };
}

function sentenceOf(statement: Statement, { draft, dropped }: Workbench, pack: Pack, prompt?: string): Sentence {
  const key = keyOf(statement);
  const own = draft.requirements.filter(({ source }) => source?.statement === key);
  const gating = pack.scenarios.filter(({ exploratory }) => !exploratory);
  const gaps = own.map(({ id, heldBack }) => {
    const present = pack.requirements.find((each) => each.id === id);
    if (!present) return draft.deleted.requirements.includes(id) || !heldBack ? `You deleted ${id}.` : heldBack;
    if (!gating.some(({ requires }) => present.general || requires.includes(id)))
      return `No scenario that gates has ${id}.`;
    return undefined;
  });
  const untempted = own
    .filter(({ id }, index) => !gaps[index] && dropped.scenarios.has(`for-${id}`))
    .map(({ id }) => id);
  const unread = draft.read.includes(key) ? "The model found nothing in it to test." : "No model has read it.";
  const reasons = [
    dropped.statements.get(key) ?? (own.length === 0 ? unread : undefined),
    ...gaps,
    untempted.length > 0 && `No scenario could be written for ${list(untempted)}.`,
  ];
  const findings = prompt !== undefined && draft.prompt?.digest === digestOf(prompt) ? draft.prompt.findings : [];
  const { says = "unknown", quote } = findings.find((each) => each.statement === key) ?? {};
  return {
    ...statement,
    requirements: own.filter((_, index) => !gaps[index]).map(({ id }) => id),
    gap: reasons.filter(Boolean).join(" ") || undefined,
    prompt: prompt !== undefined && own.length > 0 ? { says, quote } : undefined,
  };
}
