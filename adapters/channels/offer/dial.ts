import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Dial, Target } from "../../../rig/ports/channel.ts";
import { hostOf } from "../../wire/http/failures.ts";
import { httpRequest } from "../../wire/http/request.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { callHeaders } from "../web-settings.ts";
import { beforeDeadline } from "./deadline.ts";
import type { OfferSettings } from "./protocol.ts";
import { RtviClient } from "./rtvi.ts";
import { sdpIn } from "./signalling.ts";

export { warmUp } from "./warm-up.ts";

export const dial: Dial<OfferSettings> = async (target, context) => {
  const { url, format, keys } = target.settings;
  const peer = new Peer(context.clock, new URL(url).hostname);
  let answered = false;
  try {
    const channel = peer.connection.createDataChannel("chat");
    peer.watch(channel);
    const rtvi = format !== "sdp" || keys === "rtvi" ? new RtviClient(peer, channel) : undefined;
    // Not raced with the deadline: it waits on nothing outside, and a socket bound after the close would leak.
    const offer = await peer.describe("offer");
    const connect = async (stopped: AbortSignal) => {
      const answer = await postOffer(target, offer, stopped);
      answered = true;
      await peer.accept("answer", answer);
      const wire = await peer.connected();
      return rtvi?.withKeys(wire, keys === "rtvi") ?? wire;
    };
    return await beforeDeadline(context, connect, () => (answered ? peer.connectFailure() : rangOut(url)));
  } catch (error) {
    await peer.close();
    throw error;
  }
};

async function postOffer(target: Target<OfferSettings>, sdp: string, signal: AbortSignal) {
  const { settings } = target;
  const bare = settings.format === "sdp";
  const { text } = await httpRequest({
    url: settings.url,
    headers: { "Content-Type": bare ? "application/sdp" : "application/json", ...callHeaders(target) },
    body: bare ? sdp : JSON.stringify({ sdp, type: "offer", request_data: settings.requestData }),
    signal,
    what: "the offer",
  });
  return sdpIn(text);
}

function rangOut(url: string): RigError {
  return new RigError({
    code: "rejected",
    message: `${hostOf(url)} did not answer the offer within ${duration(CONNECT_TIMEOUT_MS)}.`,
    hint: "Look in the agent's log. One that waits for a STUN server can take this long.",
  });
}
