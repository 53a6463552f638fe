// Text calls a second to an agent that answers at once, each of them stored and assessed.
import { textRun } from "./text-run.mjs";

const TARGET_PER_SECOND = 200;
const CALLS = 4000;

export async function measure() {
  const { callingMs, wallMs, cpuMs } = await textRun(CALLS);
  const [calling, whole] = [callingMs, wallMs].map((ms) => Math.floor((1000 * CALLS) / ms));
  return [
    {
      what: "Text calls to an instant agent, stored and assessed",
      target: `≥ ${TARGET_PER_SECOND} a second`,
      reached: `${calling} a second; ${whole} with start-up and the reports, at ${(cpuMs / CALLS).toFixed(1)} ms of CPU a call`,
      met: calling >= TARGET_PER_SECOND,
    },
  ];
}
