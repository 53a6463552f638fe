import { expect, onTestFinished, vi } from "vitest";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { FRAME_MS } from "../../rig/ports/wire.ts";

export const PATIENCE = { timeout: 20_000, interval: 20 };

/** Whether nearly all of a packet's sound is at this pitch. */
function isAt(hz, samples, sampleRate) {
  let [sine, cosine, energy] = [0, 0, 0];
  for (const [at, sample] of samples.entries()) {
    sine += sample * Math.sin((2 * Math.PI * hz * at) / sampleRate);
    cosine += sample * Math.cos((2 * Math.PI * hz * at) / sampleRate);
    energy += sample ** 2;
  }
  return energy > samples.length * 1000 ** 2 && (2 * (sine ** 2 + cosine ** 2)) / samples.length > 0.8 * energy;
}

function tone(hz, sampleRate, length, from = 0) {
  return Int16Array.from({ length }, (_, at) => 8000 * Math.sin((2 * Math.PI * hz * (from + at)) / sampleRate));
}

/** Plays a tone into a wire until the test ends. */
export function playTones(wire) {
  const { sampleRate } = wire;
  const size = (sampleRate * FRAME_MS) / 1000;
  const [inputs, heard] = [[], []];
  let [hz, index] = [300, 0];
  wire.listen((input) => {
    if (input.type === "packet") heard.push(input.decoder.decode(input.packet.payload));
    else inputs.push(input);
  });
  const startMs = clock.nowMs();
  const send = () => {
    wire.pack(tone(hz, sampleRate, size, index * size), index++)();
    cancel = clock.at(startMs + index * FRAME_MS, send);
  };
  let cancel = clock.at(startMs, send);
  onTestFinished(() => {
    cancel();
    return wire.hangUp();
  });
  const of = (type) => inputs.filter((input) => input.type === type);
  return {
    of,
    /** The first input of this type, once it has come. */
    next: (type) => vi.waitUntil(() => of(type)[0], PATIENCE),
    /** For a far end that echoes: a pitch that was never sent before only comes back if audio goes both ways now. */
    expectEcho(when) {
      hz += 200;
      heard.length = 0;
      const count = () => heard.filter((samples) => isAt(hz, samples, sampleRate)).length;
      return vi.waitFor(() => expect(count(), `packets echoed ${when}`).toBeGreaterThanOrEqual(10), PATIENCE);
    },
  };
}
