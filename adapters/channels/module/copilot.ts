import { isJsonObject, type JsonObject } from "../../../rig/model/values.ts";
import type { Leg, Target } from "../../../rig/ports/channel.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Adapter, AdapterCall } from "../../../rig/ports/modules.ts";
import { copilotLeg } from "../copilot/leg.ts";
import type { ModuleSettings } from "./protocol.ts";
import type { ModuleWire } from "./wire.ts";

type Kept = "id" | "rung" | "sampleRate" | "options" | "signal" | "hangUp" | "fail";

/** A user's adapter for a copilot, which sends and receives the messages of the copilot protocol. */
type CopilotAdapter = (
  call: Pick<AdapterCall, Kept> & { receive(message: unknown): void },
) => Promise<{ send(message: JsonObject | Int16Array): unknown; close(): unknown }>;

/** It is run as any other adapter is, so that what it gets wrong is never the copilot's doing. */
export async function openCopilotModule(
  target: Target<ModuleSettings>,
  clock: Clock,
  dial: (wrap: (adapter: unknown) => Adapter) => Promise<ModuleWire>,
): Promise<Leg> {
  const messages = new Mailbox<JsonObject>();
  const wire = await dial((adapter) => async ({ id, rung, sampleRate, options, signal, hangUp, fail }) => {
    const receive = (message: unknown) =>
      isJsonObject(message) ? messages.post(message) : fail("receive() takes an object, such as { type: 'card' }");
    const own = await (adapter as CopilotAdapter)({ id, rung, sampleRate, options, signal, hangUp, fail, receive });
    if (typeof own?.send !== "function" || typeof own.close !== "function") {
      throw new Error("a copilot's adapter must return send and close");
    }
    return {
      sendText: (json) => own.send(JSON.parse(json)),
      sendAudio: (samples) => own.send(samples),
      close: () => own.close(),
    };
  });
  return copilotLeg(target, clock, {
    send: (message) => (message instanceof Int16Array ? wire.pack(message)() : wire.sendText(JSON.stringify(message))),
    listen(onMessage, onInput) {
      messages.listen(onMessage);
      wire.listen(onInput);
    },
    hangUp: () => wire.hangUp(),
  });
}
