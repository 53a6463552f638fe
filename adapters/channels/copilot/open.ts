import type { OpenLeg } from "../../../rig/ports/channel.ts";
import { connect, withinConnectTimeout } from "../../wire/websocket/connect.ts";
import { bytesOf } from "../pcm/samples.ts";
import { callHeaders } from "../web-settings.ts";
import { copilotLeg } from "./leg.ts";
import type { CopilotSettings } from "./protocol.ts";

export const openCopilot: OpenLeg<CopilotSettings> = async (target, context) => {
  const { url } = target.settings;
  const link = await withinConnectTimeout(url, context, (bounded) => connect(url, callHeaders(target), bounded));
  return copilotLeg(target, context.clock, {
    send: (message) => link.send(message instanceof Int16Array ? bytesOf(message) : message),
    listen(onMessage, onInput) {
      link.listen(onInput);
      link.read({ event: onMessage, bytes: () => link.remark("A binary message was ignored.") });
    },
    hangUp: () => link.hangUp(),
  });
};
