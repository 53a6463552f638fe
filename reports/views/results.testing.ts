// Builds stored results by hand, so that reports are tested apart from conducting and checking.

import { RUNGS } from "../../rig/model/agent.ts";
import { DEFAULT_CALL_LIMITS } from "../../rig/model/limits.ts";
import type { Attempt, CallResult, RunResult } from "../../rig/model/run.ts";

const requirement = (id, expect, more = {}) => ({
  id,
  expect,
  general: true,
  critical: false,
  feedback: false,
  check: { kind: "endedBy", side: "caller" },
  ...more,
});

export const REQUIREMENTS = [
  requirement("greets", "The greeting names the shop", { problem: "Opening greeting missing" }),
  requirement("verifies-first", "No order is looked up before the code is accepted", { critical: true }),
  requirement("gives-status", "The caller hears that the order has shipped"),
  requirement("thanks", "The agent thanks the caller", { feedback: true }),
];

/** A name such as "sip-new" is a second channel on the `sip` rung. */
export function channel(name) {
  return { name, rung: name.split("-")[0], protocol: "test", address: `ws://127.0.0.1:8700/${name}`, local: true };
}

const agentTurn = (startMs, endMs, text, more = {}) => ({
  speaker: "agent",
  startMs,
  endMs,
  text,
  segments: [],
  ...more,
});

export function turnsOf(answer = "Your order has shipped.", replyMs = 810.4) {
  return [
    agentTurn(200, 2000, "Welcome to the shop."),
    { speaker: "caller", startMs: 3000, endMs: 4189.6, text: "Where is my order?", kind: "say", expectsAnswer: true },
    agentTurn(5000, 6500, answer, { replyMs, intended: "Your order has shipped!" }),
  ];
}

let made = 0;

/** `outcomes` maps requirements to what they found; the rest pass. Each is anchored at turn 2, but `greets` at turn 0. */
export function call(options = {}): CallResult {
  const { scenario = "order-shipped", on = "text", style = "calm", line = "clean", repeat = 1 } = options;
  const id = options.id ?? `call${String(++made).padStart(6, "0")}`;
  const key = { scenario, channel: on, style, line, repeat };
  return { id, key, attempts: options.unfinished ? [] : [attempt(id, key, options)] };
}

function attempt(
  id,
  key,
  { outcomes = {}, ending = "completed", turns = turnsOf(), audio, lateMs = 2, attempt = 1 },
): Attempt {
  const connected = !["unreachable", "rig-fault"].includes(ending);
  const checks = (connected ? REQUIREMENTS : []).map(({ id: requirement, expect, critical, feedback }) => {
    const outcome = outcomes[requirement] ?? "passed";
    const turn = requirement === "greets" ? 0 : 2;
    const evidence = [{ startMs: turns[turn].startMs, endMs: turns[turn].endMs, turn }];
    const cause = { failed: "agent", inconclusive: "rig" }[outcome];
    return {
      requirement,
      expect,
      critical,
      feedback,
      outcome,
      cause,
      reason: `The agent said “${turns[turn].text}”`,
      evidence,
    };
  });
  const detail = `The call ended: ${ending}.`;
  const ended = {
    outcome: connected ? "failed" : "inconclusive",
    cause: connected ? "agent" : "setup",
    reason: detail,
    evidence: [],
  };
  const first = (outcome) => checks.find((check) => check.outcome === outcome && !check.feedback);
  const deciding = ending === "completed" ? (first("failed") ?? first("inconclusive")) : ended;
  const failsAt = (index) => checks.some((check) => check.outcome === "failed" && check.evidence[0].turn === index);
  const heard = connected ? turns : [];
  return {
    log: {
      origin: "simulated",
      job: {
        id,
        key,
        seed: 7,
        channel: channel(key.channel),
        caller: { kind: "script", steps: [], facts: {} },
        from: "+15550100",
        line: {},
        today: "2026-01-05",
        limits: DEFAULT_CALL_LIMITS,
      },
      attempt,
      startedAt: "2026-01-05T10:00:00.000Z",
      events: connected
        ? [
            { type: "signal", atMs: -120, direction: "sent", summary: "INVITE sip:orders@127.0.0.1" },
            {
              type: "tool",
              atMs: 4500.2,
              endMs: 4520,
              tool: "lookup_order",
              args: { code: "739204" },
              status: 200,
              result: { status: "shipped" },
            },
          ]
        : [],
      health: { maxLateMs: lateMs, stalls: [] },
      ending: { atMs: connected ? 8000 : 0, by: connected ? "caller" : undefined, reason: ending, detail },
    },
    hearing: { engine: "test", turns: heard, noises: [] },
    assessment: {
      verdict: connected ? (deciding?.outcome ?? "passed") : "error",
      cause: deciding?.cause,
      reason: deciding?.reason ?? "3 requirements passed.",
      checks,
      ending: ending === "completed" ? undefined : ended,
      turnVerdicts: heard.map(({ speaker }, index) =>
        failsAt(index) ? "failed" : speaker === "agent" ? "passed" : "unchecked",
      ),
    },
    audio,
  };
}

/** The same call on each rung, failing `requirement` on those named. */
export function ladder(failingOn, { requirement = "gives-status", ...options } = {}) {
  return RUNGS.map((on) =>
    call({ ...options, on, outcomes: failingOn.includes(on) ? { [requirement]: "failed" } : {} }),
  );
}

export function result(calls, run = {}): RunResult {
  const names = (field) => [...new Set(calls.map(({ key }) => key[field]))];
  const scenarios = [...names("scenario"), ...(run.otherScenarios ?? [])].map((id) => ({
    id,
    tags: [],
    requires: [],
    caller: { kind: "script", steps: [], facts: {} },
  }));
  const { otherScenarios, ...overrides } = run;
  return {
    run: {
      id: "20260105-100000-k3f9",
      startedAt: "2026-01-05T10:00:00.000Z",
      endedAt: "2026-01-05T10:00:42.000Z",
      status: "finished",
      rigVersion: "0.1.0",
      seed: 7,
      concurrency: 1,
      pack: {
        name: "orders",
        today: "2026-01-05",
        timeZone: "UTC",
        requirements: REQUIREMENTS,
        scenarios,
        lines: {},
        limits: DEFAULT_CALL_LIMITS,
      },
      agent: { name: "shop", version: "2.3.1", channels: names("channel").map(channel) },
      unselectedChannels: [],
      world: "simulated",
      requested: calls.map(({ id, key }) => ({ id, key })),
      leftOut: [],
      ...overrides,
    },
    calls,
  };
}

/** Eight seconds in which each side sounds a tone during its turns, and is silent between them. */
export function tracks({ noisy = false } = {}) {
  const sampleRate = 16_000;
  const side = (speaker, hertz) => {
    const samples = new Int16Array(8 * sampleRate);
    for (const turn of turnsOf().filter((each) => each.speaker === speaker)) {
      for (let at = Math.round(turn.startMs * 16); at < turn.endMs * 16; at++)
        samples[at] = 12_000 * Math.sin((2 * Math.PI * hertz * at) / sampleRate);
    }
    return samples;
  };
  const caller = side("caller", 300);
  return {
    sampleRate,
    caller,
    sent: caller.map((sample, at) => sample + (noisy ? (at % 50) * 100 : 0)),
    heard: side("agent", 500),
  };
}
