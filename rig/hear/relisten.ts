import type { Clip } from "../audio/clip.ts";
import type { CallRecord, Span } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Recogniser } from "../ports/speech.ts";
import { splitAtLulls } from "./sounds.ts";
import { hearTake, type Take } from "./words.ts";

/** Segments this close are heard as one in a `joined` take, which gives each word its context. */
const JOINED_GAP_MS = 1000;

/** The recogniser gives no confidence, so doubt is measured by whether differing takes agree. */
const TAKES: (Take & { joined: boolean })[] = [
  { leadMs: 160, tailMs: 300, speed: 1, joined: true },
  { leadMs: 10, tailMs: 200, speed: 0.9, joined: false },
  { leadMs: 100, tailMs: 60, speed: 1.08, joined: false },
];

/** The same hearing, with further readings of every agent turn that overlaps the span. */
export async function relisten(
  record: CallRecord,
  hearing: Hearing,
  span: Span,
  recogniser: Recogniser,
): Promise<Hearing> {
  const { tracks } = record;
  const turns = [];
  for (const turn of hearing.turns) {
    const wanted =
      turn.speaker === "agent" && !turn.readings && turn.startMs <= span.endMs && turn.endMs >= span.startMs;
    if (!wanted) turns.push(turn);
    else if (!tracks) turns.push({ ...turn, readings: TAKES.map(() => turn.text) });
    else {
      const heard = { sampleRate: tracks.sampleRate, samples: tracks.heard };
      turns.push({ ...turn, readings: await readAgain(turn.segments, heard, recogniser) });
    }
  }
  return { ...hearing, turns };
}

/** Further readings of the words in these segments. */
export function readAgain(segments: Span[], heard: Clip, recogniser: Recogniser): Promise<string[]> {
  return Promise.all(TAKES.map((take) => reading(segments, take, heard, recogniser)));
}

async function reading(segments: Span[], take: (typeof TAKES)[number], heard: Clip, recogniser: Recogniser) {
  const spans: Span[] = [];
  for (const { startMs, endMs } of segments) {
    const previous = spans.at(-1);
    if (take.joined && previous && startMs - previous.endMs < JOINED_GAP_MS) previous.endMs = endMs;
    else spans.push({ startMs, endMs });
  }
  const pieces = spans.flatMap((span) => splitAtLulls(span, heard));
  const texts = await Promise.all(pieces.map((piece) => hearTake(heard, piece, take, recogniser, "background")));
  return texts.filter(Boolean).join(" ");
}
