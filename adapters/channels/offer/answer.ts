import { randomUUID } from "node:crypto";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import type { IncomingCall, Wire } from "../../../rig/ports/wire.ts";
import { readBounded } from "../../wire/http/request.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { hangUpOnClose } from "./data-channel.ts";
import { beforeDeadline } from "./deadline.ts";
import { sdpIn, sessionIn, trickledIn } from "./signalling.ts";

const failure = (status: number, error: string) => Response.json({ error }, { status });

/** The calls that are up, by the id that their caller was given. */
const sessions = new Map<string, Peer>();

/**
 * The answering end, for POST, PATCH and DELETE on one path.
 * The response to an offer waits until the call is answered or rejected, or has rung out.
 */
export async function answerOffer(
  request: Request,
  clock: Clock,
  onCall: (call: IncomingCall) => void,
): Promise<Response> {
  const body = await readBounded(request.body);
  if (body === undefined) return failure(413, "The offer is too large.");
  if (request.method !== "POST") return continueSession(request, body);
  const offer = sdpIn(body);
  const url = new URL(request.url);
  const peer = new Peer(clock, url.hostname);
  peer.connection.onDataChannel.subscribe((channel) => hangUpOnClose(peer, channel));
  try {
    await peer.accept("offer", offer);
  } catch (error) {
    await peer.close();
    return failure(400, messageOf(error));
  }
  const id = randomUUID();
  sessions.set(id, peer);
  peer.ended.addEventListener("abort", () => sessions.delete(id));
  const sdp = await ring(peer, request.headers, clock, onCall);
  if (sdp === undefined) return failure(503, "The call was not taken.");
  if (offer !== body) return Response.json({ sdp, type: "answer", pc_id: id });
  const headers = { "Content-Type": "application/sdp", Location: `?session=${id}`, ETag: `"${id}"` };
  return new Response(sdp, { status: 201, headers });
}

async function continueSession({ url, method, headers }: Request, body: string): Promise<Response> {
  const resource = new URL(url).searchParams.get("session");
  const peer = sessions.get(resource ?? sessionIn(body) ?? "");
  if (!peer) return failure(404, "There is no such call.");
  if (method === "DELETE") {
    peer.farEndHungUp("HTTP DELETE");
    return new Response(null, { status: 200 });
  }
  if (resource && headers.get("if-match") !== `"${resource}"`) {
    return failure(headers.has("if-match") ? 412 : 428, "If-Match must be the answer's ETag. ICE cannot be restarted.");
  }
  try {
    await peer.candidates.addRemote(trickledIn(body));
  } catch (error) {
    return failure(400, `The call cannot go on: ${messageOf(error)}.`);
  }
  return new Response(null, { status: 204 });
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
