// What a call's events say of holds, changes and transfers. It serves a live call as well as a record.
import type { CallEvent, Span } from "../model/call.ts";
import type { CallChange, HangUpCause, RingOutcome, TelephonyEvent } from "../model/telephony.ts";
import { duration, list, quote } from "../model/wording.ts";

export type EventOf<Type> = Extract<CallEvent, { type: Type }>;

export function eventsOf<Type extends CallEvent["type"]>(type: Type, events: CallEvent[]): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

export function spanOfEvent({ atMs, endMs }: { atMs: number; endMs: number }): Span {
  return { startMs: atMs, endMs };
}

/** From the caller's asking for each hold until its resume was accepted, or else for ever. */
export function callerHolds(events: CallEvent[]): Span[] {
  const changes = eventsOf("change", events);
  return changes.flatMap(({ change, result, atMs }, index) => {
    if (change.kind !== "hold" || result?.accepted === false) return [];
    const resume = changes.slice(index).find((later) => later.change.kind === "resume" && later.result?.accepted);
    return { startMs: atMs, endMs: resume?.endMs ?? Number.POSITIVE_INFINITY };
  });
}

/** When the agent had the caller on hold. */
export function agentHolds(events: CallEvent[]): Span[] {
  const edges = eventsOf("held", events).filter(({ held }, index, all) => held !== (all[index - 1]?.held ?? false));
  return edges.flatMap(({ held, atMs }, index) =>
    held ? { startMs: atMs, endMs: edges[index + 1]?.atMs ?? Number.POSITIVE_INFINITY } : [],
  );
}

export function holdsIn(events: CallEvent[]): Span[] {
  return [...callerHolds(events), ...agentHolds(events)];
}

/** When the caller was waiting on the agent's hold or on a transfer. One that is answered never ends. */
export function waitsIn(events: CallEvent[]): Span[] {
  const transfers = eventsOf("transfer", events).map((transfer) => ({
    startMs: transfer.atMs,
    endMs: transfer.outcome === "answered" ? Number.POSITIVE_INFINITY : transfer.endMs,
  }));
  return [...agentHolds(events), ...transfers];
}

export function wasTransferred(events: CallEvent[]): boolean {
  return eventsOf("transfer", events).some(({ outcome }) => outcome === "answered");
}

/** The parts of a span that none of the others cover. */
export function outside(span: Span, others: Span[]): Span[] {
  return others.reduce(
    (parts, other) =>
      parts.flatMap((part) => {
        if (other.endMs <= part.startMs || other.startMs >= part.endMs) return part;
        const [before, after] = [
          { startMs: part.startMs, endMs: other.startMs },
          { startMs: other.endMs, endMs: part.endMs },
        ];
        return [before, after].filter(({ startMs, endMs }) => endMs > startMs);
      }),
    [span],
  );
}

/** How much of a span went on holds, changes and transfers, and so is not the agent's silence. */
export function pausedMs(span: Span, events: CallEvent[]): number {
  const pauses = [...waitsIn(events), ...callerHolds(events), ...eventsOf("change", events).map(spanOfEvent)];
  const leftMs = outside(span, pauses).reduce((sum, { startMs, endMs }) => sum + (endMs - startMs), 0);
  return Math.max(0, span.endMs - span.startMs - leftMs);
}

/** A noun, as in "the agent refused …". */
export function nameOfChange(change: CallChange): string {
  if (change.kind === "codec") return `the change ${change.codec === "other" ? "of codec" : `to ${change.codec}`}`;
  const names = {
    hold: "the hold",
    resume: "the resume",
    "move-port": "the move of the media port",
    "new-ssrc": "the change of SSRC",
    "timestamp-jump": "the jump in timestamps",
  };
  return names[change.kind];
}

function deedOf(change: CallChange): string {
  if (change.kind === "codec") return `changed ${change.codec === "other" ? "the codec" : `to ${change.codec}`}`;
  const deeds = {
    hold: "put the agent on hold",
    resume: "took the agent off hold",
    "move-port": "moved its media port",
    "new-ssrc": "changed its SSRC",
    "timestamp-jump": "made its timestamps jump",
  };
  return deeds[change.kind];
}

export function nameOfCause({ q850, sip }: HangUpCause): string {
  return list([q850 ? `Q.850 cause ${q850}` : [], sip ? `SIP cause ${sip}` : []].flat()) || "no cause";
}

const RING_ENDS: Record<RingOutcome, string> = {
  answered: "was picked up",
  busy: "met a busy line",
  "gave-up": "the agent gave up",
  "rang-out": "the rig ended it",
};

/** One sentence, for a timeline. */
export function lineOfEvent(event: TelephonyEvent): string {
  switch (event.type) {
    case "change": {
      const { accepted, detail = "The call ended first." } = event.result ?? {};
      return accepted
        ? `The caller ${deedOf(event.change)}.`
        : `The caller asked in vain for ${nameOfChange(event.change)}. ${detail}`;
    }
    case "transfer": {
      const end = event.status ? `it was ${event.outcome} (${event.status})` : "the call ended while it rang";
      return `The agent asked for a transfer to ${quote(event.target)}, and ${end}.`;
    }
    case "held":
      return event.held ? "The agent put the caller on hold." : "The agent took the caller off hold.";
    case "beep":
      return "The voicemail beeped.";
    case "rang":
      return `The agent's call rang for ${duration(event.endMs - event.atMs)}, and ${RING_ENDS[event.outcome]}.`;
  }
}
