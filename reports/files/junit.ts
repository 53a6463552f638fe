import { groupBy, sum } from "../../rig/model/collections.ts";
import { isOpen, type StoredComparison } from "../../rig/model/comparison.ts";
import type { Run, RunResult } from "../../rig/model/run.ts";
import { gatingPart, partOf } from "../../rig/model/run-verdict.ts";
import { anchorOf, variantOf } from "../views/call-facts.ts";
import { type CallView, callView, channelOf } from "../views/call-view.ts";
import { comparisonView } from "../views/comparison.ts";
import { judgedLabel } from "../views/judged.ts";
import { clockTime, markName } from "../views/phrases.ts";
import { type Case, junitPieces, type Suite } from "./junit-xml.ts";

type Redness = NonNullable<Case["trouble"]>["as"];

/**
 * A suite for each channel and a case for each requested call. Only a confirmed pass is green. The holdout and the
 * exploratory calls have suites of their own, and an exploratory call that did not pass is skipped.
 */
export function toJunit(result: RunResult): string {
  return [...junitFile(result)].join("");
}

export function junitFile(result: RunResult): Iterable<string> {
  const { run, calls, comparison } = result;
  const { name } = run.pack;
  const message = calls.length > 0 ? "No call that gates was made." : "No call was requested.";
  const nothing: Case = { name: "run", trouble: { as: "error", message, type: "error" } };
  return junitPieces(run.kind, [
    ...(comparison ? [{ name: `${name}.comparison`, cases: comparisonCases(comparison) }] : []),
    ...callSuites(result, name),
    ...(gatingPart(result).calls.length === 0 ? [{ name, cases: [nothing] }] : []),
  ]);
}

function comparisonCases(comparison: StoredComparison): Case[] {
  const { label, headline, worse, better, open, facts } = comparisonView(comparison);
  const message = `${label}: ${headline}`;
  const lines = (movements: typeof worse) =>
    movements.map(({ critical, title, where, clues, detail, callId }) =>
      [
        `${critical ? "CRITICAL: " : ""}${title}`,
        [where, ...clues, detail].join(" "),
        ...(callId ? [`sidetone runs show ${callId}`] : []),
      ].join("\n  "),
    );
  const as = worse.length > 0 ? "failure" : isOpen(comparison) ? "error" : open.length > 0 ? "skipped" : undefined;
  return [
    {
      name: "Nothing is worse than in the baseline",
      trouble: as && { as, message, type: comparison.verdict, text: [...lines(worse), ...open].join("\n") },
      output: [message, ...facts.map((fact) => `${fact.label}: ${fact.text}`), ...lines(better)].join("\n"),
    },
  ];
}

/** `rednessOf` says how a gate sees a call that did not pass. */
export function callSuites(result: RunResult, prefix: string, rednessOf?: (id: string) => Redness): Suite[] {
  const { run } = result;
  const { id, agent, seed, world, startedAt } = run;
  const suites = ([undefined, "holdout", "exploratory"] as const).flatMap((apart) => {
    const caseFor = (call: CallView) =>
      apart === "exploratory"
        ? caseOf(call, "skipped", "Exploratory")
        : caseOf(call, rednessOf?.(call.id) ?? (call.status === "failed" ? "failure" : "error"), "Does not gate");
    return [...groupBy(partOf(result, apart).calls, ({ key }) => key.channel).values()].map((own) => {
      const { name, rung, address, local } = channelOf(run, own[0]);
      const place = `${address}${local ? " LOCAL" : ""}`;
      return {
        name: `${prefix}.${name}${apart ? `.${apart}` : ""}`,
        startedAt,
        properties: { run: id, agent: agent.name, version: agent.version, world, address: place, rung, seed },
        cases: own.map((call) => caseFor(callView(run, call))),
      };
    });
  });
  const cases = leftOutCases(run);
  return cases.length > 0 ? [...suites, { name: `${prefix}.left-out`, cases }] : suites;
}

/** So that neither a quick check nor a run without the holdout reads as the whole pack. */
function leftOutCases({ pack, kind, choice }: Run): Case[] {
  return pack.scenarios.flatMap(({ id, holdout }): Case[] => {
    const isLeftOut = choice ? !choice.chosen.some(({ scenario }) => scenario === id) : holdout && kind !== "full";
    const message = holdout ? "The holdout runs only in a full check." : "This quick check left it out.";
    return isLeftOut ? [{ name: id, trouble: { as: "skipped", message } }] : [];
  });
}

function caseOf(call: CallView, as: Redness, whySkipped: string): Case {
  const variant = variantOf(call.key);
  const last = call.attempts.at(-1);
  const type = `${markName(call.status)} (${last?.cause ?? "rig"})`;
  const lead = as === "skipped" ? `${whySkipped}, ${markName(call.status)}: ` : call.critical ? "CRITICAL: " : "";
  const transcript = (last?.moments ?? []).flatMap((moment) => {
    if (moment.type !== "turn" && moment.type !== "card") return [];
    const [number, who] =
      moment.type === "turn" ? [moment.index, moment.role ?? moment.speaker] : [`card ${moment.card}`, "copilot"];
    return `${number} ${clockTime(moment.startMs)} ${who} [${moment.verdict}]: ${moment.text}`;
  });
  const judged = (last?.checks ?? []).flatMap(({ requirement, outcome, judged, reason }) =>
    judged ? `${requirement} ${outcome} (${judgedLabel(judged)}): ${reason}` : [],
  );
  return {
    name: `${call.key.scenario}${variant && ` (${variant})`}`,
    lengthMs: sum(call.attempts, ({ ending }) => Math.max(0, ending.atMs)),
    trouble:
      call.status === "passed" ? undefined : { as, message: `${lead}${call.reason}`, type, text: detailOf(call) },
    output: [...transcript, ...judged, ...(last?.audio ? [`[[ATTACHMENT|${last.audio.recording}]]`] : [])].join("\n"),
  };
}

function detailOf({ id, reason, attempts }: CallView): string {
  const open = (attempts.at(-1)?.checks ?? []).filter(
    ({ outcome }) => outcome === "failed" || outcome === "inconclusive",
  );
  const lines = open.map((check) => {
    const { turn } = anchorOf(check);
    const where = `${check.feedback ? " (feedback)" : ""}${turn === undefined ? "" : ` at turn ${turn}`}`;
    return `${check.requirement} ${check.outcome}${where}\n  Expected: ${check.expect}\n  Happened: ${check.reason}`;
  });
  return [...(lines.length > 0 ? lines : [reason]), `sidetone runs show ${id}`].join("\n");
}
