import { inScratch, startLoad } from "./load-run.mjs";
import { watch } from "./processes.mjs";
import { FAR_END, sippFarEnd } from "./sipp.mjs";

const CALLS = 300;
const MINUTES = 5;
const TARGET_MB = 2;

/** The highest resident memory in each minute of calls that outlast the watch. */
function peaksMb(calls, minutes) {
  return inScratch(async (folder, keep) => {
    keep(await sippFarEnd(folder));
    const { pid } = keep(await startLoad(folder, { sip: { uri: `sip:agent@${FAR_END}` } }, calls, 100));
    const peaks = [];
    while (peaks.length < minutes) peaks.push((await watch(pid, 60)).peakMb);
    return peaks;
  });
}

export async function measure() {
  const [oneMb] = await peaksMb(1, 1);
  const eachMb = (await peaksMb(CALLS, MINUTES)).map((mb) => (mb - oneMb) / (CALLS - 1));
  return [
    {
      what: "Memory for each live SIP call",
      target: `≤ ${TARGET_MB} MB, whatever its length`,
      reached: `${eachMb.map((mb) => mb.toFixed(2)).join(", ")} MB in minutes 1 to ${MINUTES}, over ${oneMb.toFixed(0)} MB for one call`,
      met: Math.max(...eachMb) <= TARGET_MB,
    },
  ];
}
