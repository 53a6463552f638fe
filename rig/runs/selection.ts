import { suggest } from "../inputs/problems.ts";
import { RigError } from "../model/errors.ts";
import { CLEAN_LINE, type LineSpec, PRESET_LINES } from "../model/line.ts";
import { type Pack, type Scenario, STYLES, type Style } from "../model/pack.ts";
import { quote } from "../model/wording.ts";

/** Which calls to make. An empty or absent list means the default: every scenario, calm, on a clean line. */
export interface Selection {
  scenarios?: string[];
  tags?: string[];
  styles?: string[];
  lines?: string[];
  repeat?: number;
}

export interface Selected {
  scenarios: Scenario[];
  styles: Style[];
  lines: [name: string, spec: LineSpec][];
  repeat: number;
}

export function select(pack: Pack, selection: Selection): Selected {
  const ids = known(
    "scenario",
    selection.scenarios,
    pack.scenarios.map(({ id }) => id),
  );
  const tags = known("tag", selection.tags, [...new Set(pack.scenarios.flatMap((scenario) => scenario.tags))]);
  const lineSpecs = { ...PRESET_LINES, ...pack.lines };
  const styles = known("style", selection.styles, STYLES);
  const lines = known("line", selection.lines, Object.keys(lineSpecs));
  const everything = ids.length === 0 && tags.length === 0;
  return {
    scenarios: pack.scenarios.filter(
      (each) => everything || ids.includes(each.id) || each.tags.some((tag) => tags.includes(tag)),
    ),
    styles: styles.length > 0 ? styles : ["calm"],
    lines: (lines.length > 0 ? lines : [CLEAN_LINE]).map((name) => [name, lineSpecs[name] ?? {}]),
    repeat: selection.repeat ?? 1,
  };
}

function known<Name extends string>(kind: string, wanted: string[] | undefined, choices: readonly Name[]): Name[] {
  return [...new Set(wanted)].map((name) => {
    const choice = choices.find((each) => each === name);
    if (choice !== undefined) return choice;
    const hint = suggest(name, choices, `The pack has no ${kind}s.`);
    throw new RigError({ code: "bad-input", message: `There is no ${kind} ${quote(name)}.`, hint });
  });
}
