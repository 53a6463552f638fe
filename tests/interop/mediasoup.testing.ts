import { serveOffers, tap } from "../../adapters/channels/offer/offer.testing.ts";
import { answerInvitation } from "../../adapters/channels/room/answer.ts";
import { roomProtocol } from "../../adapters/channels/room/protocol.ts";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { CONNECT_TIMEOUT_MS } from "../../rig/model/limits.ts";
import { installMediasoupWorker } from "../../scripts/mediasoup-worker.mjs";

/** Call it before anything imports mediasoup, which reads the variable once. */
export async function useWorker() {
  process.env.MEDIASOUP_WORKER_BIN = await installMediasoupWorker();
}

export async function dialRoom(settings, { callId = "c1", clock = systemClock, ...context } = {}) {
  const dial = await roomProtocol.load();
  const target = { rung: "webrtc", settings: roomProtocol.settings.parse(settings), callId, from: "+15550100" };
  return tap(await dial(target, { clock, signal: new AbortController().signal, ...context }));
}

/** A webhook that joins each room. `calls` holds its ends by call id, and `invitations` what it was sent. */
export async function joiningAgent(onJoined = (_callee) => {}) {
  const agent = { calls: {}, invitations: [] };
  const pickUp = async (incoming) => onJoined((agent.calls[incoming.callId] = tap(await incoming.answer())));
  const url = await serveOffers(async (request) => {
    agent.invitations.push(await request.clone().json());
    return answerInvitation(request, systemClock, pickUp);
  });
  return { ...agent, url };
}

/** Real time, which the worker keeps, but for a call's time to connect: that lasts until `runOut`. */
export function hurriedClock() {
  let deadline;
  return {
    nowMs: () => systemClock.nowMs(),
    at(atMs, action) {
      if (atMs - systemClock.nowMs() < CONNECT_TIMEOUT_MS / 2) return systemClock.at(atMs, action);
      deadline = action;
      return () => (deadline = undefined);
    },
    runOut: () => deadline?.(),
  };
}
