import { answerInvitation } from "../../adapters/channels/room/answer.ts";
import { serveOffers, tap } from "../../adapters/channels/offer/offer.testing.ts";
import { roomProtocol } from "../../adapters/channels/room/protocol.ts";
import { systemClock } from "../../adapters/clock/system-clock.ts";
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
