import { Document, isCollection, isMap, isPair, isScalar, isSeq, type Node, Scalar, visit } from "yaml";
import { given } from "../../inputs/schema/shapes.ts";
import { unquoted } from "../../inputs/yaml/tree.ts";
import type { JsonObject } from "../../model/values.ts";
import { type Draft, type DraftedTool, living } from "../draft.ts";
import { oneLine } from "../inputs/brief.ts";
import { print } from "./print.ts";

const WIDTH = 120;
/** Their values stay in block style however short they are. */
const BLOCKS = /^(?:world|tools|rules|requirements|scenarios|caller|facts|replies|properties|order)$/;
const HEADER = [
  "Drafted by `sidetone draft`. draft.md lists what to confirm, and what this pack does not test.",
  "Edit it freely: drafting again keeps your changes, comments and deletions.",
];

function worldOf({ tools }: Draft): JsonObject | undefined {
  const state = Object.fromEntries(tools.flatMap((tool) => Object.entries(tool.state ?? {})));
  const entries = tools.map((tool) => [
    tool.name,
    given({ description: tool.description, parameters: tool.parameters, rules: rulesOf(tool) }),
  ]);
  const world = {
    ...(Object.keys(state).length > 0 && { state }),
    ...(tools.length > 0 && { tools: Object.fromEntries(entries) }),
  };
  return Object.keys(world).length > 0 ? world : undefined;
}

function rulesOf({ rules, result }: DraftedTool): JsonObject[] {
  return rules ?? [{ returns: result ?? { ok: true } }];
}

/** The draft as a pack file. All text goes through the YAML writer, so none of it can become a key. */
export function render(whole: Draft): string {
  const draft = living(whole);
  const { requirements } = draft;
  const pack = {
    name: draft.name,
    world: worldOf(draft),
    requirements:
      requirements.length > 0 ? Object.fromEntries(requirements.map(({ id, written }) => [id, written])) : undefined,
    scenarios: draft.scenarios.map(({ id, written }) => ({ id, ...written })),
  };
  const document = new Document(pack, { aliasDuplicateObjects: false });
  style(document);
  document.commentBefore = ` yaml-language-server: $schema=${oneLine(draft.editorSchema)}\n${comment(HEADER)}`;
  const confirm = (assumptions: string[] = []) => assumptions.map((text) => `To confirm: ${text}`);
  annotate(document.contents, () => []);
  annotate(document.getIn(["world", "tools"]), (name) =>
    confirm(draft.tools.find((tool) => tool.name === name)?.assumptions),
  );
  annotate(document.get("requirements"), (id) => {
    const { source, assumptions } = requirements.find((each) => each.id === id) ?? {};
    return [...(source ? [`The brief: “${source.text}”`] : []), ...confirm(assumptions)];
  });
  annotate(document.get("scenarios"), (id) => confirm(draft.scenarios.find((each) => each.id === id)?.assumptions));
  return print(document);
}

function style(document: Document): void {
  visit(document, {
    Scalar(_, node, path) {
      if (typeof node.value !== "string") return;
      // The pack's reader doubts a bare phrase in a list of sayings, and has its own idea of a flag or a number.
      const isSaying = isSeq(path.at(-1)) && keyAbove(path, 2) === "say";
      if (isSaying || typeof unquoted(node.value) !== "string" || /^[“‘]|#/.test(node.value))
        node.type = Scalar.QUOTE_DOUBLE;
    },
    Collection(_, node, path) {
      const isEntry = [2, 3].some((up) => /^(?:requirements|scenarios|tools)$/.test(keyAbove(path, up) ?? ""));
      const isBlock = path.length === 1 || isEntry || BLOCKS.test(keyAbove(path, 1) ?? "");
      const indent = 2 * path.filter(isCollection).length + (keyAbove(path, 1)?.length ?? 0);
      const fits = indent + JSON.stringify(node.toJSON()).length + 2 * node.items.length < WIDTH;
      const isWords = isSeq(node) && node.items.every(isScalar) && keyAbove(path, 1) !== "say";
      const isInFlow = path.some((above) => isCollection(above) && above.flow);
      node.flow = isInFlow || node.items.length === 0 || (!isBlock && (fits || isWords));
    },
  });
}

function keyAbove(path: readonly unknown[], steps: number): string | undefined {
  const pair = path.at(-steps);
  return isPair(pair) ? String(pair.key) : undefined;
}

/** Sets the entries of a collection apart, each under its comment. */
function annotate(collection: unknown, linesOf: (name: string) => string[]): void {
  if (!isCollection(collection)) return;
  for (const [index, item] of collection.items.entries()) {
    const node = (isPair(item) ? item.key : item) as Node;
    node.spaceBefore = index > 0;
    node.commentBefore = comment(linesOf(String(isMap(node) ? node.get("id") : node)));
  }
}

function comment(lines: string[]): string | undefined {
  const wrapped = lines.flatMap((line) => oneLine(line).match(/\S.{0,109}(?= |$)|\S+/gu) ?? []);
  // Editors obey such a line wherever it stands.
  const safe = wrapped.map((line) => line.replace(/^(?=yaml-language-server|\$schema)/i, "… "));
  return safe.map((line) => ` ${line}`).join("\n") || undefined;
}
