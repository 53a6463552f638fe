import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import type { IncomingCall } from "../../../rig/ports/wire.ts";
import { readBounded } from "../../wire/http/request.ts";
import { jsonIn } from "../offer/signalling.ts";
import { joinRoom } from "./join.ts";
import { invitation } from "./messages.ts";

const failure = (status: number, error: string) => Response.json({ error }, { status });

/** The agent's webhook. The response waits until the call is taken or rejected, or has rung out. */
export async function answerInvitation(
  request: Request,
  clock: Clock,
  onCall: (call: IncomingCall) => void,
): Promise<Response> {
  const invited = invitation.safeParse(jsonIn((await readBounded(request.body)) ?? "")).data;
  if (!invited) return failure(400, "An invitation is JSON with room, callId and from.");
  const client = await import("mediasoup-client").catch(() => undefined);
  if (!client) return failure(501, "Joining a room needs mediasoup-client. Run npm install mediasoup-client.");

  return new Promise((respond) => {
    let ringing = true;
    const decide = (response: Response) => {
      ringing = false;
      cancelRingOut();
      respond(response);
    };
    const reject = () => decide(failure(503, "The call was not taken."));
    const cancelRingOut = after(clock, CONNECT_TIMEOUT_MS, reject);
    const answer = async () => {
      if (!ringing) throw new RigError({ code: "interrupted", message: "The call is no longer ringing." });
      decide(new Response(null, { status: 202 }));
      return joinRoom(client, invited.room, clock);
    };
    onCall({ rung: "webrtc", callId: invited.callId, from: invited.from, answer, reject });
  });
}
