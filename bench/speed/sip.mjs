import { setTimeout as sleep } from "node:timers/promises";
import { baresipCaller } from "./baresip.mjs";
import { inScratch, measureLoad, percent } from "./load-run.mjs";
import { udpPortsOf, watch } from "./processes.mjs";
import { FAR_END, sippCaller, sippFarEnd } from "./sipp.mjs";
import { captureRtp } from "./wire.mjs";

const CALLS = 300;
/** With 300 it runs out of the descriptors that its event loop can watch. */
const BARESIP_CALLS = 100;

/** Another program's share of a core for each call to the same far end, under the same capture. */
export function peerShare(startCaller, calls) {
  return inScratch(async (folder, keep) => {
    keep(await sippFarEnd(folder));
    const { pid } = keep(await startCaller(folder, calls));
    await sleep(5000);
    const wire = keep(await captureRtp(folder));
    const { coreShare } = await watch(pid, 20);
    const { streams } = await wire.finish(udpPortsOf(pid), 8000);
    if (streams !== calls) throw new Error(`${startCaller.name} sent ${streams} streams, and not ${calls}.`);
    return coreShare / calls;
  });
}

export async function measure() {
  const [sipp, baresip] = [await peerShare(sippCaller, CALLS), await peerShare(baresipCaller, BARESIP_CALLS)];
  const { liveShare, wholeShare, ...load } = await inScratch(async (folder, keep) => {
    keep(await sippFarEnd(folder));
    return measureLoad(folder, keep, {
      channel: { sip: { uri: `sip:agent@${FAR_END}` } },
      calls: CALLS,
      clockRate: 8000,
    });
  });
  const cost = (what, share) => ({
    what,
    target: "≤ 0.6 × baresip, ≤ 6 × SIPp",
    reached: `${percent(share)} of a core: ${(share / baresip).toFixed(2)} × baresip's ${percent(baresip)}, ${(share / sipp).toFixed(1)} × SIPp's ${percent(sipp)}`,
    met: share <= 0.6 * baresip && share <= 6 * sipp,
  });
  return [
    { what: "SIP calls at once", target: `${CALLS}, p99 lateness ≤ 10 ms, no frame lost`, ...load },
    cost("CPU for each, while live", liveShare),
    cost("The same, with start-up, timing, checks and the store", wholeShare),
  ];
}
