import { expect, test } from "vitest";
import { unconnected } from "../../rig/conduct/conduct.ts";
import { withQueueDelays, withSilence } from "./queue-delays.ts";

const call = unconnected({ atMs: 9000, reason: "completed", detail: "The caller hung up." });
const PROMPT = { lateMs: 0, trips: [], fault: undefined };

test("a slow trip to the coordinator for a tool is the rig's stall, and not the agent's time", () => {
  const trips = [
    { startMs: 1100, endMs: 1102 },
    { startMs: 3000, endMs: 3250 },
  ];

  const { health, ending } = withQueueDelays(call, { ...PROMPT, trips }, 1000);

  expect([health.stalls, ending.reason]).toEqual([[{ startMs: 2000, endMs: 2250 }], "completed"]);
});

test("a call that the queue held up is the rig's fault, and one without its tool requests is never assessed", () => {
  expect(withQueueDelays(call, { ...PROMPT, lateMs: 1500 }, 0).ending.reason).toBe("rig-fault");
  expect([withSilence(call, 1500), withSilence(call, 2500)].map(({ ending }) => ending.reason)).toEqual([
    "completed",
    "rig-fault",
  ]);
  expect(() => withQueueDelays(call, { ...PROMPT, fault: "Gone." }, 0)).toThrow("tool requests did not arrive");
});
