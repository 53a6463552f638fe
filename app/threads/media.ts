// The entry of a media thread or process. It carries every call of one protocol, from dialling to hang-up.
import { parentPort, workerData } from "node:worker_threads";
import { thrownBy } from "../../adapters/channels/module/load.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { Recorder } from "../../adapters/wire/capture/recorder.ts";
import { watchStalls } from "../../adapters/wire/capture/stalls.ts";
import { voiceLeg } from "../../rig/media/voice-leg.ts";
import type { Span } from "../../rig/model/call.ts";
import { fieldsOf, type RigErrorFields } from "../../rig/model/errors.ts";
import type { Leg } from "../../rig/ports/channel.ts";
import type { Wire } from "../../rig/ports/wire.ts";
import { bedsIn } from "../../simulators/line/beds.ts";
import { createLine } from "../../simulators/line/line.ts";
import { protocolNamed } from "../protocols.ts";
import type { FromMedia, ToMedia } from "./media-messages.ts";
import { serveParent } from "./own-process.ts";

if (!parentPort) serveParent((error): FromMedia => ({ type: "crashed", cause: `nothing caught ${thrownBy(error)}` }));
const protocol = protocolNamed(workerData ?? process.argv[2]);
if (protocol.carries !== "audio") throw new Error(`${protocol.name} carries no audio.`);
const dial = await protocol.load();
const openText = await protocol.loadText?.();
const calls = new Map<number, { dialling: AbortController; leg?: Leg }>();
const post = (message: FromMedia, moved?: ArrayBuffer[]) =>
  parentPort ? parentPort.postMessage(message, moved) : process.send?.(message);

async function carry({ leg: id, target, options, beds }: Extract<ToMedia, { type: "open" }>): Promise<void> {
  const dialling = new AbortController();
  calls.set(id, { dialling });
  const tap = new Recorder(clock, undefined, (block) => post({ type: "packets", leg: id, block }, [block.buffer]));
  const stopWatching = watchStalls(clock);
  let dialStallMs = 0;
  let call: Span | undefined;
  let error: RigErrorFields | undefined;
  try {
    const context = { clock, signal: dialling.signal, tap };
    const { copilot } = protocol.capabilities(target.rung, target.settings as Record<string, unknown>);
    const connect = (target.rung === "text" || copilot) && openText ? openText : dial;
    const opened = await connect(target, context).finally(() => {
      dialStallMs = stopWatching();
    });
    const voiced = (wire: Wire) => {
      const line = createLine(options.line, wire, options.seed, clock, bedsIn(beds));
      return voiceLeg(wire, { clock, capabilities: protocol.capabilities(target.rung), line });
    };
    const leg = "events" in opened ? opened : voiced(opened);
    calls.set(id, { dialling, leg });
    post({ type: "opened", leg: id, originMs: leg.originMs, sampleRate: leg.sampleRate, hello: leg.hello });
    for await (const event of leg.events) {
      const moved = event.type === "chunk" ? [event.caller.buffer, event.heard.buffer] : [];
      post({ type: "event", leg: id, event }, moved as ArrayBuffer[]);
    }
    call = { startMs: leg.originMs, endMs: clock.nowMs() };
    await leg.close();
  } catch (thrown) {
    error = fieldsOf(thrown);
  }
  calls.delete(id);
  post({ type: "closed", leg: id, error, capture: tap.finish(call, dialStallMs) });
}

(parentPort ?? process).on("message", (message: ToMedia) => {
  const call = calls.get(message.leg);
  if (message.type === "open") void carry(message);
  else if (message.type === "play") call?.leg?.play(message.clip, message.cue);
  else if (message.type === "act") void call?.leg?.act(message.action);
  else if (call?.leg) void call.leg.close();
  else call?.dialling.abort();
});
post({ type: "ready" });
if (!parentPort) setInterval(() => post({ type: "ready" }), 1000);
