import { diffArrays } from "diff";
import { documentOf, print } from "./print.ts";

/**
 * Printing a document tidies all of it. This gives back the author's own spacing and wrapping wherever the merge changed
 * nothing. `before` and `after` are the printed document on each side of the merge.
 */
export function withLayoutOf(typed: string, before: string, after: string, indent?: number): string {
  if (before === after) return typed;
  const [own = [], old = [], next = []] = [typed.replace(/^\uFEFF/, ""), before, after].map((text) =>
    text.split(/\r\n?|\n/),
  );
  const placeOf = new Map(
    hunks(old, next).flatMap(({ same, from, to, count }) =>
      same ? Array.from({ length: count }, (_, step) => [from + step, to + step] as const) : [],
    ),
  );
  for (const { same, from, count, lines } of hunks(old, own).reverse()) {
    const start = placeOf.get(from);
    if (same || start === undefined) continue;
    const isIntact = Array.from({ length: count }, (_, step) => placeOf.get(from + step) === start + step).every(
      Boolean,
    );
    if (isIntact) next.splice(start, count, ...lines);
  }
  const restored = documentOf(next.join("\n"));
  const text =
    restored.errors.length === 0 && print(restored, indent) === print(documentOf(after), indent)
      ? next.join("\n")
      : after;
  return (typed.startsWith("\uFEFF") ? "\uFEFF" : "") + (typed.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}

/** `count` lines of `old`, at `from`, are `lines` in `next`, at `to`. */
function hunks(old: string[], next: string[]) {
  const found: { same: boolean; from: number; to: number; count: number; lines: string[] }[] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, value } of diffArrays(old, next)) {
    const same = !added && !removed;
    let hunk = found.at(-1);
    if (!hunk || same || hunk.same) found.push((hunk = { same, from, to, count: 0, lines: [] }));
    if (!added) [hunk.count, from] = [hunk.count + value.length, from + value.length];
    if (!removed) [hunk.lines, to] = [[...hunk.lines, ...value], to + value.length];
  }
  return found;
}
