import type { CallLog } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Outage, Quality, Way } from "../model/network.ts";
import { duration } from "../model/wording.ts";
import { outside, waitsIn } from "./telephony.ts";

/** How long the caller must have waited for an answer, for a lack of packets to be more than suppressed silence. */
const MIN_WAIT_MS = 4000;

export const WAY_NAMES: Record<Way, string> = { fromAgent: "From the agent", toAgent: "To the agent" };

export interface OneWay extends Outage {
  /** The way that was dead. */
  way: Way;
  sentence: string;
}

export function lossShare({ lost, expected }: Quality): number {
  return lost / expected;
}

/** "0.25%". */
export function percent(share: number): string {
  return `${Number((100 * share).toFixed(2))}%`;
}

/** From the answer to the first that the caller heard, words or not. */
export function firstSoundMs({ turns, noises }: Hearing): number | undefined {
  const startsMs = [...turns.filter(({ speaker }) => speaker === "agent"), ...noises].map(({ startMs }) => startMs);
  return startsMs.length > 0 ? Math.min(...startsMs) : undefined;
}

/** The stretches in which audio went one way only. */
export function oneWayAudio({ network, events }: CallLog): OneWay[] {
  if (!network) return [];
  const { fromAgent, toAgent } = network;
  const missed = ({ startMs, endMs, sent }: Outage) =>
    sent ||
    (fromAgent.packets === 0 && endMs - startMs >= MIN_WAIT_MS) ||
    events.some(
      (turn) =>
        turn.type === "caller-turn" && turn.expectsAnswer && turn.endMs >= startMs && turn.endMs + MIN_WAIT_MS <= endMs,
    );
  // Once a transfer or a hold has begun, the agent owes the caller no packets.
  const apartFromWaits = (outage: Outage) =>
    outside(outage, waitsIn(events))
      .filter(({ endMs }) => endMs === outage.endMs)
      .map((span) => ({ ...outage, ...span }));
  const during = ({ startMs, endMs }: Outage) => `from ${duration(startMs)} to ${duration(endMs)}`;
  return [
    ...fromAgent.outages
      .flatMap(apartFromWaits)
      .filter(missed)
      .map((outage): OneWay => {
        const claim = outage.sent ? ", though its RTCP says that it sent some" : "";
        return { ...outage, way: "fromAgent", sentence: `No packet came from the agent ${during(outage)}${claim}.` };
      }),
    ...toAgent.outages.flatMap(apartFromWaits).map((outage): OneWay => {
      const sentence = `The far end's RTCP shows that no packet reached it ${during(outage)}.`;
      return { ...outage, way: "toAgent", sentence };
    }),
  ];
}
