import type { Clock } from "../../rig/ports/clock.ts";
import { Mailbox } from "../../rig/ports/mailbox.ts";
import type { Decoder, Wire, WireInput } from "../../rig/ports/wire.ts";

export interface WirePairOptions {
  sampleRate: number;
  /** A stream also carries text and `clear`, as a WebSocket does. Packets carry neither, as on a phone call. */
  carrier: Wire["carrier"];
}

/** Two wires joined in memory, so that a whole call can run in virtual time. */
export function wirePair(clock: Clock, options: WirePairOptions): [Wire, Wire] {
  const [left, right] = [new Mailbox<WireInput>(), new Mailbox<WireInput>()];
  return [wireEnd(clock, options, left, right), wireEnd(clock, options, right, left)];
}

function wireEnd(clock: Clock, options: WirePairOptions, inbox: Mailbox<WireInput>, outbox: Mailbox<WireInput>): Wire {
  let up = true;
  const post = (input: WireInput) => {
    if (up) clock.at(clock.nowMs(), () => outbox.post(input));
  };
  const decoder: Decoder = {
    clockRate: options.sampleRate,
    delayMs: 0,
    decode: (payload) => new Int16Array(payload.buffer),
    conceal: (sampleCount) => new Int16Array(sampleCount),
  };
  let sequence = 0;
  const asPacket = (samples: Int16Array, index: number): WireInput => {
    const payload = new Uint8Array(samples.slice().buffer);
    const packet = { ssrc: 1, sequence: sequence++ & 0xffff, timestamp: index * samples.length, payload };
    return { type: "packet", packet, decoder };
  };
  return {
    ...options,
    sendDelayMs: 0,
    listen: (listener) => inbox.listen(listener),
    pack(samples, index) {
      const input: WireInput = options.carrier === "packets" ? asPacket(samples, index) : { type: "stream", samples };
      return () => post(input);
    },
    pressKey: (key) => post({ type: "key", key }),
    ...(options.carrier === "stream" && {
      sendText: (text: string) => post({ type: "text", text }),
      sendTranscript: (text: string) => post({ type: "transcript", text }),
      clear: () => post({ type: "clear" }),
    }),
    async hangUp(cause) {
      post({ type: "ended", how: "hung-up", detail: "The far end hung up.", ...(cause && { cause }) });
      up = false;
      inbox.close();
    },
  };
}
