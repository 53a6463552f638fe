import { createSocket } from "node:dgram";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { seededRandom } from "../../rig/model/random.ts";

const CLEAN = { loss: 0, jitterMs: 0 };

/**
 * Stands between the rig and a SIP peer, and moves the media onto itself. It delays RTP and RTCP by `delayMs` each way. It
 * loses and jitters RTP, by `inward` on its way to the rig and by `outward` on its way to the peer. Each call takes the next
 * four ports above `port`, and the first call's are returned.
 */
export async function startRelay({ port, peerPort, delayMs, inward = CLEAN, outward = CLEAN }) {
  const random = seededRandom(7);
  const sockets = [];
  let closed = false;
  onTestFinished(() => {
    closed = true;
    for (const socket of sockets) socket.close();
  });
  const bind = (at) => {
    sockets.push(createSocket("udp4").bind(at, "127.0.0.1"));
    return sockets.at(-1);
  };
  const side = (at) => ({ port: at, rtp: bind(at), rtcp: bind(at + 1), mediaPort: 0 });

  function carry(from, to, { loss, jitterMs }) {
    const pass = (kind, bytes, afterMs) =>
      setTimeout(
        () => closed || !to.mediaPort || to[kind].send(bytes, to.mediaPort + (kind === "rtcp"), "127.0.0.1"),
        afterMs,
      );
    from.rtp.on("message", (bytes) => random() < loss || pass("rtp", bytes, delayMs + random() * jitterMs));
    from.rtcp.on("message", (bytes) => pass("rtcp", bytes, delayMs));
  }

  const calls = new Map();
  function callOf(id, rigSipPort) {
    if (!calls.has(id)) {
      const [rig, peer] = [2, 4].map((offset) => side(port + 4 * calls.size + offset));
      carry(peer, rig, inward);
      carry(rig, peer, outward);
      calls.set(id, { rig, peer, rigSipPort });
    }
    return calls.get(id);
  }

  const sip = bind(port);
  sip.on("message", (bytes, from) => {
    const fromPeer = from.port === peerPort;
    const [head, body] = bytes.toString().split("\r\n\r\n");
    const { rig, peer, rigSipPort } = callOf(/^Call-ID: *(.*)/im.exec(head)?.[1], from.port);
    const [sender, receiver] = fromPeer ? [peer, rig] : [rig, peer];
    sender.mediaPort = Number(/m=audio (\d+)/.exec(body)?.[1] ?? sender.mediaPort);
    const moved = body.replace(/m=audio \d+/, `m=audio ${receiver.port}`).replace(/a=rtcp.*\r\n/g, "");
    const message = `${head.replace(/Content-Length: \d+/i, `Content-Length: ${moved.length}`)}\r\n\r\n${moved}`;
    sip.send(message, fromPeer ? rigSipPort : peerPort, "127.0.0.1");
  });
  await once(sip, "listening");
  return { rigSidePort: port + 2, peerSidePort: port + 4 };
}
