import { oneWayAudio } from "../../measure/network.ts";
import { count } from "../../model/wording.ts";
import { failed, inconclusive, passed } from "../check.ts";
import { unlessHoleIn } from "../timing.ts";
import { onPackets, routeFailed } from "./on-packets.ts";

export const twoWayAudio = onPackets<"twoWayAudio">((_, { fromAgent, toAgent }, call) => {
  const { events, ending } = call.record;
  const [oneWay] = oneWayAudio(call.record);
  if (oneWay) {
    const { startMs, endMs, sent, sentence } = oneWay;
    const span = { startMs, endMs };
    return unlessHoleIn(span, (sent ? routeFailed : failed)(sentence, [span]), call);
  }
  if (fromAgent.packets === 0) return inconclusive(ending.by ?? "rig", "The call ended before a packet had come.");
  const came = `${count(fromAgent.packets, "packet")} came from the agent`;
  if (toAgent.quality) return passed(`${came}, and its RTCP shows that the rig's reached it.`);
  if (events.some((event) => event.type === "agent-heard" && event.text.trim() !== "")) {
    return passed(`${came}, and its transcript shows that it heard the caller.`);
  }
  const why = toAgent.reports > 0 ? "its RTCP never mentions them" : "no RTCP report from it reached the rig";
  return inconclusive("setup", `${came}, but nothing shows whether the rig's reached it: ${why}.`);
});
