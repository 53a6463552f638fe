import { suggest } from "../inputs/problems.ts";
import { RigError } from "../model/errors.ts";
import { CLEAN_LINE, type LineSpec, PRESET_LINES } from "../model/line.ts";
import { type Pack, type Scenario, STYLES, type Style } from "../model/pack.ts";
import { list, quote } from "../model/wording.ts";

/** Which calls to make. An empty or absent list means the default: every scenario but the holdout, calm, on a clean line. */
export interface Selection {
  scenarios?: string[];
  tags?: string[];
  styles?: string[];
  lines?: string[];
  repeat?: number;
  quick?: boolean;
  tools?: string[];
  full?: boolean;
  sweep?: string;
}

export interface Selected {
  scenarios: Scenario[];
  styles: Style[];
  lines: [name: string, spec: LineSpec][];
  repeat: number;
}

export function select(pack: Pack, selection: Selection): Selected {
  refuseContradictions(selection);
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
  const wanted = pack.scenarios.filter(
    (each) => everything || ids.includes(each.id) || each.tags.some((tag) => tags.includes(tag)),
  );
  return {
    scenarios: selection.full ? wanted : withoutHoldout(wanted, ids),
    styles: selection.full ? [...STYLES] : styles.length > 0 ? styles : ["calm"],
    lines: (lines.length > 0 ? lines : [CLEAN_LINE]).map((name) => [name, lineSpecs[name] ?? {}]),
    repeat: selection.repeat ?? 1,
  };
}

function refuseContradictions({ quick, full, scenarios, tags, styles, tools, sweep }: Selection): void {
  const refuse = (message: string, hint: string): never => {
    throw new RigError({ code: "bad-input", message, hint });
  };
  const narrowing = scenarios?.length ? "--scenario" : tags?.length ? "--tag" : undefined;
  const notFull = narrowing ?? (styles?.length ? "--style" : undefined);
  const notQuick = narrowing ?? (sweep === undefined ? undefined : "--sweep");
  if (quick && full) refuse("A check cannot be both quick and full.", "Give --quick or --full.");
  if (full && notFull) refuse("A full check runs every scenario and style.", `Leave out ${notFull}, or --full.`);
  if (quick && notQuick) refuse("A quick check chooses its own calls.", `Leave out ${notQuick}, or --quick.`);
  if (tools?.length && !quick) refuse("--tool tells a quick check what has changed.", "Add --quick.");
}

function withoutHoldout(wanted: Scenario[], named: string[]): Scenario[] {
  const open = wanted.filter(({ holdout }) => !holdout);
  const refused = wanted.filter(({ id, holdout }) => holdout && (open.length === 0 || named.includes(id)));
  if (refused.length === 0) return open;
  throw new RigError({
    code: "bad-input",
    message: `${list(refused.map(({ id }) => id))} ${refused.length > 1 ? "are" : "is"} in the holdout, which runs only in a full check.`,
    hint: "Run the pack with --full. To work on a scenario, take `holdout: true` off it.",
  });
}

export function known<Name extends string>(
  kind: string,
  wanted: string[] | undefined,
  choices: readonly Name[],
): Name[] {
  return [...new Set(wanted)].map((name) => {
    const choice = choices.find((each) => each === name);
    if (choice !== undefined) return choice;
    const hint = suggest(name, choices, `The pack has no ${kind}s.`);
    throw new RigError({ code: "bad-input", message: `There is no ${kind} ${quote(name)}.`, hint });
  });
}
