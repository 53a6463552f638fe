// Brings other packs' scenarios and requirements into a pack.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { distinct } from "../../model/collections.ts";
import { laidOver } from "../../model/laid-over.ts";
import type { Pack, Scenario } from "../../model/pack.ts";
import { quote } from "../../model/wording.ts";
import { InputError, suggest } from "../problems.ts";
import { readInput } from "../read-file.ts";
import { given } from "../schema/shapes.ts";
import type { Source } from "../yaml/source.ts";
import { type Path, textsIn, valueAt } from "../yaml/tree.ts";

const MAX_INCLUDED = 50;

export interface Nesting {
  /** The files that led to this one. */
  includers: string[];
  /** All that have been included so far, at any depth. */
  files: string[];
}

export interface Guest {
  pack: Pack;
  /** Where it is named. */
  path: Path;
}

type Parse = (nesting: Nesting, text: string, file: string) => { pack: Pack };

/** Reads the packs under `include`. A path starts from the including file, and wins over a shipped pack's name. */
export function guestsOf(source: Source, nesting: Nesting, shipped: string | undefined, parse: Parse): Guest[] {
  return [...textsIn(valueAt(source.tree, ["include"]), ["include"])].map(([name, path]) => {
    const refuse = (cause: string, cure: string) => new InputError([source.at(path, { cause, cure })]);
    const names = shipped ? readdirSync(shipped) : [];
    const own = resolve(dirname(source.file), name.replaceAll("\\", "/"));
    const place = [own, ...(shipped && names.includes(name) ? [join(shipped, name)] : [])].find(existsSync);
    if (!place) {
      const near = suggest(name, names);
      const cure = "Give a path from this file, or a shipped pack's name, such as common-situations.";
      throw refuse(`There is no pack ${quote(name)} to include.`, near.endsWith("?") ? near : cure);
    }
    const { file, text } = readInput(place, "pack");
    const includers = [...nesting.includers, existsSync(source.file) ? realpathSync(source.file) : source.file];
    if (includers.includes(realpathSync(file)))
      throw refuse(`Including ${quote(name)} leads back to this pack.`, "Remove one of the includes.");
    if (nesting.files.push(file) > MAX_INCLUDED)
      throw refuse(`A pack includes at most ${MAX_INCLUDED} others, at any depth.`, "Include fewer.");
    return { path, pack: parse({ ...nesting, includers }, text, file).pack };
  });
}

/**
 * A guest's world lies under the host's. Its general requirements stay with its own scenarios, which get the host's too.
 * The host replaces a scenario or a requirement by having one of the same id.
 */
export function withGuests(host: Pack, guests: Guest[], source: Source): Pack {
  return guests.reduce((whole, guest) => joined(whole, guest, host, source), host);
}

function joined(whole: Pack, { pack, path }: Guest, host: Pack, source: Source): Pack {
  const isHosts = (id: string, key: "scenarios" | "requirements") => host[key].some((each) => each.id === id);
  const refuse = (cause: string, cure: string) => new InputError([source.at(path, { cause, cure })]);
  if (pack.language?.tag !== host.language?.tag)
    throw refuse(`${quote(pack.name)} is in another language.`, "Include a translated copy of it.");
  const added = <Item extends { id: string }>(key: "scenarios" | "requirements", items: Item[]) =>
    items.filter((item) => {
      const earlier = whole[key].find(({ id }) => id === item.id);
      if (!earlier || isHosts(item.id, key) || isTwin(earlier, item)) return !earlier;
      throw refuse(
        `Two included packs have different ${key} with the id ${quote(item.id)}.`,
        "Rename one, or give this pack its own of that id, which replaces both.",
      );
    });
  const general = pack.requirements.filter((each) => each.general).map(({ id }) => id);
  const scenarios = pack.scenarios.map(
    (scenario): Scenario => ({ ...scenario, requires: distinct([...general, ...scenario.requires]) }),
  );
  const requirements = pack.requirements.map((each) => ({ ...each, general: false }));
  const kept = whole.scenarios.map((own) => {
    const twin = isHosts(own.id, "scenarios") ? undefined : scenarios.find(({ id }) => id === own.id);
    return twin ? { ...own, requires: distinct([...own.requires, ...twin.requires]) } : own;
  });
  const all = [...kept, ...added("scenarios", scenarios)];
  // One that only a replaced scenario required goes with it.
  const isRequired = ({ id }: { id: string }) => all.some(({ requires }) => requires.includes(id));
  return given({
    ...whole,
    world: laidOver(pack.world, whole.world),
    requirements: [...whole.requirements, ...added("requirements", requirements.filter(isRequired))],
    scenarios: all,
    lines: { ...pack.lines, ...whole.lines },
  });
}

/** A scenario that comes by two ways has gathered other requirements on each. */
function isTwin(a: object, b: object): boolean {
  return JSON.stringify({ ...a, requires: [] }) === JSON.stringify({ ...b, requires: [] });
}
