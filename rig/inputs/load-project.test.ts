import { expect, test } from "vitest";
import { calls, run } from "../compare/runs.testing.ts";
import { problemsOf } from "./inputs.testing.ts";
import { parseProject, pathIn, webhookOf } from "./load-project.ts";
import { gateProblems } from "./project/gate-names.ts";

const read = (more = "") => parseProject(`agents: a.yaml\npacks: p.yaml\n${more}`, "ci/sidetone.yaml");

test("two lines are a project, whose paths are from its own folder", () => {
  expect(read()).toMatchObject({ agents: ["a.yaml"], packs: ["p.yaml"] });
  expect(pathIn(read(), "..\\packs\\p.yaml")).toBe("packs/p.yaml");
});

test("the gate is read in any spelling, with its defaults", () => {
  expect(
    read("gate:\n  min_pass_rate: 92.5 %\n  latency: { P50: 900ms, channels: { sip: { p95: 2s } } }").gate,
  ).toEqual({
    minPassRate: 0.925,
    maxInconclusive: 0.1,
    latency: [
      { percentile: 50, limitMs: 900 },
      { channel: "sip", percentile: 95, limitMs: 2000 },
    ],
    known: [],
  });
});

test.each([
  ["gate: { minPassRate: 0.9 }", /^3:22 “0.9” is not a percentage/],
  ["gate: { minPasRate: 90% }", /^3:9 .*Did you mean “minPassRate”/],
  ["gate: { latency: { p95: 800 } }", /^3:25 “800” has no unit/],
  ["gate: { known: { scenario: a, expires: 2031-03-14 } }", /“ticket” is missing/],
  ["gate: { known: [{ scenario: a, ticket: T, expires: 01/02/2031 }] }", /is not a date. Write it as year-month-day/],
  ["gate: { known: [{ channel: sip, ticket: T, expires: 2031-03-14 }] }", /names no scenario and no requirement/],
  ["margins: { passRate: 90% }", /out of range/],
  ["baseline: { control: no }", /“against” is missing/],
])("%s is refused", (line, problem) => {
  expect(problemsOf(() => read(line))).toEqual([expect.stringMatching(problem)]);
});

test("a name in the gate that nothing has is a problem, at its line", () => {
  const known = (keys) => `    - { ${keys}, ticket: T, expires: 2031-03-14 }\n`;
  const entries = [
    "scenario: order-shiped",
    "requirement: greet",
    "requirement: greets, channel: sip",
    "requirement: greets",
  ];
  const project = read(
    `gate:\n  latency: { channels: { txt: { p50: 1s } } }\n  known:\n${entries.map(known).join("")}`,
  );
  expect(gateProblems(project, [run("r", calls(1)).run]).map(({ line, cure }) => `${line} ${cure}`)).toEqual([
    "6 Did you mean “order-shipped”?",
    "7 Did you mean “greets”?",
    "8 Use text.",
    "4 Did you mean “text”?",
  ]);
});

test.each([undefined, "hooks.example/s3cret", "https://u:s3cret@hooks.example"])(
  "a webhook of %s is refused, unquoted",
  (HOOK) => {
    const problems = problemsOf(() => webhookOf(read("outputs:\n  webhook: ${HOOK}"), { HOOK }));
    expect(problems).toEqual([expect.stringMatching(/^4:12 (?!.*s3cret)/)]);
  },
);

test("schedules are read in any spelling, and are in UTC by default", () => {
  const written =
    "schedules:\n  nightly:\n    Run: Qualify\n    cron: 0  2 * * MON-FRI\n  calls: { run: import, cron: '@hourly', time_zone: Asia/Tokyo, folder: in, sample: 20 }";
  expect(read(written).schedules).toEqual({
    nightly: { run: "qualify", cron: "0 2 * * MON-FRI", timeZone: "UTC" },
    calls: { run: "import", cron: "@hourly", timeZone: "Asia/Tokyo", folder: "in", sample: 20 },
  });
});

test.each([
  ["cron: 02:00", /^6:11 “02:00” is not the five fields of a cron line. Write minute, hour/],
  ["cron: 0 0 2 * * *", /^6:11 .* is not the five fields/],
  ["cron: 61 2 * * *", /^6:11 .* is not a cron line. Invalid value for minute: 61\./],
  ["cron: 0 0 30 2 *", /^6:11 .* never falls due/],
  ["cron: */5 * * * *", /^6:\d+ .*quotes/],
  ["cron: @daily", /^6:11 .*quotes/],
  ["cron: 0 2 * * *\n    timeZone: Europe/Londn", /^7:15 .*Did you mean “Europe\/London”/],
  ["cron: 0 2 * * *\n    sample: 5", /^7:13 “sample” means nothing to qualify/],
])("a schedule with %s is refused", (keys, problem) => {
  expect(problemsOf(() => read(`schedules:\n  nightly:\n    run: qualify\n    ${keys}`))).toEqual([
    expect.stringMatching(problem),
  ]);
});

test("an import must say its folder and sample, and its pack if there are several", () => {
  const problems = (keys) =>
    problemsOf(() =>
      parseProject(`agents: a\npacks: [p, q]\nschedules:\n  s: { run: import, cron: 0 2 * * *, ${keys} }`, "s.yaml"),
    );
  expect(problems("folder: in")).toEqual([expect.stringMatching(/^4:\d+ An import needs a folder and a sample/)]);
  expect(problems("folder: in, sample: 5")).toEqual([
    expect.stringMatching(/^4:\d+ The project has several packs.* Add pack: p/),
  ]);
  expect(problems("folder: in, sample: 5, pack: q")).toEqual([]);
});
