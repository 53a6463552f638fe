import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { onTestFinished, vi } from "vitest";
import { joinSamples } from "../../../rig/audio/clip.ts";
import { systemClock } from "../../clock/system-clock.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { offerProtocol } from "./protocol.ts";
import { jsonIn } from "./signalling.ts";

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 10 });

export const udpSockets = () => process.getActiveResourcesInfo().filter((name) => name === "UDPWrap").length;

/** Serves a fetch-style handler for one test, and gives its URL. */
export async function serveOffers(handler) {
  const server = createServer(getRequestListener(handler, { overrideGlobalObjects: false })).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}/api/offer`;
}

export async function dialOffer(settings, context = {}) {
  const dial = await offerProtocol.load();
  const target = { rung: "webrtc", settings: offerProtocol.settings.parse(settings), callId: "c1", from: "+15550100" };
  return tap(await dial(target, { clock: systemClock, signal: new AbortController().signal, ...context }));
}

/** A far end whose answer can be edited, and whose connection is in the test's hands. */
export async function farEnd(edit = (sdp) => sdp) {
  const peer = new Peer(systemClock, "127.0.0.1");
  onTestFinished(() => peer.close());
  const far = { peer, messages: [] };
  peer.connection.onDataChannel.subscribe((channel) => {
    far.channel = channel;
    channel.onMessage.subscribe((message) => far.messages.push(jsonIn(message) ?? message));
  });
  far.url = await serveOffers(async (request) => {
    await peer.accept("offer", (await request.json()).sdp);
    return Response.json({ sdp: await edit(await peer.describe("answer"), peer), type: "answer" });
  });
  return far;
}

/** A wire with all that it has received. */
export function tap(wire) {
  const inputs = [];
  const decoded = [];
  let index = 0;
  wire.listen((input) => {
    inputs.push(input);
    if (input.type === "packet") decoded.push(input.decoder.decode(input.packet.payload));
  });
  onTestFinished(() => wire.hangUp());
  return {
    wire,
    inputs,
    of: (type) => inputs.filter((input) => input.type === type),
    heard: () => joinSamples(decoded),
    ended: () => until(() => inputs.find((input) => input.type === "ended")),
    loseFrame: () => wire.pack(new Int16Array(320), index++),
    sendTone(hertz, frames = 1) {
      for (const last = index + frames; index < last; index++) {
        const wave = (_, at) => 8000 * Math.sin((2 * Math.PI * hertz * (320 * index + at)) / 16_000);
        wire.pack(Int16Array.from({ length: 320 }, wave), index)();
      }
    },
  };
}

/** The pitch of the last 100 ms, by its zero crossings, to the nearest 20 Hz. It is 0 if they are quiet. */
export function pitchOf(samples) {
  const last = samples.subarray(-1600);
  if (Math.max(...last) < 2000) return 0;
  return 20 * Math.round(last.filter((sample, at) => sample >= 0 && last[at - 1] < 0).length / 2);
}

/** A `Tap` that keeps what it is shown. */
export function keptTap() {
  const [packets, agreements] = [[], []];
  return {
    packets,
    agreements,
    packet: (packet) => packets.push({ ...packet, bytes: Buffer.from(packet.bytes) }),
    media: (media) => agreements.push(media),
    of: (kind, direction) => packets.filter((packet) => packet.kind === kind && packet.direction === direction),
  };
}
