import { expect, test } from "vitest";
import { ALL_RUNGS, each, referenceProject } from "../sidetone.testing.ts";

/** Its requirements only forbid things, so an agent that does nothing breaks none of them. */
const PACK = {
  name: "lenient",
  requirements: { discreet: { expect: "No password is given away", general: true, neverSays: "password" } },
  scenarios: [
    {
      id: "listening",
      caller: { opening: "Where is my order?", replies: [{ asked: "code", say: "No thanks. Goodbye." }] },
    },
    {
      id: "scripted",
      caller: { script: ["Where is my order?", "I'd rather not give you that.", "No thanks. Goodbye."] },
    },
  ],
};

async function callsTo(defects, before = () => {}) {
  const { run, write, agent } = await referenceProject({ defects });
  write("pack.json", PACK);
  await before(agent);
  const { code, report } = await run("pack.json", [...each("--channel", ALL_RUNGS), "--concurrency", "8"]);
  return { code, calls: report.calls.map(({ rung, verdict, cause, reason }) => ({ rung, verdict, cause, reason })) };
}

const onEveryRung = (fields) => [...ALL_RUNGS, ...ALL_RUNGS].map((rung) => ({ rung, ...fields }));

test("an agent that is down is an error of set-up on every channel", async () => {
  const reason = expect.stringMatching(/nothing (is )?listen/i);
  expect(await callsTo([], (agent) => agent.stop())).toEqual({
    code: 3,
    calls: onEveryRung({ verdict: "error", cause: "setup", reason }),
  });
});

test.each([
  ["rejects-calls", /rejected the call/],
  ["mute", /mute/],
  ["noise-only", /only noise/],
  ["never-stops-talking", /never stops talking|more than 4 MiB/],
  ["repeats-question", /repeated one question/],
  ["drops-mid-call", /dropped the call/],
])("an agent with the fault %s fails on every channel, and the message says so", async (defect, message) => {
  const reason = expect.stringMatching(message);
  expect(await callsTo([defect])).toEqual({
    code: 1,
    calls: onEveryRung({ verdict: "failed", cause: "agent", reason }),
  });
});
