import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "vitest";
import { call, ladder, result, turnsOf } from "../views/results.testing.ts";
import { createProgress, renderCall, renderRunList, renderSummary } from "./index.ts";

const plain = { colour: false, width: 100, dataFlag: " --data d" };
const HOSTILE = "a\u001b[2Jb\u0007\u009b31m\r\u202ec";
const CONTROLS = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

describe("the summary", () => {
  test("leads with the conclusion, and takes a failure to its rung, turn, command and page", () => {
    const calls = ladder(["sip"]);
    const text = renderSummary(result(calls), { ...plain, htmlPath: "/tmp/my report.html" });
    expect(text.split("\n")[0]).toBe("✗ FAILED  4 of 5 calls passed; 1 failed");
    expect(text).toMatch(/shop 2\.3\.1[\s\S]*8700\/sip +LOCAL/);
    expect(text).toContain("Lowest failing rung: sip. Below it, text, spoken and audio passed.");
    expect(text).toContain("order-shipped on sip, turn 2 at 0:05.0, agent: “Your order has shipped.”");
    expect(text).toContain(`sidetone runs show ${calls[3].id} --data d\n`);
    expect(text).toContain(`my%20report.html#call=${calls[3].id}&turn=2\n`);
    expect(text).toMatch(/order-shipped +✓ +✓ +✓ +✗ +✓/);
  });

  test("fits 400 calls with many failures in two screens, within the width", () => {
    const requirements = ["greets", "gives-status", "verifies-first", "thanks"];
    const calls = Array.from({ length: 80 }, (_, index) =>
      ladder(["audio", "sip"], {
        scenario: `scenario-${index}`,
        requirement: requirements[index % 4],
        ending: ["mute", "dropped", "unreachable", "endless"][index % 9],
      }),
    ).flat();
    const lines = renderSummary(result(calls), plain).split("\n");
    expect(lines.length).toBeLessThanOrEqual(100);
    expect(lines.filter((line) => line.length > 100)).toEqual([]);
    expect(lines.join("\n")).toMatch(/69 other scenarios +✗ \d+\/69/);
  });

  test("reads the same in colour", () => {
    const run = result(ladder(["sip"]));
    const coloured = renderSummary(run, { ...plain, colour: true });
    expect(coloured).toContain("\u001b[31m");
    expect(stripVTControlCharacters(coloured).replace(/ +$/gm, "")).toBe(renderSummary(run, plain));
  });
});

test("an agent's words put no control character on the terminal", () => {
  const one = call({ turns: turnsOf(HOSTILE), outcomes: { "gives-status": "failed" } });
  let piped = "";
  createProgress({ write: (text) => (piped += text) }, { colour: false, total: 1 }).finished(
    one,
    one.attempts[0].assessment,
  );
  for (const text of [renderSummary(result([one]), plain), renderCall(result([one]), one.id, plain), piped]) {
    expect(text).toContain("a�[2Jb");
    expect(text).not.toMatch(CONTROLS);
  }
});

test("a call shows every attempt, a verdict on each turn, its tools and its recording", () => {
  const one = call({ on: "sip", attempt: 2, outcomes: { "gives-status": "failed" }, audio: { recording: "/d/a.wav" } });
  one.attempts.unshift(...call({ ending: "rig-fault" }).attempts);
  const text = renderCall(result([one]), one.id, plain);
  expect(text).toMatch(/Attempt 1 of 2[\s\S]*rig-fault[\s\S]*Attempt 2 of 2/);
  expect(text).toMatch(/✓ +0 +0:00\.2 +agent +Welcome[\s\S]*lookup_order[\s\S]*✗ +2 +0:05\.0 +agent .*reply 810 ms/);
  expect(text).toContain("/d/a.wav");
});

test("the run list never shows a run with unfinished calls as passed, and says what to do when empty", () => {
  const verdicts = { passed: 3, failed: 0, inconclusive: 0, error: 0 };
  const listing = {
    id: "r1",
    startedAt: "",
    status: "interrupted",
    pack: "p",
    agent: { name: "a", version: "1", local: true },
    channels: ["sip"],
    requested: 5,
    verdicts,
  };
  expect(renderRunList([listing], plain)).toMatch(/r1 +\? inconclusive +3\/5 .*LOCAL.*2 never run, interrupted/);
  expect(renderRunList([], plain)).toContain("sidetone run");
});

describe("progress", () => {
  function hold(isTTY) {
    const writes = [];
    const progress = createProgress(
      { write: (text) => writes.push(text), isTTY, columns: 60 },
      { colour: false, total: 2 },
    );
    const one = call();
    progress.note("Loading");
    progress.started(one);
    progress.said(one.id, "agent", `Hello\n${"there ".repeat(50)}`);
    progress.finished(one, one.attempts[0].assessment);
    progress.stop();
    progress.note("Too late");
    return writes;
  }

  test("is one plain line for each finished call when piped", () => {
    expect(hold(false)).toEqual(["✓ 1/2 passed order-shipped on text\n"]);
  });

  test("on a terminal erases just the rows that it drew, and keeps the finished calls", () => {
    const writes = hold(true);
    expect(stripVTControlCharacters(writes[2])).toMatch(
      /order-shipped on text {2}agent: Hello there.{1,20}…\n.*0\/2 done/,
    );
    const rows = [];
    for (const text of writes) {
      rows.length -= Number(text.match(/\[(\d+)A/)?.[1] ?? 0);
      rows.push(...stripVTControlCharacters(text).replace("\r", "").split("\n").slice(0, -1));
    }
    expect(rows).toEqual(["✓ 1/2 passed order-shipped on text"]);
  });
});
