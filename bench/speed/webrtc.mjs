import { fork } from "node:child_process";
import { once } from "node:events";
import { inScratch, measureLoad, percent } from "./load-run.mjs";

const CALLS = 30;

export function measure() {
  return inScratch(async (folder, keep) => {
    const [port] = await once(keep(fork(new URL("webrtc-far-end.mjs", import.meta.url), { execArgv: [] })), "message");
    const channel = { webrtc: { protocol: "offer", url: `http://127.0.0.1:${port}/api/offer` } };
    const { reached, met, liveShare } = await measureLoad(folder, keep, { channel, calls: CALLS, clockRate: 48_000 });
    const target = `${CALLS}, p99 lateness ≤ 10 ms, no frame lost`;
    return [{ what: "WebRTC calls at once", target, reached: `${reached}; ${percent(liveShare)} of a core each`, met }];
  });
}
