import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Dial } from "../../../rig/ports/channel.ts";
import { after } from "../../../rig/ports/clock.ts";
import { hostOf } from "../../wire/http/failures.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { openDataChannel } from "./data-channel.ts";
import { beforeDeadline } from "./deadline.ts";
import type { OfferSettings } from "./protocol.ts";
import { RtviClient } from "./rtvi.ts";
import { HttpSession } from "./session.ts";
import { trickle } from "./trickle.ts";

export { warmUp } from "./warm-up.ts";

/** How long a DELETE is waited for. A failed dial has less, since it must end in time. */
const DELETE_WAIT_MS = { call: 1000, dial: 100 };

export const dial: Dial<OfferSettings> = async (target, context) => {
  const { settings } = target;
  const { url, format, keys, iceServers, relayOnly } = settings;
  const { clock, tap } = context;
  const peer = new Peer(clock, new URL(url).hostname, { tap, iceServers, relayOnly });
  const session = new HttpSession(target);
  let answered = false;
  let trickleFailure: RigError | undefined;
  let released: Promise<void> | undefined;

  const release = async (waitMs: number) => {
    await peer.close();
    const late = new AbortController();
    const cancel = after(clock, waitMs, () => late.abort());
    await session.end(late.signal);
    cancel();
  };
  const noteTrickleFailure = (error: unknown) => {
    if (error instanceof RigError) trickleFailure = error;
    peer.note("received", messageOf(error));
  };
  const connect = async (stopped: AbortSignal) => {
    const channel = openDataChannel(peer, settings.dataChannel);
    const rtvi = format !== "sdp" || keys === "rtvi" ? new RtviClient(peer, channel) : undefined;
    const answer = await session.offer(await peer.describe("offer", { trickle: settings.trickle }), stopped);
    answered = true;
    await peer.accept("answer", answer);
    if (settings.trickle) await trickle(peer, session, noteTrickleFailure);
    const wire = { ...(await peer.connected()), hangUp: () => (released ??= release(DELETE_WAIT_MS.call)) };
    if (rtvi && target.rung === "spoken") return rtvi.withText(wire, clock);
    return rtvi?.withKeys(wire, keys === "rtvi") ?? wire;
  };
  try {
    const tooLate = () => trickleFailure ?? (answered ? peer.connectFailure() : rangOut(url));
    return await beforeDeadline(context, connect, tooLate);
  } catch (error) {
    await release(DELETE_WAIT_MS.dial);
    throw error;
  }
};

function rangOut(url: string): RigError {
  return new RigError({
    code: "rejected",
    message: `${hostOf(url)} did not answer the offer within ${duration(CONNECT_TIMEOUT_MS)}.`,
    hint: "Look in the agent's log. One that waits for a STUN server can take this long.",
  });
}
