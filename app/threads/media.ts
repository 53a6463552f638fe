// The entry of a media thread. It carries every call of one protocol, from dialling to hang-up.
import { parentPort, workerData } from "node:worker_threads";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { voiceLeg } from "../../rig/media/voice-leg.ts";
import { fieldsOf } from "../../rig/model/errors.ts";
import type { Leg } from "../../rig/ports/channel.ts";
import { bedsIn } from "../../simulators/line/beds.ts";
import { createLine } from "../../simulators/line/line.ts";
import { protocolNamed } from "../protocols.ts";
import type { FromMedia, ToMedia } from "./media-messages.ts";

const protocol = protocolNamed(workerData);
if (protocol.carries !== "audio") throw new Error(`${protocol.name} carries no audio.`);
const dial = await protocol.load();
const calls = new Map<number, { dialling: AbortController; leg?: Leg }>();
const post = (message: FromMedia) => parentPort?.postMessage(message);

async function carry({ leg: id, target, options, beds }: Extract<ToMedia, { type: "open" }>): Promise<void> {
  const dialling = new AbortController();
  calls.set(id, { dialling });
  try {
    const wire = await dial(target, { clock, signal: dialling.signal });
    const line = createLine(options.line, wire, options.seed, clock, bedsIn(beds));
    const leg = voiceLeg(wire, { clock, capabilities: protocol.capabilities(target.rung), line });
    calls.set(id, { dialling, leg });
    post({ type: "opened", leg: id, originMs: leg.originMs, sampleRate: leg.sampleRate });
    for await (const event of leg.events) post({ type: "event", leg: id, event });
    await leg.close();
  } catch (error) {
    post({ type: "failed", leg: id, error: fieldsOf(error) });
  }
  calls.delete(id);
  post({ type: "closed", leg: id });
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
