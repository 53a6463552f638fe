import type { DialContext, OpenLeg, Target } from "../../../rig/ports/channel.ts";
import { beforeDeadline } from "../offer/deadline.ts";
import { pushedTextLeg } from "../pushed-text-leg.ts";
import type { LiveKitSettings } from "./protocol.ts";
import { loadSdk } from "./sdk.ts";
import { LiveKitWire } from "./wire.ts";

const GREETING_WAIT_MS = 3000;
/** The agent's state and its words travel apart, so one can trail the other. */
const SETTLE_MS = 700;

/** A package that is missing fails each call, and leaves the other channels to run. */
export async function loadDial() {
  await loadSdk().catch(() => {});
  return async (target: Target<LiveKitSettings>, context: DialContext): Promise<LiveKitWire> => {
    const wire = new LiveKitWire(await loadSdk(), target, context.clock);
    try {
      await beforeDeadline(
        context,
        (stopped) => wire.connect(stopped),
        () => wire.tooLate(),
      );
      return wire;
    } catch (error) {
      await wire.hangUp();
      throw error;
    }
  };
}

export async function loadText(): Promise<OpenLeg<LiveKitSettings>> {
  const dial = await loadDial();
  return async (target, context) => {
    const options = { hello: target.settings.hello, greetingWaitMs: GREETING_WAIT_MS, settleMs: SETTLE_MS };
    return pushedTextLeg(await dial(target, context), options, context.clock);
  };
}
