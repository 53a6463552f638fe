import { z } from "zod";

const description = z.object({ sdp: z.string() });

/** The SDP in a body that is `{ sdp }`, or else the body itself. */
export function sdpIn(body: string): string {
  return description.safeParse(jsonIn(body)).data?.sdp ?? body;
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
