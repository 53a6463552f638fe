import { NamedCurveAlgorithmList as curves } from "werift";
import { samplesIn } from "../../../rig/audio/clip.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { systemClock as clock } from "../../clock/system-clock.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { beforeDeadline } from "./deadline.ts";

let warmed: Promise<void> | undefined;

/**
 * A thread's first call makes its certificate and compiles the codec and ciphers, which would stall the calls that are
 * live. So that call is a rehearsal over loopback. If it fails, a real call will say why.
 */
export function warmUp(): Promise<void> {
  warmed ??= rehearseEachCurve().catch(() => {});
  return warmed;
}

async function rehearseEachCurve(): Promise<void> {
  // Node loads its HTTP client on first use. This URL needs no socket.
  await (await fetch("data:,")).text();
  // The far end picks the curve, and each builds its tables on first use. A full rotation leaves werift's order as it was.
  for (let turn = 0; turn < curves.length; turn++) {
    await rehearse();
    curves.push(...curves.splice(0, 1));
  }
}

async function rehearse(): Promise<void> {
  const [caller, callee] = [new Peer(clock, "127.0.0.1"), new Peer(clock, "127.0.0.1")];
  try {
    caller.connection.createDataChannel("chat");
    await callee.accept("offer", await caller.describe("offer"));
    await caller.accept("answer", await callee.describe("answer"));
    const [wire] = await beforeDeadline(
      { clock, signal: new AbortController().signal },
      () => Promise.all([caller.connected(), callee.connected()]),
      () => caller.connectFailure(),
    );
    wire.pack(new Int16Array(samplesIn(FRAME_MS, wire.sampleRate)), 0)();
  } finally {
    await Promise.all([caller.close(), callee.close()]);
  }
}
