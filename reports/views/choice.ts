import { GROUNDS } from "../../rig/model/choice.ts";
import { distinct } from "../../rig/model/collections.ts";
import type { Run } from "../../rig/model/run.ts";
import { count, shortList } from "../../rig/model/wording.ts";
import { variantOf } from "./call-facts.ts";

/** What a quick check called and why, and what it did not. */
export interface ChoiceView {
  /** "9 of 30 scenarios". */
  extent: string;
  chosen: { scenario: string; why: string }[];
  leftOut: string[];
  notes: string[];
}

export function choiceView({ choice, pack }: Pick<Run, "choice" | "pack">): ChoiceView | undefined {
  if (!choice) return undefined;
  const ids = new Set(choice.chosen.map(({ scenario }) => scenario));
  return {
    extent: `${ids.size} of ${count(pack.scenarios.length, "scenario")}`,
    chosen: choice.chosen.map(({ scenario, reasons, variants }) => {
      const grounds = GROUNDS.flatMap((ground) => {
        const details = reasons.filter((reason) => reason.ground === ground).map(({ detail }) => detail);
        return details.length > 0 ? `${ground}: ${shortList(details, 3)}` : [];
      });
      const ways = distinct(variants.map((variant) => variantOf({ ...variant, repeat: 1 }) || "calm"));
      return {
        scenario,
        why: [...grounds, ...(ways.join() === "calm" ? [] : [`called ${ways.join(" / ")}`])].join("; "),
      };
    }),
    leftOut: pack.scenarios.map(({ id }) => id).filter((id) => !ids.has(id)),
    notes: choice.notes,
  };
}
