import { expect, test } from "vitest";
import { resolveSettings } from "../../../rig/inputs/environment.ts";
import { problemsOf } from "../../../rig/inputs/inputs.testing.ts";
import { parseAgent } from "../../../rig/inputs/load-agent.ts";
import { sipAnswerProtocol } from "./protocol.ts";

function read(...keys) {
  const lines = ["protocol: sip-answer", "url: http://127.0.0.1:8700/calls", ...keys];
  const text = `name: a\nchannels:\n  outbound:\n${lines.map((line) => `    ${line}\n`).join("")}`;
  const [channel] = parseAgent(text, "agent.yaml", { protocols: [sipAnswerProtocol], env: {} }).channels;
  return { local: channel.local, ...resolveSettings(channel, sipAnswerProtocol, {}) };
}

test.each([
  ["method: put", { method: "PUT", local: true }],
  ["listen: 5090", { listen: { host: "127.0.0.1", port: 5090 } }],
  ['listen: "[::1]:5090"', { listen: { host: "::1", port: 5090 } }],
  ["number: +15550100", { number: "+15550100", local: false }],
  ["number: 0123 456", { number: "0123456" }],
  ["call_within: 1 min", { callWithin: 60_000 }],
  ["json: { to: {number} }", { json: { to: "{number}" } }],
  ["form: { pin: 0123 }", { form: { pin: "0123" } }],
  ['json: { prompt: "Greet {{to}} as {name}" }', { json: { prompt: "Greet {{to}} as {name}" } }],
  ["changeBy: UPDATE", { changeBy: "update" }],
  ["change-by: reINVITE", { changeBy: "re-invite" }],
  ["sessionTimer: 30min", { sessionTimer: 1_800_000 }],
])("%s is read as it was meant", (line, settings) => {
  expect(read(line)).toMatchObject(settings);
});

test.each([
  [['json: { id: "{callid}" }'], "{callid} is not a placeholder"],
  [["json: { a: 1 }", "form: { a: 1 }"], "not both"],
  [["listen: sip:5090:1"], "such as 127.0.0.1:5090"],
  [["listen: 0.0.0.0:5090"], "add publicAddress"],
  [["transport: tls"], "needs a certificate"],
  [["callWithin: 30"], "Write 30s or 30ms"],
  [["sessionTimer: 30s"], "from 90s to 24h"],
])("%j is refused, with its cure", (lines, cure) => {
  expect(problemsOf(() => read(...lines))).toEqual([expect.stringContaining(cure)]);
});

test("an agent on another machine is never told to dial a made-up number", () => {
  const takes = (keys) => sipAnswerProtocol.settings.safeParse({ form: { To: "{number}" }, ...keys }).success;
  const url = "https://agent.invalid/calls";

  expect([takes({ url }), takes({ url, number: "+15550142" }), takes({ url: "http://127.0.0.1/" })]).toEqual([
    false,
    true,
    true,
  ]);
});
