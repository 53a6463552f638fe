import { Media } from "../../../adapters/channels/sip/media.ts";
import { G711_RATE } from "../../../adapters/wire/codecs/g711.ts";
import type { Agreement } from "../../../adapters/wire/sdp/negotiator.ts";
import type { DatagramSocket } from "../../../adapters/wire/sip/network.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";

const ADDRESS = { host: "memory", port: 0 };
const AGREEMENT: Agreement = {
  remote: ADDRESS,
  sending: true,
  codec: "PCMU",
  audioType: 0,
  keysType: 101,
  inbound: new Map([
    [0, "PCMU"],
    [101, "keys"],
  ]),
};

interface End {
  datagrams: Mailbox<Uint8Array>;
  inputs: Mailbox<WireInput>;
}

/** The SIP channel's own RTP, G.711 and keys, joined in memory with no signalling. */
export function rtpPair(clock: Clock): [Wire, Wire] {
  const end = (): End => ({ datagrams: new Mailbox(), inputs: new Mailbox() });
  const [left, right] = [end(), end()];
  return [wireOf(clock, left, right), wireOf(clock, right, left)];
}

function wireOf(clock: Clock, near: End, far: End): Wire {
  const socket: DatagramSocket = {
    local: ADDRESS,
    send: (bytes) => void clock.at(clock.nowMs(), () => far.datagrams.post(bytes)),
    listen: (listener) => near.datagrams.listen((bytes) => listener(bytes, ADDRESS)),
    watch: () => () => {},
    close: async () => near.datagrams.close(),
  };
  const onInput = (input: WireInput) => near.inputs.post(input);
  const media = new Media({ socket, clock, signallingHost: ADDRESS.host, onInput, onLost() {} });
  media.follow(AGREEMENT);
  return {
    sampleRate: G711_RATE,
    sendDelayMs: 0,
    carrier: "packets",
    listen: (listener) => near.inputs.listen(listener),
    pack: (frame, index) => media.pack(frame, index),
    pressKey: (...press) => media.sender.pressKey(...press),
    hangUp() {
      clock.at(clock.nowMs(), () => far.inputs.post({ type: "ended", how: "hung-up", detail: "The far end hung up." }));
      near.inputs.close();
      return media.close();
    },
  };
}
