import { distinct, sum } from "../../rig/model/collections.ts";
import { COMMON_PACK } from "../../rig/model/coverage.ts";
import type { Gap, GapKind, Proof, RequirementProof } from "../../rig/model/proof.ts";
import { count, list, shortList } from "../../rig/model/wording.ts";
import type { Mark } from "./phrases.ts";

export interface GapView extends Pick<Gap, "message" | "cure" | "scenarios"> {
  mark: Mark;
  /** "In a, b and c.", or nothing. */
  where: string;
  yaml?: string;
}

export interface ProofView {
  mark: Mark;
  label: string;
  headline: string;
  facts: string[];
  /** Only those that have any. */
  sections: { title: string; gaps: GapView[] }[];
  requirements: { id: string; mark: Mark; detail: string }[];
  scenarios: { id: string; mark: Mark; source: string; callId?: string; noticed: string }[];
  /** Each once, with its scenarios. */
  harmless: string[];
  axes: { title: string; share: string; reached: { value: string; scenarios: string[] }[]; missing: string[] }[];
  /** Absent for a copilot. */
  situations?: { share: string; missing: string[]; cure?: { text: string; yaml: string } };
}

const VERDICTS: Record<Proof["verdict"], Pick<ProofView, "mark" | "label">> = {
  proved: { mark: "passed", label: "PROVED" },
  failed: { mark: "failed", label: "NOT PROVED" },
  incomplete: { mark: "inconclusive", label: "INCOMPLETE" },
};

/** In the order in which they are best mended: a title, and what one and several are called. */
const KINDS: Record<GapKind, [title: string, one: string, several: string]> = {
  contradiction: ["Contradictions", "contradiction", "contradictions"],
  unpassable: ["Scenarios that no call passes", "scenario that no call passes", "scenarios that no call passes"],
  survivor: ["Damage that no check noticed", "survivor", "survivors"],
  "cannot-fail": ["Requirements that cannot fail", "requirement that cannot fail", "requirements that cannot fail"],
  "no-scenario": ["Requirements with no scenario", "requirement with no scenario", "requirements with no scenario"],
  untried: ["Not tried", "requirement not tried", "requirements not tried"],
};

const UNPROVED: Record<Exclude<RequirementProof["status"], "proved">, { mark: Mark; detail: string }> = {
  "cannot-fail": { mark: "failed", detail: "No damage makes it fail" },
  "no-scenario": { mark: "failed", detail: "No scenario requires it" },
  untried: { mark: "inconclusive", detail: "Not tried" },
};

export function proofView(proof: Proof): ProofView {
  const { verdict, gaps, scenarios, requirements, coverage } = proof;
  const isCaution = ({ kind, severity }: Gap) => severity === "warning" && kind !== "untried";
  const groups = [
    ...Object.entries(KINDS).map(([kind, words]) => ({
      words,
      own: gaps.filter((gap) => gap.kind === kind && !isCaution(gap)),
    })),
    { words: ["Warnings", "warning", "warnings"] as const, own: gaps.filter(isCaution) },
  ].filter(({ own }) => own.length > 0);
  const found = groups.map(({ words: [, one, several], own }) => count(own.length, one, several));
  const clean = verdict === "proved" ? ["no survivor"] : [];
  const missing = coverage.situations.filter((each) => each.scenarios.length === 0).map(({ title }) => title);
  return {
    ...VERDICTS[verdict],
    headline: `${proof.pack}: ${list([...clean, ...found])}`,
    facts: factsOf(proof),
    sections: groups.map(({ words: [title], own }) => ({ title, gaps: own.map(gapView) })),
    requirements: requirements.map(({ id, status, trippedBy }) =>
      status === "proved"
        ? { id, mark: "passed", detail: `Fails an agent that ${trippedBy?.damage}, in ${trippedBy?.scenario}` }
        : { id, ...UNPROVED[status] },
    ),
    scenarios: scenarios.map(({ id, call, damages, noticed }) => ({
      id,
      mark: gaps.some((gap) => gap.severity === "error" && gap.scenarios.includes(id)) ? "failed" : "passed",
      source: call?.from === "stored" ? `stored, on ${call.channel}` : (call?.from ?? "no passing call"),
      ...(call?.from === "stored" && { callId: call.id }),
      noticed: `${noticed} of ${damages}`,
    })),
    harmless: distinct(scenarios.flatMap((each) => each.harmless)).map((what) => {
      const ids = scenarios.filter(({ harmless }) => harmless.includes(what)).map(({ id }) => id);
      return `An agent that ${what}. In ${shortList(ids)}.`;
    }),
    axes: coverage.axes.map(({ axis, title, values }) => {
      const reached = values.filter((each) => each.scenarios.length > 0);
      return {
        title,
        // A pack's tasks are its own, so none can be missing.
        share: axis === "task" ? String(reached.length) : `${reached.length} of ${values.length}`,
        reached,
        missing: values.filter((each) => !reached.includes(each)).map(({ value }) => value),
      };
    }),
    situations:
      coverage.situations.length === 0
        ? undefined
        : {
            share: `${coverage.situations.length - missing.length} of ${coverage.situations.length}`,
            missing,
            ...(missing.length > 0 && {
              cure: { text: "This line in the pack adds a scenario for each:", yaml: `include: [${COMMON_PACK}]` },
            }),
          },
  };
}

function factsOf({ scenarios, requirements }: Proof): string[] {
  const from = (source: string) => scenarios.filter(({ call }) => call?.from === source).length;
  const [stored, built] = [from("stored"), from("built")];
  const sources = [...(stored > 0 ? [`${stored} stored`] : []), ...(built > 0 ? [`${built} built`] : [])];
  const proved = requirements.filter(({ status }) => status === "proved").length;
  const [noticed, damages] = [sum(scenarios, (each) => each.noticed), sum(scenarios, (each) => each.damages)];
  return [
    `${stored + built} of ${count(scenarios.length, "scenario")} can be passed${sources.length > 0 ? ` (calls: ${list(sources)})` : ""}`,
    `${proved} of ${count(requirements.length, "requirement")} can fail`,
    `${noticed} of ${count(damages, "damaged call")} noticed`,
  ];
}

function gapView({ severity, scenarios, message, cure, suggestion }: Gap): GapView {
  return {
    mark: severity === "error" ? "failed" : "inconclusive",
    ...{ message, cure, scenarios },
    where: scenarios.length > 0 ? `In ${shortList(scenarios, 8)}.` : "",
    ...(suggestion && { yaml: suggestion.yaml.trimEnd() }),
  };
}
