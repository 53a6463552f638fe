import {
  type Alias,
  isAlias,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { quote } from "../../model/wording.ts";
import { cutByComma, cutByComment, QUOTE_IT, type Trap } from "./traps.ts";
import { isMap, type Tree, type TreeMap, unquoted } from "./tree.ts";

export const MAX_DEPTH = 40;
/** Both count an alias at its full size, each time it is used. */
export const MAX_VALUES = 200_000;
const MAX_CHARS = 8_000_000;

/** Offsets into the file's text. */
export interface Place {
  key: number;
  value: number;
}

export class PastLimit extends Error {
  readonly trap: Trap;

  constructor(trap: Trap) {
    super(trap.cause);
    this.trap = trap;
  }
}

const startOf = (node: Node | null | undefined) => node?.range?.[0] ?? 0;

/** Turns YAML's nodes into a `Tree`, noting where each value stands and each trap that it meets. */
export class TreeBuilder {
  readonly places = new WeakMap<object, Map<PropertyKey, Place>>();
  readonly traps: Trap[] = [];
  readonly #text: string;
  readonly #anchors = new Map<string, Node>();
  readonly #targets = new Map<Alias, Node | undefined>();
  #values = 0;
  #chars = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** `key` is the nearest one above the node. */
  build(node: Node | null, key = "", depth = 0): Tree {
    if (node === null) return null;
    this.#charge(node, depth);
    if (isAlias(node)) return this.#alias(node, key, depth);
    if (node.anchor && startOf(node) >= startOf(this.#anchors.get(node.anchor))) this.#anchors.set(node.anchor, node);
    if (node.tag && !node.tag.endsWith(":str")) this.#trap(node, "YAML reads a word that starts with ! as a tag.");
    if (isScalar(node)) return this.#scalar(node, key);
    return isSeq(node) ? this.#list(node as YAMLSeq<Node>, key, depth) : this.#map(node as YAMLMap<Node, Node>, depth);
  }

  #charge(node: Node, depth: number): void {
    const offset = startOf(node);
    if (depth > MAX_DEPTH) {
      const cause = `Values are nested more than ${MAX_DEPTH} deep, or an alias stands inside its own anchor.`;
      throw new PastLimit({ offset, cause, cure: "Flatten them." });
    }
    this.#chars += isScalar(node) ? String(node.value).length : 0;
    if (++this.#values > MAX_VALUES || this.#chars > MAX_CHARS) {
      const cause = `With its aliases written out, the file has over ${MAX_VALUES} values or ${MAX_CHARS} characters.`;
      throw new PastLimit({ offset, cause, cure: "Use fewer aliases, or split the file." });
    }
  }

  #alias(node: Alias, key: string, depth: number): Tree {
    // An anchor's name can be used again, so an alias keeps the target that it had when it was first met.
    if (!this.#targets.has(node)) this.#targets.set(node, this.#anchors.get(node.source));
    const target = this.#targets.get(node);
    if (target) return this.build(target, key, depth);
    const cause = "YAML reads a value that starts with * as an alias, and no anchor above has this name.";
    return this.#trap(node, cause, `${QUOTE_IT} For an alias, define its &anchor first.`);
  }

  #scalar(node: Scalar, key: string): Tree {
    const value = String(node.value ?? "");
    if (node.type !== "PLAIN" || node.tag) return value;
    const cut = cutByComment(value, key, this.#text, node.range?.[1] ?? 0);
    if (cut) this.traps.push(cut);
    if (/^(?:[“”„][^“”„]*[“”]|‘[^‘]*’)$/.test(value)) return value.slice(1, -1);
    if (/^[“„‘][^“”’]*$/.test(value)) return this.#trap(node, "Curly quotes do not hold a value together in YAML.");
    return unquoted(value);
  }

  #list(node: YAMLSeq<Node>, key: string, depth: number): Tree {
    const cut = node.flow ? cutByComma(node.items, key) : undefined;
    if (cut) this.traps.push(cut);
    const items = node.items.map((item) => this.build(item, key, depth + 1));
    this.places.set(items, new Map(node.items.map((item, at) => [at, { key: startOf(item), value: startOf(item) }])));
    return items;
  }

  #map(node: YAMLMap<Node, Node>, depth: number): Tree {
    const [first] = node.items;
    // To YAML `{code}` is a key with no value. To an author it quotes a fact.
    if (node.flow && node.items.length === 1 && first?.value === null && isScalar(first.key)) {
      if (/^[\w.-]+$/.test(String(first.key.value))) return `{${first.key.value}}`;
    }
    const map: TreeMap = {};
    const places = new Map<PropertyKey, Place>();
    const merges: Pair<Node, Node>[] = [];
    const merged: Tree[] = [];
    for (const pair of node.items) {
      const key = this.#keyOf(pair, map, depth);
      if (key === undefined) continue;
      const value = this.build(pair.value, key, depth + 1);
      if (key === "<<") {
        merges.push(pair);
        merged.push(value);
        continue;
      }
      map[key] = value;
      const isLeaf = value !== null && (isScalar(pair.value) || isAlias(pair.value));
      places.set(key, { key: startOf(pair.key), value: startOf(isLeaf ? pair.value : pair.key) });
    }
    this.places.set(map, places);
    for (const other of merged.flat()) {
      if (isMap(other)) this.#merge(other, map);
      else this.#trap(merges[0]?.key ?? node, "<< merges keys and values, and this has none.", "Write <<: *anchor.");
    }
    return map;
  }

  #merge(from: TreeMap, into: TreeMap): void {
    for (const [key, place] of this.places.get(from) ?? []) {
      if (Object.hasOwn(into, key)) continue;
      into[String(key)] = from[String(key)] ?? null;
      this.places.get(into)?.set(key, place);
    }
  }

  #keyOf({ key: node, value }: Pair<Node, Node>, map: TreeMap, depth: number): string | undefined {
    if (!isScalar(node)) {
      this.#trap(node, "YAML reads the braces or brackets in this text as structure.");
      return undefined;
    }
    this.#charge(node, depth);
    const key = String(node.value ?? "").replace(/^“(.*)”$/, "$1");
    if (value === null) {
      const cure = `${QUOTE_IT} If it is a key, follow it with a colon, a space and its value.`;
      this.#trap(node, "This reads as a key with no value: inside { }, a comma ends an unquoted value.", cure);
    } else if (key === "__proto__") this.#trap(node, "A key cannot be called __proto__.", "Rename it.");
    else if (Object.hasOwn(map, key))
      this.#trap(node, `${quote(key)} is given twice.`, "Remove or rename one of them.");
    else return key;
    return undefined;
  }

  #trap(node: Node, cause: string, cure = QUOTE_IT): null {
    this.traps.push({ offset: startOf(node), cause, cure });
    return null;
  }
}
