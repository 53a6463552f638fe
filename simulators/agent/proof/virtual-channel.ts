import { sipProtocol } from "../../../adapters/channels/sip/protocol.ts";
import { evidenceOf } from "../../../adapters/wire/capture/evidence.ts";
import { Recorder } from "../../../adapters/wire/capture/recorder.ts";
import { voiceLeg } from "../../../rig/media/voice-leg.ts";
import type { Capabilities, Channel, Leg } from "../../../rig/ports/channel.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import { createLine } from "../../line/line.ts";
import { wirePair } from "../../line/wire-pair.ts";
import type { Agent } from "../agent.ts";
import type { DefectName } from "../defects.ts";
import type { VoiceRung } from "./predictions.ts";
import { sipPair } from "./sip-pair.ts";

/** Each stands in for the live channel of that name. Only `sip` has its signalling and its codec. */
const WIRES: Record<VoiceRung, (clock: Clock, defects: DefectName[], tap: Tap) => Promise<[Wire, Wire]>> = {
  spoken: async (clock) => wirePair(clock, { sampleRate: 16_000, carrier: "stream" }),
  audio: async (clock) => wirePair(clock, { sampleRate: 8000, carrier: "stream" }),
  sip: sipPair,
  webrtc: async (clock) => wirePair(clock, { sampleRate: 16_000, carrier: "packets" }),
};
const NO_SECRETS = { conceal: (text: string) => text, headers: [] };

interface ChannelParts {
  rung: VoiceRung;
  capabilities: Capabilities;
  agent: Agent;
  defects: DefectName[];
  clock: Clock;
  seed: number;
}

export function capabilitiesOf(rung: VoiceRung, picksUp: boolean): Capabilities {
  if (rung === "sip") return { ...sipProtocol.capabilities(rung), ...(picksUp && { picksUp }) };
  return { sends: rung === "spoken" ? "text" : "audio", hears: "audio", keys: true };
}

/** Reaches the agent in memory. A call that the agent places starts at the moment when it is picked up. */
export function virtualChannel({ rung, capabilities, agent, defects, clock, seed }: ChannelParts): Channel {
  return {
    capabilities,
    async open({ callId }, { line }, _signal, packets) {
      const tap = new Recorder(clock);
      const [near, far] = await WIRES[rung](clock, defects, tap);
      // As in the reference agent's own file, where only `spoken` is on a protocol that carries text.
      if (rung !== "spoken") far.sendText = far.sendTranscript = undefined;
      if (capabilities.picksUp) void agent.place({ rung, callId }, async () => far);
      else void agent.answer({ rung, callId, answer: async () => far, reject: () => void far.hangUp() });
      const leg = voiceLeg(near, { clock, capabilities, line: createLine(line, near, seed, clock) });
      return afterClosing(
        leg,
        (endMs) => {
          const capture = tap.finish({ startMs: leg.originMs, endMs });
          if (capture) packets?.onWhole(() => evidenceOf(capture, NO_SECRETS));
        },
        clock,
      );
    },
  };
}

function afterClosing(leg: Leg, action: (closedAtMs: number) => void, clock: Clock): Leg {
  const close = leg.close.bind(leg);
  let closed: Promise<void> | undefined;
  leg.close = () => {
    const atMs = clock.nowMs();
    return (closed ??= close().then(() => action(atMs)));
  };
  return leg;
}
