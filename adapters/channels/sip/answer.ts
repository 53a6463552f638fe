import querystring from "node:querystring";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { IncomingCall, Wire } from "../../../rig/ports/wire.ts";
import { Dialog } from "../../wire/sip/dialog.ts";
import { parseUri, uriOf } from "../../wire/sip/fields.ts";
import { header, identify } from "../../wire/sip/message.ts";
import { type Endpoint, hostPort, type Network } from "../../wire/sip/network.ts";
import type { ServerTransaction } from "../../wire/sip/server-transactions.ts";
import { udpTransport } from "../../wire/sip/transport.ts";
import { udpNetwork } from "../../wire/sip/udp-network.ts";
import { UserAgent } from "../../wire/sip/user-agent.ts";
import { CALL_HEADER, type SdpRewrite, SipCall } from "./call.ts";
import { MediaSession } from "./media-session.ts";

/** Calls that are ringing or up. Further ones get 503. */
const MAX_CALLS = 2000;
const WILDCARDS = ["0.0.0.0", "::"];

export interface SipListenOptions extends Endpoint {
  clock: Clock;
  network?: Network;
  rewrite?: SdpRewrite;
}

export interface SipListener {
  port: number;
  /** Turns down the calls that are ringing, and hangs up the others. */
  close(): Promise<void>;
}

interface Listening {
  agent: UserAgent;
  clock: Clock;
  network: Network;
  local: Endpoint;
  rewrite?: SdpRewrite;
  /** How to end each call that is ringing or up. */
  enders: Map<ServerTransaction, () => Promise<void> | void>;
}

/**
 * Answers SIP calls over UDP. `answer` resolves when the caller has acknowledged, so that no audio is sent before the
 * caller can hear it. It rejects if the caller has gone, or offers no audio that can be used.
 */
export async function listenForSip(
  { host, port, clock, network = udpNetwork, rewrite }: SipListenOptions,
  onCall: (call: IncomingCall) => void,
): Promise<SipListener> {
  const socket = await network.bind(host, port).catch((error: unknown) => {
    const message = `Could not listen for SIP on ${hostPort({ host, port })}: ${messageOf(error)}.`;
    throw new RigError({ code: "bad-input", message, hint: "Choose a free port, on an address of this machine." });
  });
  const enders: Listening["enders"] = new Map();
  let closing = false;
  const agent: UserAgent = new UserAgent(udpTransport(socket), clock, (invite) => {
    if (closing || enders.size >= MAX_CALLS) invite.respond(503);
    else onCall(ring(invite, { agent, clock, network, local: socket.local, rewrite, enders }));
  });
  return {
    port: socket.local.port,
    async close() {
      closing = true;
      await Promise.all([...enders.values()].map((end) => end()));
      await agent.close();
    },
  };
}

function ring(invite: ServerTransaction, listening: Listening): IncomingCall {
  const turnDown = (status: 486 | 503) => {
    if (invite.completed) return;
    invite.respond(status);
    listening.enders.delete(invite);
  };
  listening.enders.set(invite, () => turnDown(503));
  invite.onCancel = () => listening.enders.delete(invite);
  invite.respond(180);

  const caller = uriOf(header(invite.request, "From") ?? "");
  const user = parseUri(caller)?.user ?? /^tel:([^;]+)/i.exec(caller)?.[1];
  let answered: Promise<Wire> | undefined;
  return {
    rung: "sip",
    callId: header(invite.request, CALL_HEADER),
    from: user && querystring.unescape(user),
    answer: () =>
      (answered ??= answer(invite, listening).catch((error: unknown) => {
        turnDown(503);
        throw error;
      })),
    reject: () => turnDown(486),
  };
}

async function answer(
  invite: ServerTransaction,
  { agent, clock, network, local, rewrite, enders }: Listening,
): Promise<Wire> {
  const { request, replyTo: peer } = invite;
  const host = WILDCARDS.includes(local.host) ? await network.addressFacing(peer) : local.host;
  const media = await MediaSession.open({ network, host, signallingHost: peer.host, clock });
  const { callId } = identify(request);
  // The same call can arrive twice, by two routes.
  if (agent.calls.has(callId)) invite.respond(482);
  if (invite.completed) {
    enders.delete(invite);
    await media.close();
    throw new RigError({ code: "interrupted", message: "The call ended before it was answered." });
  }

  const release = () => {
    agent.calls.delete(callId);
    enders.delete(invite);
  };
  const call = new SipCall({ agent, clock, local: { ...local, host }, media, rewrite, release });
  agent.calls.set(callId, call);
  enders.set(invite, () => call.shutDown());
  call.trace("received", request);
  return new Promise((resolve, reject) => {
    const accepted = call.negotiate(invite, () => resolve(call.wire()));
    if (accepted) call.dialog = Dialog.asCallee(request, invite.tag, peer);
    else void call.hangUp();
    const message = accepted ? "The call ended before it was acknowledged." : "The caller offered no PCMU or PCMA.";
    void call.closed.then(() => reject(new RigError({ code: "protocol", message })));
  });
}
