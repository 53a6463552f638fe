import { type Document, parseDocument, visit } from "yaml";

/** Every value stays the text that was typed. */
export function documentOf(text: string): Document {
  return parseDocument(text, { schema: "failsafe", uniqueKeys: false });
}

/** In the style of the shipped packs: `{ a: b }` and `[a, b]`, with no line folded. */
export function print(document: Document, indent = 2): string {
  const text = document.toString({ lineWidth: 0, indent });
  const padding: number[] = [];
  visit(documentOf(text), {
    Seq(_, { flow, range }) {
      if (!flow || !range || text[range[0] + 1] !== " " || text.slice(range[0], range[1]).includes("\n")) return;
      padding.push(range[0] + 1, range[1] - 2);
    },
  });
  const cuts = [-1, ...padding.sort((a, b) => a - b)];
  return cuts.map((cut, index) => text.slice(cut + 1, cuts[index + 1])).join("");
}
