import type { JsonObject } from "../../../rig/model/values.ts";
import type { Dial } from "../../../rig/ports/channel.ts";
import { FRAME_MS, type Wire } from "../../../rig/ports/wire.ts";
import { RtviReader } from "../../wire/rtvi/reader.ts";
import { detailOf, payloadOf, receiveMedia, TWILIO_SAMPLE_RATE } from "../../wire/twilio/media.ts";
import { connect, withinConnectTimeout } from "../../wire/websocket/connect.ts";
import type { Link } from "../../wire/websocket/link.ts";
import { markEchoer } from "../../wire/websocket/playback.ts";
import type { TwilioSettings } from "./protocol.ts";
import { routeOf, type Sids, sid, sidsOf } from "./route.ts";

const MEDIA_FORMAT = { encoding: "audio/x-mulaw", sampleRate: TWILIO_SAMPLE_RATE, channels: 1 };

export const dialTwilio: Dial<TwilioSettings> = (target, context) => {
  const { settings, callId, from } = target;
  return withinConnectTimeout(settings.url, context, async (bounded) => {
    const route = await routeOf(target, "Stream", bounded);
    const link = await connect(route.url, route.headers, bounded);
    for (const signal of route.signals) link.post(signal);
    const numbers = { from_number: from, to_number: settings.to };
    const parameters = { ...numbers, ...route.parameters, ...settings.parameters, sidetoneCall: callId };
    return startStream(link, sidsOf(callId), parameters);
  });
};

function startStream(link: Link, sids: Sids, customParameters: JsonObject): Wire {
  const streamSid = sid("MZ", sids.callSid);
  let sequence = 0;
  let chunks = 0;
  // Twilio writes its counters and timestamps as strings.
  const message = (event: string, details: JsonObject): JsonObject => ({
    event,
    sequenceNumber: String(++sequence),
    [event]: details,
    streamSid,
  });
  const send = (event: string, details: JsonObject) => link.send(message(event, details));

  link.send({ event: "connected", protocol: "Call", version: "1.0.0" });
  send("start", { ...sids, streamSid, tracks: ["inbound"], customParameters, mediaFormat: MEDIA_FORMAT });
  link.signal("sent", `start: call ${sids.callSid}, stream ${streamSid}`);
  readAgent(link, streamSid, (name) => send("mark", { name }));
  return {
    sampleRate: TWILIO_SAMPLE_RATE,
    sendDelayMs: 0,
    carrier: "stream",
    listen: (listener) => link.listen(listener),
    pack(frame, index) {
      const timestamp = String(index * FRAME_MS);
      const media = { track: "inbound", chunk: String(++chunks), timestamp, payload: payloadOf(frame) };
      return () => send("media", media);
    },
    pressKey: (digit) => send("dtmf", { track: "inbound_track", digit }),
    hangUp: () => link.hangUp(message("stop", sids)),
  };
}

function readAgent(link: Link, streamSid: string, echoMark: (name: string) => void): void {
  const onMark = markEchoer(link, echoMark);
  const rtvi = new RtviReader({
    post: (input) => (input.type === "ended" ? link.end(input) : link.post(input)),
    note: (summary) => link.signal("received", summary),
  });
  link.read({
    bytes: () => link.remark("A binary message was ignored. Twilio takes audio as base64 in a media message."),
    event(message) {
      if (rtvi.read(message)) return;
      const { event } = message;
      if (event !== "media" && event !== "mark" && event !== "clear") {
        link.remark("A message was ignored, because its event is not media, mark or clear.");
      } else if (message.streamSid !== streamSid) {
        link.remark(`A ${event} message was ignored, because it lacks this call's streamSid.`);
      } else if (event === "media") receiveMedia(link, message);
      else if (event === "mark") onMark(detailOf(message, "name"));
      else link.post({ type: "clear" });
    },
  });
}
