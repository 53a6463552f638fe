import type { IncomingMessage } from "node:http";
import type { WebSocket } from "ws";
import { z } from "zod";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { IncomingCall, Wire } from "../../../rig/ports/wire.ts";
import { detailOf, payloadOf, receiveMedia, TWILIO_SAMPLE_RATE } from "../../wire/twilio/media.ts";
import { Link } from "../../wire/websocket/link.ts";

const startDetails = z.object({
  streamSid: z.string(),
  customParameters: z.record(z.string(), z.string()).default({}),
});

/** The agent's end of an accepted socket. It rejects, having closed the socket, if no valid start event comes. */
export function answerTwilio(socket: WebSocket, request: IncomingMessage, clock: Clock): Promise<IncomingCall> {
  const link = new Link(socket, clock, "caller");
  return link.awaitStart<IncomingCall>((message) => {
    if (message.event !== "start") return undefined;
    const start = startDetails.safeParse(message.start).data;
    if (!start) {
      link.end({ how: "protocol", detail: "The caller's start event has no valid streamSid or customParameters." });
      return undefined;
    }
    const wire = agentWire(link, start.streamSid);
    return {
      rung: "audio",
      callId: start.customParameters.sidetoneCall ?? request.headersDistinct["x-sidetone-call"]?.[0],
      from: start.customParameters.from_number ?? request.headersDistinct["x-sidetone-from"]?.[0],
      answer: async () => wire,
      reject: () => link.reject(),
    };
  });
}

function agentWire(link: Link, streamSid: string): Wire {
  link.read({
    bytes: () => {},
    event(message) {
      const key = detailOf(message, "digit");
      if (message.event === "media") receiveMedia(link, message);
      if (message.event === "dtmf" && key) link.post({ type: "key", key });
      if (message.event === "stop") link.end({ how: "hung-up", detail: "The caller hung up." });
    },
  });
  return {
    sampleRate: TWILIO_SAMPLE_RATE,
    sendDelayMs: 0,
    carrier: "stream",
    listen: (listener) => link.listen(listener),
    pack(frame) {
      const message = { event: "media", streamSid, media: { payload: payloadOf(frame) } };
      return () => link.send(message);
    },
    clear: () => link.send({ event: "clear", streamSid }),
    hangUp: () => link.hangUp(),
  };
}
