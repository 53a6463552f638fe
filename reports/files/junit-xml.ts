import { XMLBuilder } from "fast-xml-parser";
import { sum } from "../../rig/model/collections.ts";
import type { Run } from "../../rig/model/run.ts";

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

export interface Case {
  name: string;
  lengthMs?: number;
  trouble?: { as: "failure" | "error" | "skipped"; message: string; type?: string; text?: string };
  output?: string;
}

export interface Suite {
  name: string;
  /** ISO 8601. */
  startedAt?: string;
  properties?: Record<string, string | number>;
  cases: Case[];
}

export function junitXml(kind: Run["kind"], suites: Suite[]): string {
  return [...junitPieces(kind, suites)].join("");
}

/** A case at a time, since the builder needs many times the size of what it writes. */
export function* junitPieces(kind: Run["kind"], suites: Suite[]): Generator<string> {
  const frames = frameOf(kind, suites).split(/^ *<cases\/>\n/m);
  for (const [index, frame] of frames.entries()) {
    yield frame;
    const { name = "", cases = [] } = suites[index] ?? {};
    for (const each of cases) {
      const nested: string = builder.build({ a: { b: { testcase: caseXml(name, each) } } });
      yield nested.slice("<a>\n  <b>\n".length, -"  </b>\n</a>\n".length);
    }
  }
}

/** The file, with a mark in place of each suite's cases. */
function frameOf(kind: Run["kind"], suites: Suite[]): string {
  const testsuite = suites.map(({ name, startedAt, properties, cases }) => ({
    "@name": name,
    ...totalsOf(cases),
    ...(startedAt && { "@timestamp": startedAt.slice(0, 19) }),
    properties: properties && {
      property: Object.entries(properties).map(([key, value]) => ({ "@name": key, "@value": value })),
    },
    cases: "",
  }));
  const totals = totalsOf(suites.flatMap(({ cases }) => cases));
  return builder.build({
    "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
    testsuites: { "@name": kind ? `sidetone (${kind} check)` : "sidetone", ...totals, testsuite },
  });
}

const secondsOf = (cases: Case[]) => (sum(cases, ({ lengthMs = 0 }) => lengthMs) / 1000).toFixed(3);

function totalsOf(cases: Case[]) {
  const [failures, errors, skipped] = ["failure", "error", "skipped"].map(
    (kind) => cases.filter(({ trouble }) => trouble?.as === kind).length,
  );
  return {
    "@tests": cases.length,
    "@failures": failures,
    "@errors": errors,
    ...(skipped ? { "@skipped": skipped } : {}),
    "@time": secondsOf(cases),
  };
}

function caseXml(suite: string, one: Case) {
  const { name, trouble, output } = one;
  const type = trouble?.as === "skipped" ? {} : { "@type": trouble?.type };
  return {
    "@name": name,
    "@classname": suite,
    "@time": secondsOf([one]),
    ...(trouble && { [trouble.as]: { "@message": trouble.message, ...type, "#text": trouble.text } }),
    "system-out": output || undefined,
  };
}
