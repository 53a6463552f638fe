import { XMLBuilder } from "fast-xml-parser";
import { groupBy } from "../../rig/model/collections.ts";
import type { Run, RunResult } from "../../rig/model/run.ts";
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

/** A suite for each channel and a case for each requested call. Only a confirmed pass is green. */
export function toJunit({ run, calls }: RunResult): string {
  const views = calls.map((call) => callView(run, call));
  const suites = [...groupBy(views, ({ key }) => key.channel).values()].map((own) => suiteOf(run, own));
  const testsuites =
    views.length > 0
      ? { ...totalsOf(views), testsuite: suites }
      : { ...ONE_ERROR, testsuite: { "@name": run.pack.name, ...ONE_ERROR, testcase: NO_CALLS } };
  return builder.build({
    "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
    testsuites: { "@name": "sidetone", ...testsuites },
  });
}

const ONE_ERROR = { "@tests": 1, "@failures": 0, "@errors": 1 };
const NO_CALLS = {
  "@name": "run",
  "@classname": "sidetone",
  error: { "@message": "No call was requested.", "@type": "error" },
};

function totalsOf(calls: CallView[]) {
  const failures = calls.filter(({ status }) => status === "failed").length;
  const errors = calls.filter(({ status }) => status !== "passed").length - failures;
  return { "@tests": calls.length, "@failures": failures, "@errors": errors, "@time": secondsOf(calls) };
}

function secondsOf(calls: CallView[]): string {
  const lengths = calls.flatMap(({ attempts }) => attempts.map(({ ending }) => Math.max(0, ending.atMs)));
  return (lengths.reduce((a, b) => a + b, 0) / 1000).toFixed(3);
}

function suiteOf(run: Run, calls: [CallView, ...CallView[]]) {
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
  const suite = `${run.pack.name}.${name}`;
  return {
    "@name": suite,
    ...totalsOf(calls),
    "@timestamp": run.startedAt.slice(0, 19),
    properties: { property: Object.entries(properties).map(([key, value]) => ({ "@name": key, "@value": value })) },
    testcase: calls.map((call) => caseOf(suite, call)),
  };
}

function caseOf(suite: string, call: CallView) {
  const variant = variantOf(call.key);
  const last = call.attempts.at(-1);
  const trouble = {
    "@message": `${call.critical ? "CRITICAL: " : ""}${call.reason}`,
    "@type": `${markName(call.status)} (${last?.cause ?? "rig"})`,
    "#text": detailOf(call),
  };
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
    "@time": secondsOf([call]),
    ...(call.status === "passed" ? {} : { [call.status === "failed" ? "failure" : "error"]: trouble }),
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
