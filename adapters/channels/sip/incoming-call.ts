import { randomInt } from "node:crypto";
import querystring from "node:querystring";
import { RigError } from "../../../rig/model/errors.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Tap, TappedPacket } from "../../../rig/ports/tap.ts";
import type { IncomingCall, Wire } from "../../../rig/ports/wire.ts";
import type { MediaSettings } from "../../wire/sdp/settings.ts";
import { Dialog } from "../../wire/sip/dialog.ts";
import { parseUri, uriOf } from "../../wire/sip/fields.ts";
import { header, headerValues, identify, type SipRequest } from "../../wire/sip/message.ts";
import type { Network } from "../../wire/sip/network.ts";
import type { ServerTransaction } from "../../wire/sip/server-transactions.ts";
import { Timers, TRANSACTION_MS } from "../../wire/sip/timers.ts";
import type { Packet } from "../../wire/sip/transport.ts";
import type { LocalAddress, Passage, UserAgent } from "../../wire/sip/user-agent.ts";
import { CALL_HEADER, type SdpRewrite, SipCall } from "./call.ts";
import type { InCallSettings } from "./in-call-settings.ts";
import { MediaSession } from "./media-session.ts";

const WILDCARDS = ["0.0.0.0", "::"];

export type CallSettings = MediaSettings & InCallSettings;

export interface IncomingSipCall extends IncomingCall {
  readonly request: SipRequest;
  /** The user that was called. */
  readonly to?: string;
  /** Resolves if the caller gives up, or its connection closes, before the answer. */
  readonly cancelled: Promise<void>;
  /** Shows the call's packets to `tap`. Called as the call is handed over, it shows the INVITE and the 180 too. */
  observe(tap: Tap): void;
  /**
   * Resolves when the caller has acknowledged, so that no audio is sent before the caller can hear it. It rejects if
   * the caller has gone, or offers no audio that can be used.
   */
  answer(settings?: CallSettings): Promise<Wire>;
  /** The default is 486 Busy Here. */
  reject(status?: number): void;
}

/** Where calls come in. */
export interface Door extends Pick<Passage, "authenticate"> {
  agent: UserAgent;
  local: LocalAddress;
  /** The address of this machine that it is on, or a wildcard. */
  host: string;
  hasConnections?: boolean;
}

export interface Listening {
  clock: Clock;
  network: Network;
  publicAddress?: string;
  settings?: CallSettings;
  rewrite?: SdpRewrite;
  /** How to end each call that is ringing or up. */
  enders: Map<ServerTransaction, () => Promise<void> | void>;
}

function userOf(address: string | undefined): string | undefined {
  const uri = uriOf(address ?? "");
  const user = parseUri(uri)?.user ?? /^tel:([^;]+)/i.exec(uri)?.[1];
  return user && querystring.unescape(user);
}

export function ring(
  invite: ServerTransaction,
  packet: Packet,
  door: Door,
  listening: Listening,
  onCall: (call: IncomingSipCall) => void,
): void {
  const { request } = invite;
  const { agent, authenticate } = door;
  const { callId } = identify(request);
  const earlier: TappedPacket[] = [{ ...packet, kind: "sip", direction: "received" }];
  const passage: Passage = { authenticate, tap: { packet: (one) => earlier.push(one) } };
  if (door.hasConnections) passage.connection = packet.remote;
  agent.passages.set(callId, passage);
  const timers = new Timers(listening.clock);
  let tap: Tap | undefined;
  let answered: Promise<Wire> | undefined;

  const forget = () => {
    if (agent.passages.get(callId) === passage) agent.passages.delete(callId);
  };
  const stopRinging = () => {
    timers.stop();
    agent.calls.delete(callId);
    listening.enders.delete(invite);
    invite.onAck = forget;
  };
  const turnDown = (status: number) => {
    if (invite.completed) return;
    stopRinging();
    invite.respond(status);
  };
  listening.enders.set(invite, () => turnDown(503));
  const cancelled = new Promise<void>((resolve) => {
    invite.onCancel = () => {
      stopRinging();
      resolve();
    };
    passage.onConnectionClosed = () => {
      if (invite.completed) return;
      turnDown(487);
      resolve();
    };
  });
  sendRinging(invite, door, listening, timers);

  const release = () => {
    stopRinging();
    // A refusal's ACK is still to come.
    if (!invite.awaitsAck) forget();
  };
  onCall({
    rung: "sip",
    request,
    callId: header(request, CALL_HEADER),
    from: userOf(header(request, "From")),
    to: userOf(header(request, "To")),
    cancelled,
    observe(given) {
      passage.tap = tap = given;
      for (const one of earlier.splice(0)) given.packet(one);
    },
    answer: (settings = listening.settings) =>
      (answered ??= answer(invite, door, { ...listening, settings }, { tap, timers, release }).catch((error) => {
        turnDown(503);
        throw error;
      })),
    reject: (status = 486) => turnDown(status),
  });
  passage.tap = tap;
  earlier.length = 0;
}

/** Reliably, if the caller insists (RFC 3262 §3). It holds no SDP, so the answer need not wait for the PRACK. */
function sendRinging(invite: ServerTransaction, { agent, local }: Door, listening: Listening, timers: Timers): void {
  const { callId, sequence } = identify(invite.request);
  let stopResending = () => {};
  const number = randomInt(1, 2 ** 30);
  agent.calls.set(callId, {
    trace() {},
    handle({ request, respond }) {
      const acknowledges = header(request, "RAck")?.split(/\s+/).join(" ") === `${number} ${sequence} INVITE`;
      respond(request.method === "PRACK" && acknowledges ? 200 : 481);
      if (acknowledges) stopResending();
    },
  });
  if (!headerValues(invite.request, "Require").some((name) => /^100rel$/i.test(name))) {
    invite.respond(180);
    return;
  }
  const host =
    listening.publicAddress ?? (WILDCARDS.includes(local.host) ? parseUri(invite.request.uri)?.host : local.host);
  const contact = agent.contact({ ...local, host: host ?? local.host });
  const send = () => invite.respond(180, { headers: [contact, ["Require", "100rel"], ["RSeq", String(number)]] });
  stopResending = timers.repeat(send, TRANSACTION_MS);
  timers.after(TRANSACTION_MS, stopResending);
}

async function answer(
  invite: ServerTransaction,
  door: Door,
  { clock, network, publicAddress, settings, rewrite, enders }: Listening,
  { tap, timers, release }: { tap?: Tap; timers: Timers; release(): void },
): Promise<Wire> {
  const { request, replyTo: peer } = invite;
  const { agent } = door;
  const host = WILDCARDS.includes(door.host) ? await network.addressFacing(peer) : door.host;
  const where = { host, publicHost: publicAddress, signallingHost: peer.host };
  const media = await MediaSession.open({ network, clock, tap, settings, ...where });
  if (invite.completed) {
    await media.close();
    throw new RigError({ code: "interrupted", message: "The call ended before it was answered." });
  }

  timers.stop();
  const scheme = parseUri(request.uri)?.scheme;
  const local = { host: publicAddress ?? host, port: door.local.port, scheme };
  const call = new SipCall({ agent, clock, local, media, settings, rewrite, release });
  agent.calls.set(identify(request).callId, call);
  enders.set(invite, () => call.shutDown());
  call.trace("received", request);
  return new Promise((resolve, reject) => {
    const accepted = call.negotiate(invite, () => resolve(call.wire()));
    if (accepted) call.dialog = Dialog.asCallee(request, invite.tag, peer);
    else void call.hangUp();
    const unusable = `The caller's INVITE was refused: ${media.problem || "its session timer is too short"}.`;
    const message = accepted ? "The call ended before it was acknowledged." : unusable;
    void call.closed.then(() => reject(new RigError({ code: "protocol", message })));
  });
}
