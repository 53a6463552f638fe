import type { WebSocket } from "ws";
import { after, type Clock } from "../../../rig/ports/clock.ts";

const PING_EVERY_MS = 2000;
const PINGS_MISSED = 3;

/** Tells a stalled connection from a silent agent: a platform that is still there answers pings. Gives its own stop. */
export function watchPulse(socket: WebSocket, clock: Clock, onStall: (forMs: number) => void): () => void {
  // Pings are counted, and not timed, so that a pause of the rig's own is not taken for one.
  let unanswered = 0;
  const alive = () => (unanswered = 0);
  socket.on("pong", alive).on("message", alive);
  const ping = () => {
    if (unanswered++ === PINGS_MISSED) return onStall(PINGS_MISSED * PING_EVERY_MS);
    socket.ping();
    cancel = after(clock, PING_EVERY_MS, ping);
  };
  let cancel = after(clock, PING_EVERY_MS, ping);
  return () => cancel();
}
