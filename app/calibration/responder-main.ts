// The process that `spawnResponder` forks. It is sent its calls' plans, and ends when its parent lets go of it.
import { warmUp } from "../../adapters/channels/offer/dial.ts";
import { listenForSip } from "../../adapters/channels/sip/answer.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import type { IncomingCall } from "../../rig/ports/wire.ts";
import { prepareResponder, type Responder } from "../../simulators/responder/responder.ts";
import { opusRinging } from "../../simulators/responder/ringing.ts";
import { serveWeb } from "../reference-agent/web-server.ts";
import type { ExpectedCall, ResponderMessage } from "./responder-process.ts";

const tell = (message: ResponderMessage) => process.send?.(message);

async function serve(calls: ExpectedCall[]): Promise<void> {
  const responders = new Map<string | undefined, Responder>();
  for (const { callId, plan, sampleRate, opus } of calls) {
    // Noise covers the ringing.
    responders.set(callId, prepareResponder(plan, sampleRate, opus && !plan.noise ? await opusRinging() : undefined));
  }
  async function answer(call: IncomingCall): Promise<void> {
    const { callId = "" } = call;
    const respond = responders.get(callId) ?? responders.get(undefined);
    if (!respond) return call.reject();
    const wire = await call.answer().catch(() => undefined);
    tell({ type: "ended", callId, truths: wire ? await respond(wire, clock) : [] });
  }
  await warmUp();
  const address = { host: "127.0.0.1", port: 0, clock };
  const [sip, web] = await Promise.all([listenForSip(address, answer), serveWeb(address, { answer })]);
  tell({ type: "ready", httpPort: web.port, sipPort: sip.port });
}

// Ctrl-C reaches the whole process group, and the parent ends its calls first.
process.on("SIGINT", () => {});
process.once("disconnect", () => process.exit(0));
process.once("message", serve);
