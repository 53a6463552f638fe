import { callerHolds } from "../measure/telephony.ts";
import type { CallLog, Span } from "../model/call.ts";

/** Sound this close to a hold was on its way already, or is the rest of a sentence that began in it. */
const MARGIN_MS = 300;

/** A caller who has the call on hold is not listening, so what the agent begins to say then is no turn. */
export function offHold(sounds: Span[], { events }: CallLog): Span[] {
  // When the resume was refused, the caller went on listening all the same.
  const resumes = events.flatMap((event) => (event.type === "change" && event.change.kind === "resume" ? event : []));
  const deaf = callerHolds(events).map(({ startMs, endMs }) => ({
    startMs: startMs - MARGIN_MS,
    endMs: (resumes.find(({ atMs }) => atMs > startMs)?.endMs ?? endMs) + MARGIN_MS,
  }));
  return sounds.filter(
    (sound) => !deaf.some(({ startMs, endMs }) => sound.startMs >= startMs && sound.startMs < endMs),
  );
}
