import { joinSamples, samplesIn } from "../../../rig/audio/clip.ts";
import { Ear } from "../../../rig/media/ear.ts";
import { parseRtp } from "../../wire/rtp/packet.ts";
import { MediaSession } from "./media-session.ts";
import { AGENT, MemoryNetwork, RIG } from "./network.testing.ts";

/** What `MemoryNetwork` adds to every datagram. */
export const NETWORK_MS = 5;

/** A session that keeps what it reports and what its tap sees. */
export async function openEnd(network, host, options) {
  const end = { inputs: [], tapped: [], agreements: [], lost: false };
  const tap = {
    packet: (packet) => end.tapped.push({ ...packet, atMs: network.clock.nowMs() }),
    media: (media) => end.agreements.push(media),
  };
  const signallingHost = host === RIG ? AGENT.host : RIG;
  end.media = await MediaSession.open({ network, host, signallingHost, clock: network.clock, tap, ...options });
  const onInput = (input) => {
    end.inputs.push(input);
    if (input.type === "packet") end.ear?.take(input);
  };
  end.media.listen({ onInput, onLost: () => (end.lost = true) });
  end.keys = () => end.inputs.flatMap(({ type, key }) => (type === "key" ? key : [])).join("");
  end.saw = (direction, kind) => end.tapped.filter((one) => one.direction === direction && one.kind === kind);
  end.rtp = (direction) => end.saw(direction, "rtp").map(({ bytes, atMs }) => ({ ...parseRtp(bytes), atMs }));
  return end;
}

/** The rig's end and an answering end, agreed, in virtual time. `say` is a function of the time in ms. */
export async function connect(settings = {}, { network = new MemoryNetwork(), ...options } = {}) {
  const { clock } = network;
  const [rig, agent] = [await openEnd(network, RIG, { settings, ...options }), await openEnd(network, AGENT.host)];
  const change = (wish) => rig.media.accept(agent.media.answer(rig.media.offer(wish)));
  change();
  for (const end of [rig, agent]) {
    end.ear = new Ear({ sampleRate: end.media.sampleRate, carrier: "packets" }, clock, clock.nowMs());
    end.parts = [];
    end.heard = () => joinSamples(end.parts);
  }
  // A frame in, so that an ear can place audio before its arrival by a decoder's delay.
  await clock.advance(20);
  let index = 1;
  const talk = async (ms, say = () => 0, isLost = (_index) => false) => {
    for (const until = index + ms / 20; index < until; index++) {
      for (const { media, ear, parts } of [rig, agent]) {
        const rate = media.sampleRate;
        const frame = Int16Array.from({ length: samplesIn(20, rate) }, (_, at) => say(20 * index + (1000 * at) / rate));
        const send = media.pack(frame, index);
        if (!isLost(index)) send();
        parts.push(ear.read());
      }
      await clock.advance(20);
    }
  };
  return { network, rig, agent, change, talk };
}

function dot(a, b) {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** A sweep of 100 ms in each second, from the 500th millisecond. */
export function chirps(ms) {
  const into = (ms % 1000) - 500;
  return into >= 0 && into < 100 ? 8000 * Math.sin(2 * Math.PI * (0.3 * into + 0.01 * into ** 2)) : 0;
}

/** How late the chirp of this second was heard, and how like itself it was, where 1 is the same. */
export function chirpIn({ heard, media: { sampleRate } }, second) {
  const [samples, size] = [heard(), samplesIn(100, sampleRate)];
  const wanted = Int16Array.from({ length: size }, (_, at) => chirps(500 + (1000 * at) / sampleRate));
  let best = { likeness: 0 };
  for (let lag = -size / 5; lag < size; lag++) {
    const piece = samples.subarray(samplesIn(1000 * second + 500, sampleRate) + lag).subarray(0, size);
    const likeness = dot(wanted, piece) / Math.sqrt(dot(wanted, wanted) * dot(piece, piece));
    if (likeness > best.likeness) best = { likeness, lateMs: (1000 * lag) / sampleRate };
  }
  return best;
}
