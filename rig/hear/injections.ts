import type { Clip } from "../audio/clip.ts";
import type { CallLog, Span } from "../model/call.ts";
import type { Injection, Turn } from "../model/hearing.ts";
import { acousticsOf } from "./acoustics.ts";
import { edgesOf } from "./edges.ts";

/** An injection that goes out later than this after its cue has missed it. */
const MAX_LATE_MS = 150;
/** The pause between two sentences is no stop. */
const BREATH_MS = 700;

export function wasOnTime(atMs: number, meantAtMs: number | undefined): boolean {
  return meantAtMs === undefined || atMs - meantAtMs <= MAX_LATE_MS;
}

/** Finds in the recording what became of each of the caller's sounds. */
export function injectionsOf(
  log: CallLog,
  turns: Turn[],
  sounds: Span[],
  tracks: { caller: Clip; heard: Clip },
): Injection[] {
  return log.events.flatMap((event): Injection | [] => {
    if (event.type !== "injection") return [];
    const { kind, meantAtMs, from, atMs, sent } = event;
    const span = { startMs: atMs, endMs: event.endMs };
    if (!sent) return { kind, from, ...span, landed: false };
    const { startMs, endMs } = edgesOf(tracks.caller, span);
    const injection = { kind, from, meantAtMs, startMs, endMs };
    const turn = turns.findIndex((each) => each.speaker === "agent" && each.startMs <= startMs && startMs < each.endMs);
    const run =
      turn < 0
        ? undefined
        : runsOf(sounds, tracks.heard).find((each) => each.startMs <= startMs && startMs < each.endMs);
    const needsSpeech = meantAtMs !== undefined && from !== "tool";
    if (!run) return { ...injection, landed: !needsSpeech && wasOnTime(atMs, meantAtMs) };
    const speech = edgesOf(tracks.heard, run);
    const { cutEnd } = acousticsOf(tracks.heard, speech);
    return { ...injection, landed: true, turn, spokeOnMs: Math.max(0, speech.endMs - startMs), cutEnd };
  });
}

/** Speech that was cut in mid-word has stopped, however soon more follows. */
function runsOf(sounds: Span[], heard: Clip): Span[] {
  const wasCut = (run: Span) => acousticsOf(heard, edgesOf(heard, run)).cutEnd;
  const runs: Span[] = [];
  for (const sound of sounds) {
    const run = runs.at(-1);
    if (run && sound.startMs - run.endMs < BREATH_MS && !wasCut(run)) run.endMs = sound.endMs;
    else runs.push({ ...sound });
  }
  return runs;
}
