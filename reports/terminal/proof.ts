import type { Proof } from "../../rig/model/proof.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { type ProofView, proofView } from "../views/proof.ts";
import { Screen, symbol, type TerminalOptions } from "./screen.ts";

const INDENT = "    ";

/** `verbose` adds each scenario's call, and what made each requirement fail. */
export function renderProof(
  proof: Proof,
  options: Pick<TerminalOptions, "colour" | "width"> & { verbose?: boolean },
): string {
  const view = proofView(proof);
  const screen = new Screen(options);
  screen.wrap([[view.mark, `${SYMBOLS[view.mark]} ${view.label}`], "  "], ["strong", view.headline]);
  for (const fact of view.facts) screen.wrap(["  "], ["quiet", fact]);
  for (const { title, gaps } of view.sections) {
    screen.heading(title);
    for (const [index, { mark, message, where, cure, yaml }] of gaps.entries()) {
      if (index > 0) screen.line();
      screen.wrap(["  ", symbol(mark), " "], message);
      screen.wrap([INDENT], ["quiet", `${where} ${cure}`.trim()]);
      for (const line of yaml?.split("\n") ?? []) screen.line(INDENT, "  ", ["link", line]);
    }
  }
  if (options.verbose) addDetail(view, screen);
  addCoverage(view, screen);
  return screen.toString();
}

function addDetail({ scenarios, requirements, harmless }: ProofView, screen: Screen): void {
  screen.heading("Scenarios", "the passing call, and the damaged calls that were noticed");
  screen.table(
    scenarios.map(({ id, mark, source, callId = "", noticed }) => [
      symbol(mark),
      id,
      noticed,
      source,
      ["quiet", callId],
    ]),
    [2],
  );
  screen.heading("Requirements");
  for (const { id, mark, detail } of requirements) screen.wrap(["  ", symbol(mark), " "], `${id}  `, ["quiet", detail]);
  if (harmless.length > 0) screen.heading("Unnoticed, and harmless", "these are not counted");
  for (const text of harmless) screen.wrap(["  ", symbol("not-applicable"), " "], text);
}

function addCoverage({ axes, situations }: ProofView, screen: Screen): void {
  screen.heading("Coverage", "values reached, with how many scenarios reach each");
  const width = Math.max(...axes.map(({ title }) => title.length));
  for (const { title, share, reached, missing } of axes) {
    screen.wrap(
      [`  ${title.padEnd(width)}  ${share.padStart(8)}  `],
      reached.map(({ value, scenarios }) => `${value}\u00a0${scenarios.length}`).join(", "),
      ["quiet", missing.length > 0 ? `${reached.length > 0 ? "; " : ""}not ${missing.join(", ")}` : ""],
    );
  }
  if (!situations) return;
  screen.heading("Situations that every agent should face", `${situations.share} faced`);
  for (const title of situations.missing) screen.wrap(["  ", symbol("never-run"), " "], title);
  if (!situations.cure) return;
  screen.wrap(["  "], ["quiet", situations.cure.text]);
  screen.line(INDENT, ["link", situations.cure.yaml]);
}
