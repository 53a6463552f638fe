import { LineCounter, parseDocument } from "yaml";
import { type Fault, InputError, MAX_PROBLEMS, type Problem } from "../problems.ts";
import { foreignText, syntaxFault, unclosedQuote } from "./traps.ts";
import { isMap, keyIn, type Path, type Tree, valueAt } from "./tree.ts";
import { PastLimit, type Place, TreeBuilder } from "./tree-builder.ts";

export const MAX_FILE_BYTES = 1024 * 1024;
export const TOO_LARGE: Fault = { cause: "The file is larger than 1 MiB.", cure: "Split it into several files." };

/** A file that has been read as YAML, of which JSON is a part. */
export interface Source {
  file: string;
  tree: Tree;
  /** What is wrong with the way that it was typed. The tree can still be checked. */
  problems: Problem[];
  warnings: Problem[];
  /** Places a fault at `path`, or as near to it as the file goes. */
  at(path: Path, fault: Fault, part?: keyof Place): Problem;
}

/** Throws an `InputError` if the text cannot be read at all. */
export function readSource(written: string, file: string): Source {
  if (written.length > MAX_FILE_BYTES) throw new InputError([{ file, line: 1, column: 1, ...TOO_LARGE }]);
  const text = written.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  // The failsafe schema leaves every value as text. The library's own search for repeated keys is quadratic.
  const document = parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter });
  const place = (offset: number, { cause, cure }: Fault): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(1, line), column: Math.max(1, col), cause, cure };
  };

  const isJson = /\.json$/i.test(file);
  const foreign = foreignText(text, isJson, document.errors.length > 0);
  if (foreign) throw new InputError([place(foreign.offset, foreign)]);
  // Errors after the first are mostly its echoes.
  const [error] = document.errors;
  if (error) {
    const offset = unclosedQuote(document, error) ?? error.pos[0];
    throw new InputError([place(offset, syntaxFault(error, text, isJson))]);
  }

  const builder = new TreeBuilder(text);
  try {
    const tree = withoutAnchorKeys(builder.build(document.contents));
    const traps = (doubtful: boolean) =>
      builder.traps
        .filter((trap) => Boolean(trap.doubtful) === doubtful)
        .slice(0, MAX_PROBLEMS)
        .map((trap) => place(trap.offset, trap));
    const start = document.contents?.range[0] ?? 0;
    const at: Source["at"] = (path, fault, part = "value") =>
      place(placeOf(tree, path, builder.places)?.[part] ?? start, fault);
    return { file, tree, problems: traps(false), warnings: traps(true), at };
  } catch (thrown) {
    throw thrown instanceof PastLimit ? new InputError([place(thrown.trap.offset, thrown.trap)]) : thrown;
  }
}

/** Top-level `x-` keys only hold anchors, and `$schema` is for editors. */
function withoutAnchorKeys(tree: Tree): Tree {
  if (isMap(tree)) for (const key of Object.keys(tree)) if (key.startsWith("x-") || key === "$schema") delete tree[key];
  return tree;
}

function placeOf(tree: Tree, path: Path, places: TreeBuilder["places"]): Place | undefined {
  let parent: Tree | undefined = tree;
  let found: Place | undefined;
  for (const step of path) {
    if (!isMap(parent) && !Array.isArray(parent)) break;
    found = places.get(parent)?.get(isMap(parent) ? (keyIn(parent, String(step)) ?? step) : step) ?? found;
    parent = valueAt(parent, [step]);
  }
  return found;
}
