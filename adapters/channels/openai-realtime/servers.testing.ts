import { onTestFinished } from "vitest";
import { systemClock } from "../../clock/system-clock.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { serve } from "../servers.testing.ts";
import { StandInSession } from "./session.testing.ts";

export function sessionOn(socket) {
  const session = new StandInSession((json) => socket.send(json));
  socket.on("error", () => {});
  socket.on("message", (data) => session.take(JSON.parse(data)));
  return session;
}

/** Answers over WebSocket. `start` is given each session before anything has been sent. */
export async function socketServer(start = (session) => session.open()) {
  const far = {};
  const onSocket = (socket, upgrade) => {
    Object.assign(far, { socket, upgrade, session: sessionOn(socket) });
    start(far.session, socket);
  };
  const server = await serve({ onSocket });
  return Object.assign(far, server, { url: `ws://${server.host}/v1/realtime` });
}

/** Takes an offer. `answer` responds to it, and opens the session once its data channel has. */
export async function takeOffer(sdp, response) {
  const peer = new Peer(systemClock, "127.0.0.1");
  onTestFinished(() => peer.close());
  let events;
  const session = new StandInSession((json) => events.send(json));
  peer.connection.onDataChannel.subscribe((channel) => {
    if (channel.label !== "oai-events") return;
    events = channel;
    channel.onMessage.subscribe((message) => session.take(JSON.parse(message)));
    if (channel.readyState === "open") session.open();
    else channel.stateChanged.subscribe((state) => state === "open" && session.open());
  });
  await peer.accept("offer", sdp);
  const answer = async () => {
    const headers = { Connection: "close", "Content-Type": "application/sdp", Location: "/v1/realtime/calls/rtc_1" };
    response.writeHead(201, headers).end(await peer.describe("answer"));
    return peer.connected();
  };
  return { peer, session, answer };
}

export async function webRtcServer() {
  const far = {};
  const onRequest = async (_request, response, body) => {
    Object.assign(far, await takeOffer(body, response));
    await far.answer();
  };
  const server = await serve({ onRequest });
  return Object.assign(far, server, { url: `http://${server.host}/v1` });
}
