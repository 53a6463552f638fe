import { openPack } from "../../dist/app/packs.js";
import { phoneReferenceAgent } from "../reference-run.mjs";

const STYLES = ["calm", "frustrated", "confused", "hurried"];
const SCENARIOS = 20;
export const AT_ONCE = 16;
const TARGET_S = 300;

/** The agent has one fault, so that there are failures to hear again and to compare. Its start-up is not timed. */
export async function fullCheck(concurrency) {
  const { pack } = await openPack("order-status");
  const scenarios = pack.scenarios.slice(0, SCENARIOS).map(({ id }) => id);
  let startMs;
  const calls = await phoneReferenceAgent(
    { defects: ["drops-unmarked-keys"], onReady: () => (startMs = performance.now()) },
    { scenarios, styles: STYLES, channels: ["sip"], seed: 1, concurrency },
  );
  const counts = ["passed", "failed", "inconclusive", "error"].flatMap((name) => {
    const count = calls.filter(({ verdict }) => verdict === name).length;
    return count ? `${count} ${name}` : [];
  });
  return { calls, tookS: (performance.now() - startMs) / 1000, counts: counts.join(", ") };
}

export async function measure() {
  // The first run fills both sides' speech caches.
  await fullCheck(AT_ONCE);
  const { calls, tookS, counts } = await fullCheck(AT_ONCE);
  const decided = calls.every(({ verdict }) => verdict === "passed" || verdict === "failed");
  return [
    {
      what: `A full check over SIP, ${AT_ONCE} calls at once`,
      target: `80 calls in ≤ ${TARGET_S} s`,
      reached: `${calls.length} calls in ${tookS.toFixed(0)} s: ${counts}`,
      met: decided && tookS <= TARGET_S,
    },
  ];
}
