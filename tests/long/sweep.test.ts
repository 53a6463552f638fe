import { expect, test } from "vitest";
import { referenceProject } from "../sidetone.testing.ts";

const PACK = {
  name: "edge",
  requirements: { understands: { expect: "The agent asks for the code", says: "code" } },
  scenarios: [{ id: "asks", caller: { script: ["I'd like to check on my order."] }, requires: ["understands"] }],
};

test("a sweep of loss finds where the agent stops understanding, and every report shows it", async () => {
  const { write, read, run, sidetone } = await referenceProject();
  write("pack.json", PACK);

  const flags = ["--sweep", "loss=100%,0%", "--channel", "text", "--channel", "audio", "--html", "report.html"];
  const { code, stdout, report } = await run("pack.json", flags);

  expect(report.calls.map(({ line, verdict }) => [line, verdict])).toEqual([
    ["loss=0%", "passed"],
    ["loss=100%", "failed"],
  ]);
  expect(code).toBe(1);
  expect(report.run.sweep.series).toMatchObject([
    { scenario: "asks", channel: "audio", edge: { shape: "edge", lastPass: 0, firstFailure: 100, confirmed: false } },
  ]);
  expect(report.run.leftOut).toMatchObject([{ channel: "text" }]);
  expect(report.run.measures.find(({ channel }) => channel === "audio").greetingMs.count).toBe(2);
  for (const output of [stdout, (await sidetone(["runs", "show"])).stdout, read("report.html")])
    expect(output).toContain("Starts to fail at 100%");
});

test("a load test over SIP has as many calls live as each level asks for, and times their replies", async () => {
  const { write, run } = await referenceProject();
  write("pack.json", PACK);

  const flags = ["--sweep", "concurrency=1,3", "--channel", "sip", "--transcribe-after"];
  const { stdout, report } = await run("pack.json", flags);

  const [{ levels }] = report.run.load;
  expect(
    levels.map(({ value, calls, live, replyMs, rigLateMs }) => [
      value,
      calls.length,
      live.peak,
      replyMs.count,
      rigLateMs.count,
    ]),
    stdout,
  ).toEqual([
    [1, 2, 1, 2, 2],
    [3, 6, 3, 6, 6],
  ]);
});
