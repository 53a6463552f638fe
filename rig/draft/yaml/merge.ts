// A three-way merge of pack files. Where the author and the new draft changed the same thing, the author wins.
import { isDeepStrictEqual } from "node:util";
import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { checkKeys } from "../../inputs/pack/checks.ts";
import { fold } from "../../inputs/problems.ts";
import { readSource } from "../../inputs/yaml/source.ts";
import { dataOf, keysAt, textOf, valueAt } from "../../inputs/yaml/tree.ts";
import { isJsonObject, type Json, type JsonObject } from "../../model/values.ts";
import { withLayoutOf } from "./layout.ts";
import { documentOf, print } from "./print.ts";

export interface Merged {
  text: string;
  /** Where the author's version stands against a change in the draft. */
  kept: { path: string[]; why: "edited" | "deleted" | "edited-and-withdrawn" | "in-use" }[];
}

/** One key of a map, or one scenario. `value` has its aliases written out. */
interface Entry {
  item: Pair | YAMLMap;
  node: unknown;
  value: Json | undefined;
}

type Sides = Record<"base" | "ours" | "theirs", Entry | undefined>;

/** `base` is the last draft, `ours` the author's file, and `theirs` the new draft. */
export function merge(base: string | undefined, ours: string, theirs: string): Merged {
  const [before, own, next] = [opened(base ?? "{}"), opened(ours), opened(theirs)];
  const indent = /^\w+:.*\n(?:\s*(?:#.*)?\n)*( {2,8})\w/m.exec(ours.replaceAll("\r", ""))?.[1]?.length;
  const untouched = print(own.document, indent);
  const kept: Merged["kept"] = [];
  const users = new Map<string, string>();
  const isUsed = (name: string, section: string) => {
    if (!users.has(section)) {
      const { scenarios, requirements } = own.document.toJS({ maxAliasCount: -1 });
      users.set(section, JSON.stringify([scenarios, section === "tools" && requirements]));
    }
    return users.get(section)?.includes(JSON.stringify(name));
  };

  function mergeInside(sides: Sides & { ours: Entry }, path: string[]): void {
    const into = sides.ours.node as YAMLMap | YAMLSeq;
    const items = into.items as unknown[];
    const [old, mine, drafted] = [entriesOf(sides.base), entriesOf(sides.ours), entriesOf(sides.theirs)];
    const spelt = (name: string) =>
      mine.get(name) ?? (isOwnKey(path) ? [...mine].find(([key]) => fold(key) === fold(name))?.[1] : undefined);
    // What uses a requirement or a tool is settled before it.
    const names = [
      ...new Set([...(path.length === 0 ? ["scenarios", "requirements"] : []), ...drafted.keys(), ...old.keys()]),
    ];
    // Half of one check and half of another would be neither.
    const check = path.length === 2 && path[0] === "requirements" ? Object.keys(checkKeys) : [];
    const isCheckEdited = check.some((name) => !isDeepStrictEqual(old.get(name)?.value, spelt(name)?.value));
    for (const name of names) {
      const [was, is, will] = [old.get(name), spelt(name), drafted.get(name)];
      const keep = (why: Merged["kept"][number]["why"]) => kept.push({ path: [...path, name], why });
      if (is && will) mergeComment(was, is, will);
      if (isDeepStrictEqual(was?.value, will?.value) && commentsIn(was?.node) === commentsIn(will?.node)) continue;
      if (isCheckEdited && check.includes(name)) keep("edited");
      else if (!is) {
        if (was && will) keep("deleted");
        // A key that the author's map has by `<<` is theirs too.
        else if (will && !(isJsonObject(sides.ours.value) && Object.hasOwn(sides.ours.value, name))) {
          const order = [...drafted.keys()];
          const follower = isSeq(into)
            ? undefined
            : order
                .slice(order.indexOf(name) + 1)
                .map(spelt)
                .find(Boolean);
          items.splice(follower ? items.indexOf(follower.item) : items.length, 0, will.item);
          if (items.length === 1) into.flow = false;
        }
      } else if (canEnter(is, will, was, [...path, name])) {
        mergeInside({ base: was, ours: is, theirs: will }, [...path, name]);
        if ((is.node as YAMLMap).items.length === 0) items.splice(items.indexOf(is.item), 1);
      } else if (!will) {
        if (isEdited(was, is) || commentsIn(was?.item) !== commentsIn(is.item)) keep("edited-and-withdrawn");
        else if (/^(?:requirements|world,tools)$/.test(String(path)) && isUsed(name, String(path.at(-1))))
          keep("in-use");
        else items.splice(items.indexOf(is.item), 1);
      } else if (isDeepStrictEqual(is.value, will.value)) continue;
      else if (name === "requires" && isSeq(is.node) && isSeq(will.node) && !is.node.anchor)
        mergeNames(was, is.node, will.node);
      else if (!isPair(is.item) || isEdited(was, is) || hasInnerComments(is.node)) keep("edited");
      else {
        const { comment, commentBefore } = isNode(is.node) ? is.node : ({} as Node);
        is.item.value = Object.assign(will.node as Node, { comment, commentBefore });
      }
    }
  }

  mergeInside({ base: before.root, ours: own.root, theirs: next.root }, []);
  return { text: withLayoutOf(ours, untouched, print(own.document, indent), indent), kept };
}

function opened(text: string) {
  const document = documentOf(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
  // The parser gives a comment above the first entry to the collection, where it would outlive that entry.
  visit(document, {
    Pair(_, { value }) {
      const first = isCollection(value) && !value.flow ? value.items[0] : undefined;
      const node = isPair(first) ? first.key : first;
      if (!isCollection(value) || !value.commentBefore || !isNode(node)) return;
      node.commentBefore = [value.commentBefore, node.commentBefore].filter(Boolean).join("\n");
      value.commentBefore = undefined;
    },
  });
  const value = dataOf(readSource(text, "pack.yaml").tree);
  return { document, root: { item: document.contents as YAMLMap, node: document.contents, value } };
}

function entriesOf(parent: Entry | undefined): Map<string, Entry> {
  const { node, value } = parent ?? {};
  if (isMap(node) && isJsonObject(value)) {
    return new Map(
      node.items.map((item) => [String(item.key), { item, node: item.value, value: value[String(item.key)] }]),
    );
  }
  if (!isSeq(node) || !Array.isArray(value)) return new Map();
  return new Map(
    node.items.map((item, index) => [
      String((value[index] as JsonObject)?.id),
      { item: item as YAMLMap, node: item, value: value[index] },
    ]),
  );
}

/** The pack's own keys can be spelt in several ways. Ids, facts, arguments and state cannot. */
function isOwnKey([section, , ...deeper]: string[]): boolean {
  return section === undefined || (section !== "world" && deeper.length === 0);
}

function canEnter(is: Entry, will: Entry | undefined, was: Entry | undefined, path: string[]): boolean {
  const isSection = /^(?:scenarios|requirements|world|world,tools|world,state)$/.test(String(path));
  const isKeyed = (node: unknown) => (String(path) === "scenarios" ? isSeq(node) : isMap(node));
  // A change under an anchor would reach whatever the author made an alias of it.
  if (!isKeyed(is.node) || (is.node as Node).anchor) return false;
  return isSection || (was !== undefined && isKeyed(was.node) && isKeyed(will?.node));
}

function isEdited(was: Entry | undefined, is: Entry): boolean {
  return !was || !isDeepStrictEqual(was.value, is.value) || nodesIn(is.item).some(({ anchor }) => anchor);
}

/** The draft's own lines are exchanged, unless the author has reworded or removed them. */
function mergeComment(was: Entry | undefined, is: Entry, will: Entry): void {
  const [old = "", own = "", next = ""] = [was, is, will].map(
    (entry) => (entry && holder(entry).commentBefore) || undefined,
  );
  if (!was || old === next || (old && !`\n${own}\n`.includes(`\n${old}\n`))) return;
  const lines = old
    ? `\n${own}\n`.replace(`\n${old}\n`, () => (next ? `\n${next}\n` : "\n")).slice(1, -1)
    : [own, next].filter(Boolean).join("\n");
  holder(is).commentBefore = lines || undefined;
}

function mergeNames(was: Entry | undefined, own: YAMLSeq, drafted: YAMLSeq): void {
  const old = [was?.value ?? []].flat().map(String);
  const [mine, next] = [own.items.map(String), drafted.items.map(String)];
  const stays = (item: unknown) =>
    !old.includes(String(item)) || next.includes(String(item)) || commentsIn(item) !== "";
  own.items = [
    ...own.items.filter(stays),
    ...drafted.items.filter((item) => ![...old, ...mine].includes(String(item))),
  ];
}

function nodesIn(value: unknown): Node[] {
  if (isPair(value)) return [value.key, value.value].flatMap(nodesIn);
  if (isCollection(value)) return [value, ...value.items.flatMap(nodesIn)];
  return isNode(value) ? [value] : [];
}

function commentsIn(value: unknown): string {
  return nodesIn(value)
    .flatMap(({ commentBefore, comment }) => [commentBefore, comment])
    .filter(Boolean)
    .join("\n");
}

function hasInnerComments(node: unknown): boolean {
  return !isScalar(node) && isCollection(node) && node.items.some((item) => commentsIn(item) !== "");
}

/** What a pack file itself has, leaving out what it includes. */
export function namesIn(text = "{}"): Record<"tools" | "requirements" | "scenarios", string[]> {
  const { tree } = readSource(text, "pack.yaml");
  return {
    tools: keysAt(tree, ["world", "tools"]),
    requirements: keysAt(tree, ["requirements"]),
    scenarios: [valueAt(tree, ["scenarios"]) ?? []].flat().flatMap((each) => textOf(valueAt(each, ["id"])) ?? []),
  };
}

/** Finds the comment above an entry of a pack file, such as `["scenarios", id]`. */
export function commentsOf(text: string): (path: string[]) => string {
  const { root } = opened(text);
  return (path) => {
    const entry = path.reduce<Entry | undefined>((parent, name) => entriesOf(parent).get(name), root);
    return (entry && holder(entry).commentBefore) ?? "";
  };
}

function holder({ item }: Entry): Node {
  return (isPair(item) ? item.key : item) as Node;
}
