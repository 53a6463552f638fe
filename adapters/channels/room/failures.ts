import type { WebRtcTransport } from "mediasoup/types";
import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { duration } from "../../../rig/model/wording.ts";
import { hostOf } from "../../wire/http/failures.ts";
import { hostPort } from "../../wire/sip/network.ts";
import type { Ended } from "../../wire/websocket/endings.ts";

const IN_TIME = `within ${duration(CONNECT_TIMEOUT_MS)}`;
const SEE_DOCS = "Compare the agent with the joining code in docs/channels/room.md.";

export const WORKER_DIED = "Worker: the mediasoup worker died.";

/** The same failure, led by its step. */
export function atStep(step: string, error: unknown): unknown {
  if (!(error instanceof RigError) || error.code === "interrupted") return error;
  return new RigError({ code: error.code, message: `${step}: ${error.message}`, hint: error.hint });
}

export function workerTooSlow(): RigError {
  return new RigError({ code: "internal", message: `Worker: the mediasoup worker did not do its part ${IN_TIME}.` });
}

export function noMediaPort(detail: string): RigError {
  return new RigError({
    code: "unreachable",
    message: `Room: the worker could not open a UDP port for the agent: ${detail}.`,
    hint: "Check that listen is an address of this machine, and that ports has two free ports for each call at once.",
  });
}

export function rangOut(url: string): RigError {
  return new RigError({
    code: "rejected",
    message: `Webhook: ${hostOf(url)} neither answered the invitation nor joined the room ${IN_TIME}.`,
    hint: "Look in the agent's log for what it was waiting on.",
  });
}

/** An agent that never tried cannot be told from one that has no way to the room, so it is not blamed. */
export function nobodyCame(roomHost: string): RigError {
  return new RigError({
    code: "unreachable",
    message: `Join: the agent took the invitation, and opened no WebSocket to ${roomHost} ${IN_TIME}.`,
    hint: "Look in the agent's log. If it is on another machine or in a container, set listen and publicAddress.",
  });
}

export function neverAsked(step: "Join" | "Consume" | "Connect" | "Produce", which = ""): RigError {
  const message = `${step}: the agent came to the room, and sent no ${step.toLowerCase()} request${which} ${IN_TIME}.`;
  return new RigError({ code: "rejected", message, hint: SEE_DOCS });
}

export function badRequest(detail: string): RigError {
  return new RigError({ code: "protocol", message: detail, hint: SEE_DOCS });
}

export function leftEarly({ how, detail }: Ended): RigError {
  if (how === "rig-fault") return new RigError({ code: "internal", message: detail });
  if (how === "protocol") return badRequest(detail);
  const message = `Join: the agent left the room before it had produced audio. ${detail}`;
  return new RigError({ code: "rejected", message, hint: "Look in the agent's log for the reason." });
}

/** For a transport that the agent has asked to connect, and that is not up. */
export function notConnected(name: string, { iceState, iceCandidates }: WebRtcTransport): RigError {
  if (iceState !== "new") return badRequest(handshakeFailed(name));
  const ports = iceCandidates.map(({ address, port }) => hostPort({ host: address, port })).join(" or ");
  return new RigError({
    code: "unreachable",
    message: `ICE: no check from the agent's ${name} transport reached UDP ${ports} ${IN_TIME}.`,
    hint: "Allow UDP to ports, and set publicAddress behind NAT. An agent that ignores loopback needs listen on another address.",
  });
}

export function handshakeFailed(name: string): string {
  return `DTLS: the handshake of the agent's ${name} transport failed. Its certificate must match the fingerprint that it sent.`;
}
