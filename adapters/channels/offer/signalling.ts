import { z } from "zod";

const description = z.object({ sdp: z.string() });
const peerLeft = z.object({ type: z.literal("signalling"), message: z.object({ type: z.literal("peerLeft") }) });

/** A Pipecat bot may hold its greeting until it has this. */
export const CLIENT_READY = JSON.stringify({
  label: "rtvi-ai",
  type: "client-ready",
  id: "ready",
  data: { version: "2.1.0", about: { library: "sidetone" } },
});

/** The SDP in a body that is `{ sdp }`, or else the body itself. */
export function sdpIn(body: string): string {
  return description.safeParse(jsonIn(body)).data?.sdp ?? body;
}

/** Whether a data channel message is Pipecat's hang-up. */
export function isPeerLeft(message: string | Buffer): boolean {
  return message.includes("peerLeft") && peerLeft.safeParse(jsonIn(message.toString())).success;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
