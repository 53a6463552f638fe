import type { CallLog, Span } from "../../rig/model/call.ts";
import type { Hearing } from "../../rig/model/hearing.ts";
import { duration } from "../../rig/model/wording.ts";

/** A stretch of one of the timeline's lanes. */
export interface LaneMark extends Span {
  label: string;
  title: string;
}

/** Where both spoke at once. A pause inside the agent's turn is not speech. */
export function overlapsOf({ turns }: Hearing): Span[] {
  const callers = turns.filter(({ speaker }) => speaker === "caller");
  return turns
    .flatMap((turn): Span[] => (turn.speaker === "caller" ? [] : turn.segments.length > 0 ? turn.segments : [turn]))
    .flatMap((speech) =>
      callers
        .filter(({ startMs, endMs }) => startMs < speech.endMs && speech.startMs < endMs)
        .map(({ startMs, endMs }) => ({
          startMs: Math.max(startMs, speech.startMs),
          endMs: Math.min(endMs, speech.endMs),
        })),
    );
}

/** What the rig did on purpose to try the agent: interruptions, sounds, silences and changes of line. */
export function injectionMarksOf({ events }: CallLog, { turns, injections = [] }: Hearing): LaneMark[] {
  const aimed = ({ startMs, endMs }: Span, kind: string, landed: boolean): LaneMark => ({
    ...{ startMs, endMs, label: landed ? kind : `${kind} missed` },
    title: `The ${kind} ${landed ? "landed" : "missed"}.`,
  });
  const spoken = turns.flatMap((turn) =>
    turn.speaker === "caller" && turn.interrupt ? aimed(turn, "interruption", turn.interrupt.landed) : [],
  );
  const sounds = injections.flatMap((each) => (each.endMs > each.startMs ? aimed(each, each.kind, each.landed) : []));
  const steps = events.flatMap((event): LaneMark | [] => {
    const startMs = event.atMs;
    if (event.type === "line") return { startMs, endMs: startMs, label: "line", title: "The line changed." };
    if (event.type !== "caller-silence") return [];
    const title = `The caller kept quiet for ${duration(event.endMs - startMs)}.`;
    return { startMs, endMs: event.endMs, label: "silence", title };
  });
  return [...spoken, ...sounds, ...steps].sort((a, b) => a.startMs - b.startMs);
}

/** Marks of one tone that start within `withinMs` of each other become one, which names them all. */
export function joinCrowded<Mark extends LaneMark & { tone: string }>(marks: Mark[], withinMs: number): Mark[] {
  const joined: Mark[] = [];
  for (const mark of marks) {
    const last = joined.at(-1);
    if (last?.tone === mark.tone && mark.startMs - last.startMs < withinMs) {
      const [label, title] = [`${last.label}, ${mark.label}`, `${last.title}\n${mark.title}`];
      Object.assign(last, { label, title, endMs: Math.max(last.endMs, mark.endMs) });
    } else joined.push({ ...mark });
  }
  return joined;
}
