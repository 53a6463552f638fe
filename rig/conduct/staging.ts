// Lays a conversation out in time, before it is played to a copilot.
import { readFile } from "node:fs/promises";
import { type Clip, lengthMs, samplesIn } from "../audio/clip.ts";
import { resample } from "../audio/resample.ts";
import { decodeWav } from "../audio/wav.ts";
import type { CallerTurnEvent } from "../model/call.ts";
import { type ContextEvent, ROLES, type Role } from "../model/copilot.ts";
import { merged } from "../model/values.ts";
import type { WordedBeat, WordedConversation } from "../ports/caller.ts";
import type { Synthesiser } from "../ports/speech.ts";

const LEAD_MS = 500;
const GAP_MS = 600;
/** The pace of a line that is not spoken. */
const WORD_MS = 330;

export type StagedLine = CallerTurnEvent & { role: Role };

export interface Staged {
  /** As they are planned, in the script's order. */
  events: (StagedLine | ContextEvent)[];
  /** Of all but the tail. */
  lengthMs: number;
  tailMs: number;
  sounds: { role: Role; atMs: number; clip: Clip }[];
}

type Line = Extract<WordedBeat, { kind: "say" }>;

/** With no synthesiser, it is staged as text. */
export async function stage(
  { context, script, recording, tailMs }: WordedConversation,
  synthesiser?: Synthesiser,
): Promise<Staged> {
  const voiced = recording ? undefined : synthesiser;
  const clips = await Promise.all(
    script.map((beat) => (beat.kind === "say" ? voiced?.synthesise(beat.speech, beat.voice, "live") : undefined)),
  );
  const staged: Staged = { events: [{ type: "context", atMs: 0, context }], lengthMs: 0, tailMs, sounds: [] };
  const freeAtMs = { customer: 0, representative: 0 };
  let [nextMs, workspace] = [LEAD_MS, context];
  for (const [index, beat] of script.entries()) {
    const { cue } = beat;
    // Two people can speak at once, but neither over themselves.
    const atMs = Math.max(beat.atMs ?? nextMs, beat.kind === "say" && !recording ? freeAtMs[beat.role] : 0);
    let endMs = atMs;
    if (beat.kind === "pause") endMs += beat.lengthMs;
    else if (beat.kind === "context") {
      workspace = merged(workspace, beat.context);
      staged.events.push({ type: "context", atMs, context: workspace, ...(cue && { cue }) });
    } else {
      const [{ role, text }, clip] = [beat, clips[index]];
      endMs = freeAtMs[role] = beat.endMs ?? atMs + (clip ? lengthMs(clip) : readingMs(beat));
      const kind = recording && synthesiser ? "play" : "say";
      staged.events.push({
        type: "caller-turn",
        atMs,
        endMs,
        kind,
        text,
        expectsAnswer: false,
        role,
        ...(cue && { cue }),
      });
      if (clip) staged.sounds.push({ role, atMs, clip });
    }
    staged.lengthMs = Math.max(staged.lengthMs, endMs);
    nextMs = staged.lengthMs + (beat.kind === "pause" ? 0 : GAP_MS);
  }
  const sides = recording && synthesiser ? decodeWav(await readFile(recording)) : [];
  for (const [index, role] of ROLES.entries()) {
    const clip = sides[index];
    if (!clip) continue;
    staged.sounds.push({ role, atMs: 0, clip });
    staged.lengthMs = Math.max(staged.lengthMs, lengthMs(clip));
  }
  return staged;
}

function readingMs({ speech, voice }: Line): number {
  return Math.round((speech.split(/\s+/).length * WORD_MS) / voice.rate);
}

/** Each speaker's sound from the start of the call. */
export function tracksOf({ sounds }: Staged, sampleRate: number, totalMs: number): Record<Role, Int16Array> {
  const length = samplesIn(totalMs, sampleRate);
  const tracks = { customer: new Int16Array(length), representative: new Int16Array(length) };
  for (const { role, atMs, clip } of sounds) {
    tracks[role].set(resample(clip, sampleRate).samples, samplesIn(atMs, sampleRate));
  }
  return tracks;
}
