import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { describe, expect, onTestFinished, test } from "vitest";
import { encodeWav } from "../../rig/audio/wav.ts";
import { call, result, tracks, turnsOf } from "../views/results.testing.ts";
import { toHtml } from "./html.ts";
import { toJson } from "./json.ts";
import { toJunit } from "./junit.ts";

const fails = { outcomes: { "gives-status": "failed" } };

describe("JSON", () => {
  const written = (calls) => JSON.parse(JSON.stringify(toJson(result(calls), "/project/out")));

  test("has the fixed surface, in whole milliseconds, with recordings found from its own folder", () => {
    const report = written([call({ ...fails, id: "c1", on: "sip", audio: { recording: "/project/data/a.wav" } })]);
    expect(report).toMatchObject({ format: 1, run: { id: "20260105-100000-k3f9", verdict: "failed" } });
    const [{ turns, checks, ...rest }] = report.calls;
    expect(rest).toMatchObject({
      id: "c1",
      scenario: "order-shipped",
      channel: "sip",
      rung: "sip",
      style: "calm",
      line: "clean",
      repeat: 1,
      attempts: 1,
      verdict: "failed",
      cause: "agent",
      endedBy: "caller",
      recording: "../data/a.wav",
      sentRecording: null,
    });
    expect(turns.slice(1)).toEqual([
      { speaker: "caller", startMs: 3000, endMs: 4190, text: "Where is my order?", replyTurn: 2, verdict: "unchecked" },
      {
        speaker: "agent",
        startMs: 5000,
        endMs: 6500,
        text: "Your order has shipped.",
        intended: "Your order has shipped!",
        replyMs: 810,
        withTool: true,
        verdict: "failed",
      },
    ]);
    expect(checks[2]).toMatchObject({
      requirement: "gives-status",
      critical: false,
      feedback: false,
      outcome: "failed",
      cause: "agent",
      turn: 2,
      atMs: 5000,
    });
  });

  test("gives null for what is absent, and an unfinished call as an error of the rig", () => {
    const { calls } = written([call(), call({ on: "sip", unfinished: true })]);
    expect(calls[0]).toMatchObject({ verdict: "passed", cause: null, recording: null });
    expect(calls[1]).toMatchObject({
      rung: "sip",
      verdict: "error",
      cause: "rig",
      attempts: 0,
      endedBy: null,
      turns: [],
      checks: [],
    });
  });
});

describe("JUnit", () => {
  const parse = (xml) => new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "" }).parse(xml).testsuites;

  test("is green only for a pass", () => {
    const calls = [
      call(),
      call(fails),
      call({ outcomes: { greets: "inconclusive" } }),
      call({ ending: "unreachable" }),
      call({ unfinished: true }),
    ];
    const suites = parse(toJunit(result(calls)));
    expect(suites).toMatchObject({ tests: "5", failures: "1", errors: "3" });
    expect(suites.testsuite.testcase.map((each) => ["failure", "error"].find((tag) => tag in each))).toEqual([
      undefined,
      "failure",
      "error",
      "error",
      "error",
    ]);
    expect(parse(toJunit(result([]))).errors).toBe("1");
  });

  test("is valid XML whatever was said", () => {
    const piece = fc.oneof(
      fc.constantFrom("]]>", "<a>", "&", "&amp;", '"', "\u0000", "\u001b", "\ud800", "\uffff"),
      fc.string({ unit: "binary" }),
    );
    const isValid = (pieces) => {
      const xml = toJunit(result([call({ ...fails, turns: turnsOf(pieces.join("")) })]));
      expect(XMLValidator.validate(xml)).toBe(true);
      expect(xml).not.toMatch(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u);
    };
    fc.assert(fc.property(fc.array(piece), isValid), { seed: 1 });
    expect(
      parse(toJunit(result([call({ ...fails, turns: turnsOf('<a b="&amp;">') })]))).testsuite.testcase.failure.message,
    ).toContain('<a b="&amp;">');
  });
});

test("HTML spends its audio budget on failures first, and keeps a waveform for every recording that it can read", async () => {
  const folder = mkdtempSync(join(tmpdir(), "sidetone-html-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { sampleRate, caller, heard } = tracks();
  const audio = { recording: join(folder, "a.wav") };
  writeFileSync(audio.recording, encodeWav(sampleRate, [caller, heard]));
  const run = result([
    call({ id: "good", audio }),
    call({ ...fails, id: "bad", audio }),
    call({ id: "gone", audio: { recording: join(folder, "gone.wav") } }),
  ]);
  const embedded = (html) => [...html.matchAll(/id="(audio-[^"]+)">([^<]*)/g)];

  const all = embedded(await toHtml(run));
  const tight = await toHtml(run, { audioBudgetBytes: all[0][2].length + 10 });

  expect(all.map(([, id]) => id)).toEqual(["audio-bad-1", "audio-good-1"]);
  expect(embedded(tight).map(([, id]) => id)).toEqual(["audio-bad-1"]);
  expect(Object.keys(JSON.parse(tight.match(/id="data">([^<]*)/)[1]).waveforms)).toEqual([
    "audio-bad-1",
    "audio-good-1",
  ]);
});
