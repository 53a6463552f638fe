import type { Json } from "../../model/values.ts";
import { fold } from "../problems.ts";

/** An unquoted number, `true`, `false` or `null`. What it means depends on where it stands. */
export class Bare {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A file's content as it was typed. `null` is a value that was left empty. */
export type Tree = null | string | Bare | Tree[] | TreeMap;
export type TreeMap = { [key: string]: Tree };
export type Path = readonly PropertyKey[];

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const WORDS = new Map<string, Json>([
  ["true", true],
  ["false", false],
  ["null", null],
  ["~", null],
]);

export function unquoted(text: string): Tree {
  if (text === "") return null;
  return WORDS.has(text.toLowerCase()) || isExactNumber(text) ? new Bare(text) : text;
}

/** Whether a number can stand for this text and lose nothing but zeros after the point. */
function isExactNumber(text: string): boolean {
  if (text.length > 40 || !NUMBER.test(text)) return false;
  const trimmed = text.includes(".") ? text.replace(/\.?0+$/, "") : text;
  return String(Number(text)) === trimmed && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;
}

export function isMap(value: unknown): value is TreeMap {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Bare);
}

export function textOf(value: unknown): string | undefined {
  if (value instanceof Bare) return value.text;
  return typeof value === "string" ? value : undefined;
}

/** As the user's own data: tool arguments, answers and state. */
export function dataOf(tree: Tree): Json {
  if (tree instanceof Bare) {
    const word = WORDS.get(tree.text.toLowerCase());
    return word === undefined ? Number(tree.text) : word;
  }
  if (Array.isArray(tree)) return tree.map(dataOf);
  return isMap(tree) ? Object.fromEntries(Object.entries(tree).map(([key, value]) => [key, dataOf(value)])) : tree;
}

/** The key of `map` that stands for one of ours, however it is spelled. */
export function keyIn(map: TreeMap, key: string): string | undefined {
  return Object.hasOwn(map, key) ? key : Object.keys(map).find((written) => fold(written) === fold(key));
}

export function valueAt(tree: Tree | undefined, path: Path): Tree | undefined {
  return path.reduce<Tree | undefined>((parent, step) => {
    if (Array.isArray(parent)) return typeof step === "number" ? parent[step] : undefined;
    if (!isMap(parent)) return undefined;
    const key = keyIn(parent, String(step));
    return key === undefined ? undefined : parent[key];
  }, tree);
}

export function keysAt(tree: Tree | undefined, path: Path): string[] {
  const value = valueAt(tree, path);
  return isMap(value) ? Object.keys(value) : [];
}

/** Every piece of text at or under `tree`, with its path. */
export function* textsIn(tree: Tree | undefined, path: Path = []): Generator<[text: string, path: Path]> {
  const text = textOf(tree);
  if (text !== undefined) yield [text, path];
  else if (Array.isArray(tree)) for (const [index, item] of tree.entries()) yield* textsIn(item, [...path, index]);
  else if (isMap(tree)) for (const [key, value] of Object.entries(tree)) yield* textsIn(value, [...path, key]);
}
