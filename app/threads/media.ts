// The entry of a media thread. It carries every call of one protocol, from dialling to hang-up.
import { parentPort, workerData } from "node:worker_threads";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { Recorder } from "../../adapters/wire/capture/recorder.ts";
import { watchStalls } from "../../adapters/wire/capture/stalls.ts";
import { voiceLeg } from "../../rig/media/voice-leg.ts";
import type { Span } from "../../rig/model/call.ts";
import { fieldsOf, type RigErrorFields } from "../../rig/model/errors.ts";
import type { Leg } from "../../rig/ports/channel.ts";
import { bedsIn } from "../../simulators/line/beds.ts";
import { createLine } from "../../simulators/line/line.ts";
import { protocolNamed } from "../protocols.ts";
import type { FromMedia, ToMedia } from "./media-messages.ts";

const protocol = protocolNamed(workerData);
if (protocol.carries !== "audio") throw new Error(`${protocol.name} carries no audio.`);
const dial = await protocol.load();
const calls = new Map<number, { dialling: AbortController; leg?: Leg }>();
const post = (message: FromMedia, moved?: ArrayBuffer[]) => parentPort?.postMessage(message, moved);

async function carry({ leg: id, target, options, beds }: Extract<ToMedia, { type: "open" }>): Promise<void> {
  const dialling = new AbortController();
  calls.set(id, { dialling });
  const [tap, stopWatching] = [new Recorder(clock), watchStalls(clock)];
  let dialStallMs = 0;
  let call: Span | undefined;
  let error: RigErrorFields | undefined;
  try {
    const wire = await dial(target, { clock, signal: dialling.signal, tap }).finally(() => {
      dialStallMs = stopWatching();
    });
    const line = createLine(options.line, wire, options.seed, clock, bedsIn(beds));
    const leg = voiceLeg(wire, { clock, capabilities: protocol.capabilities(target.rung), line });
    calls.set(id, { dialling, leg });
    post({ type: "opened", leg: id, originMs: leg.originMs, sampleRate: leg.sampleRate });
    for await (const event of leg.events) post({ type: "event", leg: id, event });
    call = { startMs: leg.originMs, endMs: clock.nowMs() };
    await leg.close();
  } catch (thrown) {
    error = fieldsOf(thrown);
  }
  calls.delete(id);
  const capture = tap.finish(call, dialStallMs);
  const blocks = capture?.blocks.map((block) => block.buffer);
  post({ type: "closed", leg: id, error, capture }, blocks);
}

parentPort?.on("message", (message: ToMedia) => {
  const call = calls.get(message.leg);
  if (message.type === "open") void carry(message);
  else if (message.type === "play") call?.leg?.play(message.clip, message.cue);
  else if (message.type === "act") void call?.leg?.act(message.action);
  else if (call?.leg) void call.leg.close();
  else call?.dialling.abort();
});
post({ type: "ready" });
