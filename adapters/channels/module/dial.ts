import { basename } from "node:path";
import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { DialContext, OpenLeg, Target } from "../../../rig/ports/channel.ts";
import type { Adapter } from "../../../rig/ports/modules.ts";
import { beforeDeadline } from "../offer/deadline.ts";
import { pushedTextLeg } from "../pushed-text-leg.ts";
import { openCopilotModule } from "./copilot.ts";
import { loadModule } from "./load.ts";
import type { ModuleSettings } from "./protocol.ts";
import { ModuleWire } from "./wire.ts";

const GREETING_WAIT_MS = 2000;
const SETTLE_MS = 300;

export async function dialModule(
  target: Target<ModuleSettings>,
  context: DialContext,
  wrap = (adapter: unknown) => adapter as Adapter,
): Promise<ModuleWire> {
  const { path } = target.settings;
  const wire = new ModuleWire(target, context.clock);
  const connect = async (stopped: AbortSignal) => {
    const adapter = wrap(await loadModule(path));
    stopped.throwIfAborted();
    await wire.connect(adapter);
  };
  const tooLate = () =>
    new RigError({
      code: "unreachable",
      message: `The adapter ${basename(path)} did not return a connection within ${duration(CONNECT_TIMEOUT_MS)}.`,
      hint: "Check what it waits for, and that the agent is running.",
    });
  try {
    await beforeDeadline(context, connect, tooLate);
    return wire;
  } catch (error) {
    await wire.hangUp();
    throw error;
  }
}

export const openModuleText: OpenLeg<ModuleSettings> = async (target, context) => {
  if (target.settings.copilot)
    return openCopilotModule(target, context.clock, (wrap) => dialModule(target, context, wrap));
  const options = { hello: target.settings.hello, greetingWaitMs: GREETING_WAIT_MS, settleMs: SETTLE_MS };
  return pushedTextLeg(await dialModule(target, context), options, context.clock);
};
