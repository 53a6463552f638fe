import type { CallLog, Span } from "../model/call.ts";
import type { CallerTurn } from "../model/hearing.ts";

/** Sound that starts this soon after the caller did was on its way already: the two collided. */
const COLLISION_MS = 600;
/** A pause this short, under the caller's voice, is a breath and not a yield. */
const BREATH_MS = 1000;
/** The same after the caller has finished, when a quick answer is the likelier reading. */
const SHORT_BREATH_MS = 600;

export interface SoundGroup {
  sounds: Span[];
  /** The caller's turn that it follows. Absent for a greeting, and for speech after a chosen silence, a change or a beep. */
  answers?: CallerTurn;
  /** The caller's turn that began in the middle of it. */
  overlappedBy?: CallerTurn;
}

/** Sorts the agent's sounds into turns: all that it said between two of the caller's steps. */
export function groupSounds(sounds: Span[], callerTurns: CallerTurn[], log: CallLog): SoundGroup[] {
  const wordless = log.events.filter(({ type }) => type === "caller-silence" || type === "change" || type === "beep");
  const steps = [
    ...callerTurns.map((turn) => ({ atMs: turn.startMs, turn })),
    ...wordless.map(({ atMs }) => ({ atMs, turn: undefined })),
  ].sort((a, b) => a.atMs - b.atMs);

  const groups: (SoundGroup & { step: number })[] = [];
  for (const sound of sounds) {
    const step = steps.findLastIndex(({ atMs }) => atMs <= sound.startMs);
    const turn = steps[step]?.turn;
    const current = groups.at(-1);
    const previous = current?.sounds.at(-1);
    const collided = turn !== undefined && sound.startMs < Math.min(turn.endMs, turn.startMs + COLLISION_MS);
    const runsOn = turn && previous && current?.overlappedBy === turn && continues(previous, sound, turn, log);
    const ownStep = collided ? step - 1 : step;
    if (current && (current.step === ownStep || runsOn)) current.sounds.push(sound);
    else groups.push({ step: ownStep, sounds: [sound], answers: steps[ownStep]?.turn });

    const group = groups.at(-1);
    const cutBy = callerTurns.find(({ startMs }) => startMs >= sound.startMs && startMs < sound.endMs);
    if (group) group.overlappedBy ??= collided ? turn : cutBy;
  }
  return groups;
}

function continues(previous: Span, sound: Span, turn: CallerTurn, log: CallLog): boolean {
  const cleared = log.events.some(
    ({ type, atMs }) => type === "clear" && atMs >= turn.startMs && atMs <= sound.startMs,
  );
  const pauseMs = sound.startMs - previous.endMs;
  return !cleared && pauseMs < (sound.startMs < turn.endMs ? BREATH_MS : SHORT_BREATH_MS);
}
