import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { onTestFinished, vi } from "vitest";
import { joinSamples } from "../../../rig/audio/clip.ts";
import { systemClock } from "../../clock/system-clock.ts";
import { offerProtocol } from "./protocol.ts";

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 10 });

/** Serves a fetch-style handler for one test, and gives its URL. */
export async function serveOffers(handler) {
  const server = createServer(getRequestListener(handler, { overrideGlobalObjects: false })).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}/api/offer`;
}

export async function dialOffer(settings, { clock = systemClock, signal = new AbortController().signal } = {}) {
  const dial = await offerProtocol.load();
  const target = { rung: "webrtc", settings: offerProtocol.settings.parse(settings), callId: "c1", from: "+15550100" };
  return tap(await dial(target, { clock, signal }));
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
