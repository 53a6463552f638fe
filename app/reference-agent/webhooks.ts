import type { Context } from "hono";
import { z } from "zod";
import { answerInvitation } from "../../adapters/channels/room/answer.ts";
import { dialSip } from "../../adapters/channels/sip/dial.ts";
import { parseUri } from "../../adapters/wire/sip/fields.ts";
import { isLocal } from "../../rig/inputs/agent/address.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { Agent } from "../../simulators/agent/agent.ts";

const OWN_NUMBER = "+15550199";
const NOT_LOCAL = { error: "It dials only this machine. Start it with --dial-anywhere to change that." };

const printable = z.string().regex(/^[!-~]{1,500}$/);
const callRequest = z.object({ uri: printable, callId: printable.optional() });
const roomRequest = z.object({ room: z.string() });

export interface Dialler {
  agent: Pick<Agent, "place" | "answer">;
  clock: Clock;
  dialAnywhere: boolean;
  /** Gives up the calls that are still ringing. */
  signal: AbortSignal;
}

/** The webhook that makes the agent phone someone. It answers at once, while the call rings. */
export async function placeCall(context: Context, { agent, clock, dialAnywhere, signal }: Dialler): Promise<Response> {
  const request = callRequest.safeParse(await jsonOf(context)).data;
  const host = request && parseUri(request.uri)?.host;
  if (!request || !host) return context.json({ error: 'Send JSON such as { "uri": "sip:sam@127.0.0.1:5090" }.' }, 400);
  if (!dialAnywhere && !isLocal(request.uri)) return context.json(NOT_LOCAL, 403);

  const { uri, callId = context.req.header("x-sidetone-call") } = request;
  // From a loopback address nothing can leave the machine, wherever the call is redirected.
  const settings = dialAnywhere ? { uri } : { uri, localAddress: host.includes(":") ? "::1" : "127.0.0.1" };
  const target = { rung: "sip", callId: callId ?? "", from: OWN_NUMBER, settings } as const;
  const callee = { rung: target.rung, callId, from: context.req.header("x-sidetone-from") };
  void agent.place(callee, () => dialSip(target, { clock, signal }));
  return context.json({ status: "dialling" }, 202);
}

/** The webhook that invites the agent into a mediasoup room. */
export async function takeInvitation(context: Context, { agent, clock, dialAnywhere }: Dialler): Promise<Response> {
  const request = roomRequest.safeParse(await jsonOf(context)).data;
  if (!request) return context.json({ error: "Send JSON with room, callId and from." }, 400);
  if (!dialAnywhere && !isLocal(request.room)) return context.json(NOT_LOCAL, 403);
  return answerInvitation(context.req.raw, clock, (call) => void agent.answer(call));
}

/** Any web page can post plain text to this machine, but not JSON, so the type has to be declared. */
async function jsonOf({ req }: Context): Promise<unknown> {
  if (!req.header("content-type")?.toLowerCase().startsWith("application/json")) return undefined;
  return req.raw
    .clone()
    .json()
    .catch(() => undefined);
}
