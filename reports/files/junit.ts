import { XMLBuilder } from "fast-xml-parser";
import { groupBy, sum } from "../../rig/model/collections.ts";
import type { Run, RunResult } from "../../rig/model/run.ts";
import { type Apart, gatingPart, partOf } from "../../rig/model/run-verdict.ts";
import { anchorOf, variantOf } from "../views/call-facts.ts";
import { type CallView, callView } from "../views/call-view.ts";
import { judgedLabel } from "../views/judged.ts";
import { clockTime, markName } from "../views/phrases.ts";

/** XML 1.0 has no way to write these, even escaped. */
const NOT_XML = /(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu;
const clean = (_name: string, value: unknown) => String(value).replace(NOT_XML, "�");

const builder = new XMLBuilder({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  format: true,
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
  tagValueProcessor: clean,
  attributeValueProcessor: clean,
});

/**
 * A suite for each channel and a case for each requested call. Only a confirmed pass is green. The holdout and the
 * exploratory calls have suites of their own, and an exploratory call that did not pass is skipped.
 */
export function toJunit(result: RunResult): string {
  const { run } = result;
  const suites = [
    ...([undefined, "holdout", "exploratory"] as const).flatMap((apart) => {
      const views = partOf(result, apart).calls.map((call) => callView(run, call));
      return [...groupBy(views, ({ key }) => key.channel).values()].map((own) => suiteOf(run, own, apart));
    }),
    ...(gatingPart(result).calls.length === 0 ? [nothingSuite(result)] : []),
    ...leftOutSuite(run),
  ];
  const cases = suites.flatMap(({ testcase }): Case[] => testcase);
  return builder.build({
    "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
    testsuites: {
      "@name": run.kind ? `sidetone (${run.kind} check)` : "sidetone",
      ...totalsOf(cases),
      testsuite: suites,
    },
  });
}

type Case = { "@name": string; "@time"?: string } & Partial<Record<"failure" | "error" | "skipped", object>>;

function totalsOf(cases: Case[]) {
  const having = (key: keyof Case) => cases.filter((each) => each[key]).length;
  return {
    "@tests": cases.length,
    "@failures": having("failure"),
    "@errors": having("error"),
    ...(having("skipped") > 0 && { "@skipped": having("skipped") }),
    "@time": sum(cases, (each) => Number(each["@time"] ?? 0)).toFixed(3),
  };
}

function nothingSuite({ run, calls }: RunResult) {
  const message = calls.length > 0 ? "No call that gates was made." : "No call was requested.";
  const testcase = [{ "@name": "run", "@classname": "sidetone", error: { "@message": message, "@type": "error" } }];
  return { "@name": run.pack.name, ...totalsOf(testcase), testcase };
}

/** So that neither a quick check nor a run without the holdout reads as the whole pack. */
function leftOutSuite({ pack, kind, choice }: Run) {
  const suite = `${pack.name}.left-out`;
  const testcase = pack.scenarios.flatMap(({ id, holdout }) => {
    const isLeftOut = choice ? !choice.chosen.some(({ scenario }) => scenario === id) : holdout && kind !== "full";
    const message = holdout ? "The holdout runs only in a full check." : "This quick check left it out.";
    return isLeftOut ? { "@name": id, "@classname": suite, skipped: { "@message": message } } : [];
  });
  return testcase.length > 0 ? [{ "@name": suite, ...totalsOf(testcase), testcase }] : [];
}

function secondsOf({ attempts }: CallView): string {
  return (sum(attempts, ({ ending }) => Math.max(0, ending.atMs)) / 1000).toFixed(3);
}

function suiteOf(run: Run, calls: [CallView, ...CallView[]], apart?: Apart) {
  const { name, rung, address, local } = calls[0].channel;
  const { id, agent, seed } = run;
  const properties = {
    run: id,
    agent: agent.name,
    version: agent.version,
    world: run.world,
    address: `${address}${local ? " LOCAL" : ""}`,
    rung,
    seed,
  };
  const suite = `${run.pack.name}.${name}${apart ? `.${apart}` : ""}`;
  const testcase = calls.map((call) => caseOf(suite, call, apart));
  return {
    "@name": suite,
    ...totalsOf(testcase),
    "@timestamp": run.startedAt.slice(0, 19),
    properties: { property: Object.entries(properties).map(([key, value]) => ({ "@name": key, "@value": value })) },
    testcase,
  };
}

function caseOf(suite: string, call: CallView, apart?: Apart) {
  const variant = variantOf(call.key);
  const last = call.attempts.at(-1);
  const trouble = {
    "@message": `${call.critical ? "CRITICAL: " : ""}${call.reason}`,
    "@type": `${markName(call.status)} (${last?.cause ?? "rig"})`,
    "#text": detailOf(call),
  };
  const skipped = { "@message": `Exploratory, ${markName(call.status)}: ${call.reason}`, "#text": detailOf(call) };
  const transcript = (last?.moments ?? [])
    .filter((moment) => moment.type === "turn")
    .map(
      ({ index, startMs, speaker, verdict, text }) => `${index} ${clockTime(startMs)} ${speaker} [${verdict}]: ${text}`,
    );
  const judged = (last?.checks ?? []).flatMap(({ requirement, outcome, judged, reason }) =>
    judged ? `${requirement} ${outcome} (${judgedLabel(judged)}): ${reason}` : [],
  );
  const output = [...transcript, ...judged, ...(last?.audio ? [`[[ATTACHMENT|${last.audio.recording}]]`] : [])];
  return {
    "@name": `${call.key.scenario}${variant && ` (${variant})`}`,
    "@classname": suite,
    "@time": secondsOf(call),
    ...(call.status === "passed"
      ? {}
      : apart === "exploratory"
        ? { skipped }
        : { [call.status === "failed" ? "failure" : "error"]: trouble }),
    "system-out": output.join("\n") || undefined,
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
