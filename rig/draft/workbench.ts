import type { LoadedPack } from "../inputs/load-pack.ts";
import { InputError } from "../inputs/problems.ts";
import type { Pack } from "../model/pack.ts";
import type { Proof } from "../model/proof.ts";
import type { Draft, DraftedScenario } from "./draft.ts";
import { type Merged, merge, namesIn } from "./yaml/merge.ts";
import { render } from "./yaml/render.ts";

export interface Surroundings {
  /** The author's pack file, if there is one. */
  own?: string;
  parse(text: string): LoadedPack;
  prove(pack: Pack): Promise<Proof>;
  /** Called after each step, so that a draft which is killed loses one step at most. */
  save(draft: Draft): Promise<void>;
  tell(news: string): void;
}

/** Stands in a pack that has no scenario yet. */
export const PROBE: DraftedScenario = {
  id: "draft.probe",
  origin: "skeleton",
  written: { caller: { script: ["Hello, I need some help.", "Goodbye."] } },
  assumptions: [],
};

/** A draft in the making. Whatever is tried on it is tried with the author's edits in place. */
export class Workbench {
  readonly draft: Draft;
  readonly around: Surroundings;
  /** What was asked for in this draft and not had, by the statement's key, the tool's name or the scenario's id. */
  readonly dropped: Record<"statements" | "tools" | "scenarios", Map<string, string>>;
  /** The ids of what the author added. */
  readonly authored: Draft["deleted"];

  constructor(draft: Draft, around: Surroundings, dropped?: Workbench["dropped"]) {
    this.dropped = dropped ?? { statements: new Map(), tools: new Map(), scenarios: new Map() };
    this.draft = draft;
    this.around = around;
    const [base, own] = [namesIn(draft.base), namesIn(around.own ?? draft.base)];
    this.authored = { ...own };
    for (const section of ["tools", "requirements", "scenarios"] as const) {
      const gone = new Set([...draft.deleted[section], ...base[section]]);
      draft.deleted[section] = [...gone].filter((name) => !own[section].includes(name));
      this.authored[section] = own[section].filter((name) => !base[section].includes(name));
    }
  }

  /** The pack file that the draft would give with these changes. */
  compose(changes: Partial<Draft> = {}): Merged {
    const { own } = this.around;
    const text = render({ ...this.draft, ...changes });
    return own === undefined ? { text, kept: [] } : merge(this.draft.base, own, text);
  }

  /** That pack, or what is wrong with it. */
  read(changes: Partial<Draft>): Pack | string[] {
    try {
      return this.around.parse(this.compose(changes).text).pack;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return error.problems.map(({ cause }) => cause);
    }
  }

  /** The pack as it stands. */
  pack(): Pack {
    const { pack } = this.around.parse(this.compose({ scenarios: [...this.draft.scenarios, PROBE] }).text);
    return { ...pack, scenarios: pack.scenarios.filter(({ id }) => id !== PROBE.id) };
  }

  proveOne(pack: Pack, id: string): Promise<Proof> {
    const scenarios = pack.scenarios.filter((each) => each.id === id);
    const requirements = pack.requirements.filter((each) => each.general || scenarios[0]?.requires.includes(each.id));
    return this.around.prove({ ...pack, scenarios, requirements });
  }

  /** `wanted`, or the first like it that no requirement has. */
  freeId(wanted: string, others: { id: string }[] = []): string {
    const taken = new Set([
      ...this.authored.requirements,
      ...[...this.draft.requirements, ...others].map(({ id }) => id),
    ]);
    let id = wanted;
    for (let n = 2; taken.has(id); n++) id = `${wanted}-${n}`;
    return id;
  }

  save(): Promise<void> {
    return this.around.save(this.draft);
  }
}

/** Why no agent could pass the scenario, if none could. */
export function impossibilities({ gaps }: Proof, id: string): string[] {
  return gaps
    .filter(({ kind, scenarios }) => (kind === "unpassable" || kind === "contradiction") && scenarios.includes(id))
    .map(({ message }) => message);
}
