import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { count, list } from "../../../rig/model/wording.ts";
import { candidateHosts } from "../../wire/ice/description.ts";
import type { Peer } from "../../wire/ice/peer.ts";
import type { HttpSession } from "./session.ts";

/**
 * Sends our candidates as they are found (RFC 8838), until the call ends. The first must be taken, or this rejects.
 * A slow STUN or TURN server does not hold the call up, so a later failure goes to `onFailure`.
 */
export function trickle(peer: Peer, session: HttpSession, onFailure: (error: unknown) => void): Promise<void> {
  return new Promise((firstTaken, firstRefused) => {
    const sendAll = async () => {
      for await (const { lines, last } of peer.candidates.local()) {
        peer.note("sent", lines.length > 0 ? summaryOf(lines) : "End of ICE candidates");
        await take(peer, await session.trickle(lines, last, peer.ended));
        firstTaken();
      }
    };
    sendAll().catch((error) => {
      firstRefused(error);
      onFailure(error);
    });
  });
}

async function take(peer: Peer, lines: string[]): Promise<void> {
  if (lines.length === 0) return;
  try {
    await peer.candidates.addRemote(lines);
  } catch (error) {
    const message = `Trickle ICE failed: the agent's list cannot be used, since ${messageOf(error)}.`;
    throw new RigError({ code: "protocol", message, hint: "Have the agent offer fewer addresses." });
  }
  peer.note("received", `${count(lines.length, "ICE candidate")}, now at ${list(peer.candidates.remoteHosts)}`);
  await peer.candidates.reachRemote();
}

const summaryOf = (lines: string[]) =>
  `${count(lines.length, "ICE candidate")} at ${list(candidateHosts(lines.join("\n")))}`;
