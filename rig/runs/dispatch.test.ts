import { expect, test } from "vitest";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";
import { sleep } from "../ports/clock.ts";
import { dispatch } from "./dispatch.ts";

test("calls that step aside free their places, and are heard a few at a time once none is live", async () => {
  const clock = new VirtualClock();
  const jobs = Array.from({ length: 10 }, () => ({ key: { channel: "sip" } }));
  const [dialledAtMs, heardAtMs] = [[], []];
  const attempt = async (_job, stepAside) => {
    dialledAtMs.push(clock.nowMs());
    await sleep(clock, 1000);
    await stepAside();
    heardAtMs.push(clock.nowMs());
    await sleep(clock, 100);
    return false;
  };
  const { signal } = new AbortController();
  await clock.run(dispatch(jobs, { concurrency: 5, clock, signal, readyAtMs: () => 0, attempt }));

  const sinceStart = (timesMs) => timesMs.map((ms) => ms - dialledAtMs[0]);
  expect(sinceStart(dialledAtMs)).toEqual([0, 0, 0, 0, 0, 1000, 1000, 1000, 1000, 1000]);
  expect(sinceStart(heardAtMs)).toEqual([2000, 2000, 2000, 2000, 2100, 2100, 2100, 2100, 2200, 2200]);
});
