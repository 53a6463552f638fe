import { z } from "zod";
import { candidatesIn } from "../../wire/ice/description.ts";

const description = z.object({ sdp: z.string() });
const session = z.object({ pc_id: z.string() });
const trickled = z.object({ candidates: z.array(z.object({ candidate: z.string() })) });

/** The SDP in a body that is `{ sdp }`, or else the body itself. */
export function sdpIn(body: string): string {
  return description.safeParse(jsonIn(body)).data?.sdp ?? body;
}

/** Pipecat's name for a call. */
export function sessionIn(body: string): string | undefined {
  return session.safeParse(jsonIn(body)).data?.pc_id;
}

/** The candidate lines in a body that is `{ candidates }`, or else an SDP fragment (RFC 8840). */
export function trickledIn(body: string): string[] {
  const listed = trickled.safeParse(jsonIn(body)).data?.candidates.filter(({ candidate }) => candidate !== "");
  return listed?.map(({ candidate }) => candidate.replace(/^(a=)?(candidate:)?/, "a=candidate:")) ?? candidatesIn(body);
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
