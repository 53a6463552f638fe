import type { Dial } from "../../../rig/ports/channel.ts";
import { connect, withinConnectTimeout } from "../../wire/websocket/connect.ts";
import { markEchoer } from "../../wire/websocket/playback.ts";
import { callHeaders } from "../web-settings.ts";
import type { PcmSettings } from "./protocol.ts";
import { pcmWire } from "./wire.ts";

export const dialPcm: Dial<PcmSettings> = async (target, context) => {
  const { callId, from, rung } = target;
  const { url, sampleRate } = target.settings;
  const link = await withinConnectTimeout(url, context, (bounded) => connect(url, callHeaders(target), bounded));
  const input = rung === "spoken" ? "text" : "audio";
  link.send({ type: "start", callId, from, sampleRate, input });
  link.signal("sent", `start: ${input} in, ${sampleRate} Hz`);

  const onMark = markEchoer(link, (name) => link.send({ type: "mark", name }));
  const wire = pcmWire(link, sampleRate, (event) => {
    if (event.type === "mark") onMark(event.name);
    if (event.type === "hangup") link.end({ how: "hung-up", detail: "The agent hung up." });
  });
  if (input === "audio") return { ...wire, pressKey: (key) => link.send({ type: "key", key }) };
  return { ...wire, pack: () => () => {}, sendText: (text) => link.send({ type: "text", text }) };
};
