import type { ChannelSummary } from "../model/agent.ts";
import { isCopilotPack } from "../model/copilot.ts";
import { RigError } from "../model/errors.ts";
import type { Pack } from "../model/pack.ts";
import { list } from "../model/wording.ts";
import type { Capabilities } from "../ports/channel.ts";

/** A copilot would be failed for never speaking, and an agent passed for showing no cards. */
export function refuseOtherKind(pack: Pack, channels: { summary: ChannelSummary; capabilities: Capabilities }[]): void {
  const forCopilot = isCopilotPack(pack);
  const names = (fits: boolean) =>
    channels.flatMap(({ summary, capabilities }) =>
      (!capabilities.copilot !== forCopilot) === fits ? summary.name : [],
    );
  const [unfit, fit] = [names(false), names(true)];
  if (unfit.length === 0) return;
  const those = unfit.length > 1 ? `the channels ${list(unfit)} reach` : `the channel ${unfit[0]} reaches`;
  const cure = forCopilot
    ? "In an agent file, give the channel protocol: copilot and the copilot's ws:// URL, as docs/copilot.md shows."
    : "Run a pack whose scenarios have a conversation, such as the shipped pack copilot.";
  throw new RigError({
    code: "bad-input",
    message: forCopilot
      ? `The pack ${pack.name} is for a copilot, and ${those} an agent that talks to the customer.`
      : `The pack ${pack.name} phones an agent, and ${those} a copilot, which never speaks.`,
    hint: fit.length > 0 ? `Add ${fit.map((name) => `--channel ${name}`).join(" ")}.` : cure,
  });
}
