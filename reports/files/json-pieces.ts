import { randomUUID } from "node:crypto";

/**
 * The text of `JSON.stringify(whole(items), null, indent)` in pieces, so that no more than one item is held at a time.
 * `items` must be the value of one of its top-level keys.
 */
export function* jsonPieces<Item>(
  whole: (items: Item[]) => object,
  items: Iterable<Item>,
  indent = 0,
): Generator<string> {
  const gap = randomUUID();
  const [before = "", after = ""] = JSON.stringify(whole(gap as never), null, indent).split(`"${gap}"`);
  const lineAt = (depth: number) => (indent > 0 ? `\n${" ".repeat(depth * indent)}` : "");
  yield `${before}[`;
  let comma = "";
  for (const item of items) {
    yield `${comma}${lineAt(2)}${JSON.stringify(item, null, indent).replaceAll("\n", lineAt(2))}`;
    comma = ",";
  }
  yield `${comma && lineAt(1)}]${after}`;
}
