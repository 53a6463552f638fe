import { fork } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { baresipCaller } from "./baresip.mjs";
import { inScratch, measureLoad, percent } from "./load-run.mjs";
import { udpPortsOf, watch } from "./processes.mjs";
import { FAR_END, sippCaller, sippFarEnd } from "./sipp.mjs";
import { captureRtp } from "./wire.mjs";

const CALLS = 300;
/** Tried in turn until one meets the target. */
const LOADS = [CALLS, 150, 75];
/** With 300 it runs out of the descriptors that its event loop can watch. */
const BARESIP_CALLS = 100;

/** Another program's share of a core for each call to the same far end, under the same capture. */
function peerShare(startCaller, calls) {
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

function bareNodeShare() {
  return inScratch(async (_folder, keep) => {
    const start = (...ports) => keep(fork(new URL("bare-node.mjs", import.meta.url), [CALLS, ...ports]));
    const [{ pid }] = [start(20_000, 21_000), start(21_000, 20_000)];
    await sleep(3000);
    return (await watch(pid, 10)).coreShare / CALLS;
  });
}

function sipLoad(calls) {
  return inScratch(async (folder, keep) => {
    keep(await sippFarEnd(folder));
    return measureLoad(folder, keep, { channel: { sip: { uri: `sip:agent@${FAR_END}` } }, calls, clockRate: 8000 });
  });
}

export async function measure() {
  const [sipp, baresip] = [await peerShare(sippCaller, CALLS), await peerShare(baresipCaller, BARESIP_CALLS)];
  const bare = await bareNodeShare();
  const loads = [];
  for (const calls of LOADS) {
    loads.push({
      what: "SIP calls at once",
      target: `${calls}, p99 lateness ≤ 10 ms, no frame lost`,
      ...(await sipLoad(calls)),
    });
    if (loads.at(-1).met) break;
  }
  const cost = (what, share) => ({
    what,
    target: `≤ 0.6 × baresip's ${percent(baresip)} of a core, ≤ 6 × SIPp's ${percent(sipp)}. Node's timers and sockets alone take ${percent(bare)}`,
    reached: `${percent(share)}: ${(share / baresip).toFixed(2)} × baresip, ${(share / sipp).toFixed(1)} × SIPp`,
    met: share <= 0.6 * baresip && share <= 6 * sipp,
  });
  return [
    ...loads,
    cost(`CPU for each of ${CALLS}, while live`, loads[0].liveShare),
    cost("The same, with start-up, timing, checks and the store", loads[0].wholeShare),
  ];
}
