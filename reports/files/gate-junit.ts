import type { GatedRun, Qualification } from "../../rig/model/gate.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { gateView } from "../views/gate.ts";
import { lowestRungNote } from "../views/phrases.ts";
import { callSuites } from "./junit.ts";
import { type Case, junitXml, type Suite } from "./junit-xml.ts";

const RED = { failed: "failure", inconclusive: "error", passed: undefined } as const;

/** It has a failure only if the gate says not to ship, and is green only if the gate is. */
export function gateJunit(qualification: Qualification, results: RunResult[]): string {
  const { label, headline, alerts, mark } = gateView(qualification);
  const as = mark === "passed" ? undefined : mark === "failed" ? "failure" : "error";
  const message = `${label}: ${headline}`;
  const verdict: Case = {
    name: "verdict",
    trouble: as && { as, message, type: "gate" },
    output: [message, ...alerts].join("\n"),
  };
  const rules = qualification.runs.map(ruleSuite);
  const calls = qualification.runs.flatMap(({ runId, rulings, pack, agent }) => {
    const behind = (wanted: keyof typeof RED) =>
      new Set(rulings.flatMap(({ outcome, callIds }) => (outcome === wanted ? callIds : [])));
    const [failing, open] = [behind("failed"), behind("inconclusive")];
    const result = results.find(({ run }) => run.id === runId);
    const redness = (id: string) => (failing.has(id) ? "failure" : open.has(id) ? "error" : "skipped");
    return result ? callSuites(result, `${pack}.${agent.name}`, redness) : [];
  });
  return junitXml(results[0]?.run.kind, [{ name: "qualify", cases: [verdict] }, ...rules, ...calls]);
}

function ruleSuite({ pack, agent, rulings }: GatedRun): Suite {
  const cases = rulings.map(({ rule, outcome, name, title, detail, rungs, callIds: [callId] }): Case => {
    const as = RED[outcome];
    const text = [detail, lowestRungNote(rungs), callId && `sidetone runs show ${callId}`];
    const message = `${rule === "critical" ? "CRITICAL: " : ""}${title}`;
    return as
      ? { name, trouble: { as, message, type: rule, text: text.filter(Boolean).join("\n") } }
      : { name, output: title };
  });
  return { name: `${pack}.${agent.name}.gate`, cases };
}
