import { expect, test } from "vitest";
import { renderProof } from "../terminal/proof.ts";
import { proofMarkdown } from "./proof-markdown.ts";

const proofWith = (gaps) => ({
  ...{ pack: "p", verdict: "failed", scenarios: [], requirements: [] },
  gaps: gaps.map((gap) => ({ kind: "survivor", severity: "error", scenarios: ["a"], cure: "Mend it.", ...gap })),
  coverage: { axes: [], situations: [] },
});

test("what an agent said stays text, in a message and in a suggestion", () => {
  const said = "<img src=x> ``` \u001b[2J";
  const proof = proofWith([{ message: said, suggestion: { id: "s", yaml: `s:\n  says: ${said}\n` } }]);

  expect(proofMarkdown(proof)).toMatch(/\*\*\\<img src=x\\> \\`\\`\\`.*\n\n {2}````yaml\n.*\n.*\n {2}````\n/);
  expect(proofMarkdown(proof) + renderProof(proof, { colour: false, width: 80 })).not.toContain("\u001b");
});

test("a thousand gaps of each kind fit in a pull request's comment, which counts those left out", () => {
  const kinds = ["contradiction", "unpassable", "survivor", "cannot-fail", "no-scenario", "untried"];
  const markdown = proofMarkdown(
    proofWith(kinds.flatMap((kind) => Array(1000).fill({ kind, message: "x".repeat(900) }))),
  );

  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown.match(/^- and 9\d\d more$/gm)).toHaveLength(kinds.length);
});
