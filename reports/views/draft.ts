import type { Outcome, Sentence } from "../../rig/draft/outcome.ts";
import { count, quote } from "../../rig/model/wording.ts";

export interface DraftSection {
  title: string;
  note: string;
  /** What each is about, and what there is to say of it. */
  rows: [string, string][];
}

const CHANGES = {
  added: () => "Added.",
  removed: () => "Removed.",
  changed: (why: string) => `Changed: ${why}.`,
  review: (why: string) => `Review it: the draft would have changed ${why}, and your version stands.`,
};

const KEPT = {
  edited: "You changed it, and the draft now has something else.",
  deleted: "You deleted it, and the draft has changed it since.",
  "edited-and-withdrawn": "The draft no longer has it. It stays because you changed it.",
  "in-use": "The draft no longer has it. It stays because your pack uses it.",
};

export function draftHeadline({ scenarios, requirements, sentences }: Outcome): string {
  const exploratory = scenarios.filter((each) => each.exploratory).length;
  const tested = sentences.filter((each) => each.requirements.length > 0).length;
  return (
    `${count(scenarios.length, "scenario")} (${exploratory} exploratory) and ${count(requirements, "requirement")}, ` +
    `for ${tested} of the brief's ${count(sentences.length, "sentence")}.`
  );
}

export function draftSource({ model, isSkeleton }: Outcome): string {
  if (!model)
    return isSkeleton
      ? "This is only a skeleton. To have the brief read, give --agent an agent file that has `models`."
      : "No model was asked this time.";
  const { requests = 0, inputTokens = 0, outputTokens = 0 } = model.usage;
  const used = `${model.name} was sent ${count(requests, "request")}: ${inputTokens} tokens in, ${outputTokens} out.`;
  return isSkeleton ? `${used} Too little of what it wrote was usable, so this is only a skeleton.` : used;
}

/** Those that have anything to say, the most pressing first. */
export function draftSections({ changes, sentences, assumptions, dropped, proof }: Outcome): DraftSection[] {
  const about = (say: (sentence: Sentence) => string | undefined | false) =>
    sentences.flatMap((sentence): [string, string][] => {
      const said = say(sentence);
      return said ? [[`line ${sentence.line}`, `${quote(sentence.text, 200)} ${said}`]] : [];
    });
  const sections: DraftSection[] = [
    {
      title: "Scenarios affected",
      note: "by this draft",
      rows: changes?.affected.map(({ id, change, why }) => [id, CHANGES[change](why)]) ?? [],
    },
    {
      title: "Your version stands",
      note: "against a change in the draft",
      rows: changes?.kept.map(({ path, why }) => [path.join("."), KEPT[why]]) ?? [],
    },
    { title: "Not tested, or only in part", note: "sentences of the brief", rows: about(({ gap }) => gap) },
    {
      title: "The prompt departs from the brief",
      note: "as the model reads it; the pack follows the brief",
      rows: about(({ prompt }) => prompt && departure(prompt)),
    },
    {
      title: "Dropped",
      note: "drafting again tries these again",
      rows: dropped.map(({ what, reason }) => [what, reason]),
    },
    {
      title: "To confirm",
      note: "delete each one's comment in the pack when you have",
      rows: assumptions.map(({ about, text }) => [about, text]),
    },
    {
      title: "Not proved",
      note: "sidetone prove gives each cure",
      rows: proof.gaps.map(({ severity, message }) => [severity, message]),
    },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

function departure({ says, quote: quoted = "" }: NonNullable<Sentence["prompt"]>): string | undefined {
  const differs = `The prompt has ${quote(quoted, 200)}`;
  return { same: undefined, differs, nothing: "The prompt omits it.", unknown: "It could not be compared." }[says];
}

/** For each axis, the values that some scenario reaches. */
export function draftCoverage({ proof }: Outcome): [string, string][] {
  return proof.coverage.axes.map(({ title, values }) => {
    const reached = values.filter(({ scenarios }) => scenarios.length > 0).map(({ value }) => value);
    return [title, reached.join(", ") || "none"];
  });
}
