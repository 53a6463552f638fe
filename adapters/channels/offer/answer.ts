import { randomUUID } from "node:crypto";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import type { IncomingCall, Wire } from "../../../rig/ports/wire.ts";
import { readBounded } from "../../wire/http/request.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { beforeDeadline } from "./deadline.ts";
import { sdpIn } from "./signalling.ts";

const failure = (status: number, error: string) => Response.json({ error }, { status });

/** The answering end. The response waits until the call is answered or rejected, or has rung out. */
export async function answerOffer(
  request: Request,
  clock: Clock,
  onCall: (call: IncomingCall) => void,
): Promise<Response> {
  const body = await readBounded(request.body);
  if (body === undefined) return failure(413, "The offer is too large.");
  const offer = sdpIn(body);
  const peer = new Peer(clock, new URL(request.url).hostname);
  peer.connection.onDataChannel.subscribe((channel) => peer.watch(channel));
  try {
    await peer.accept("offer", offer);
  } catch (error) {
    await peer.close();
    return failure(400, messageOf(error));
  }
  const sdp = await ring(peer, request.headers, clock, onCall);
  if (sdp === undefined) return failure(503, "The call was not taken.");
  if (offer === body) return new Response(sdp, { status: 201, headers: { "Content-Type": "application/sdp" } });
  return Response.json({ sdp, type: "answer", pc_id: randomUUID() });
}

/** Resolves with the SDP answer, if the call is taken. */
function ring(peer: Peer, headers: Headers, clock: Clock, onCall: (call: IncomingCall) => void) {
  return new Promise<string | undefined>((respond) => {
    let state: "ringing" | "decided" = "ringing";
    const decide = () => {
      const wasRinging = state === "ringing";
      state = "decided";
      cancelRingOut();
      return wasRinging;
    };
    const reject = () => {
      if (decide()) peer.close().then(() => respond(undefined));
    };
    const cancelRingOut = after(clock, CONNECT_TIMEOUT_MS, reject);
    const answer = async (): Promise<Wire> => {
      if (!decide()) throw new RigError({ code: "interrupted", message: "The call is no longer ringing." });
      try {
        respond(await peer.describe("answer"));
        const context = { clock, signal: new AbortController().signal };
        return await beforeDeadline(
          context,
          () => peer.connected(),
          () => peer.connectFailure(),
        );
      } catch (error) {
        respond(undefined);
        await peer.close();
        throw error;
      }
    };
    const header = (name: string) => headers.get(name) ?? undefined;
    onCall({ rung: "webrtc", callId: header("x-sidetone-call"), from: header("x-sidetone-from"), answer, reject });
  });
}
