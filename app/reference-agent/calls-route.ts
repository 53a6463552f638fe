import type { Context } from "hono";
import { z } from "zod";
import { dialSip } from "../../adapters/channels/sip/dial.ts";
import { parseUri } from "../../adapters/wire/sip/fields.ts";
import { isLocal } from "../../rig/inputs/agent/address.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { Agent } from "../../simulators/agent/agent.ts";

const OWN_NUMBER = "+15550199";

const printable = z.string().regex(/^[!-~]{1,500}$/);
const callRequest = z.object({ uri: printable, callId: printable.optional() });

export interface Dialler {
  agent: Pick<Agent, "place">;
  clock: Clock;
  dialAnywhere: boolean;
  /** Gives up the calls that are still ringing. */
  signal: AbortSignal;
}

/** The webhook that makes the agent phone someone. It answers at once, while the call rings. */
export async function placeCall(context: Context, { agent, clock, dialAnywhere, signal }: Dialler): Promise<Response> {
  // Any web page can post plain text to this machine, but not JSON.
  const isJson = context.req.header("content-type")?.toLowerCase().startsWith("application/json");
  const request = callRequest.safeParse(isJson && (await context.req.json().catch(() => undefined))).data;
  const host = request && parseUri(request.uri)?.host;
  if (!request || !host) return context.json({ error: 'Send JSON such as { "uri": "sip:sam@127.0.0.1:5090" }.' }, 400);
  if (!dialAnywhere && !isLocal(request.uri))
    return context.json({ error: "It dials only this machine. Start it with --dial-anywhere to change that." }, 403);

  const { uri, callId = context.req.header("x-sidetone-call") } = request;
  // From a loopback address nothing can leave the machine, wherever the call is redirected.
  const settings = dialAnywhere ? { uri } : { uri, localAddress: host.includes(":") ? "::1" : "127.0.0.1" };
  const target = { rung: "sip", callId: callId ?? "", from: OWN_NUMBER, settings } as const;
  const callee = { rung: target.rung, callId, from: context.req.header("x-sidetone-from") };
  void agent.place(callee, () => dialSip(target, { clock, signal }));
  return context.json({ status: "dialling" }, 202);
}
