import type { IncomingMessage } from "node:http";
import type { WebSocket } from "ws";
import { z } from "zod";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { IncomingCall, Wire } from "../../../rig/ports/wire.ts";
import { Link } from "../../wire/websocket/link.ts";
import { sampleRateSetting } from "./protocol.ts";
import { pcmWire } from "./wire.ts";

const startEvent = z.object({
  callId: z.string().optional(),
  from: z.string().optional(),
  sampleRate: sampleRateSetting,
  input: z.enum(["text", "audio"]),
});

/** The agent's end of an accepted socket. It rejects, having closed the socket, if no valid start event comes. */
export function answerPcm(socket: WebSocket, request: IncomingMessage, clock: Clock): Promise<IncomingCall> {
  const link = new Link(socket, clock, "caller");
  return link.awaitStart<IncomingCall>((event) => {
    if (event.type !== "start") return undefined;
    const start = startEvent.safeParse(event).data;
    if (!start) {
      link.end({ how: "protocol", detail: "The caller's start event has no valid sampleRate or input." });
      return undefined;
    }
    const wire = agentWire(link, start.sampleRate);
    return {
      rung: start.input === "text" ? "spoken" : "audio",
      callId: start.callId ?? request.headersDistinct["x-sidetone-call"]?.[0],
      from: start.from ?? request.headersDistinct["x-sidetone-from"]?.[0],
      answer: async () => wire,
      reject: () => link.reject(),
    };
  });
}

function agentWire(link: Link, sampleRate: number): Wire {
  const wire = pcmWire(link, sampleRate, (event) => {
    if (event.type === "key" && typeof event.key === "string") link.post({ type: "key", key: event.key });
    if (event.type === "hangup") link.end({ how: "hung-up", detail: "The caller hung up." });
  });
  return {
    ...wire,
    sendTranscript: (text) => link.send({ type: "transcript", text }),
    sendText: (text) => link.send({ type: "text", text }),
    clear: () => link.send({ type: "clear" }),
  };
}
