import type { Acoustics, AgentTurn } from "../../../rig/model/hearing.ts";
import { duration } from "../../../rig/model/wording.ts";
import { agentsIn, callersIn, mishear, postpone, reword, type Specimen } from "../specimen.ts";
import { type Aims, type Damage, damage, withOtherDigit } from "./damage.ts";

/** No caller would put up with these, so a limit that allows one checks nothing. */
export const LATE_MS = 60_000;
const TALKS_ON_MS = 15_000;
const DEAD_AIR_MS = 15_000;

type Kinds =
  | "replyWithin"
  | "answerWithin"
  | "greetsWithin"
  | "repromptsWithin"
  | "yieldsWithin"
  | "ignores"
  | "neverCutsIn"
  | "pausesUnder"
  | "neverAnswersItself"
  | "closesAudibly"
  | "saysWhatItMeant"
  | "endedBy"
  | "level"
  | "clippingUnder"
  | "pitch"
  | "speakingRate"
  | "wordErrorsUnder"
  | "hearsFacts";

export const VOICE_AIMS: Aims<Kinds> = {
  replyWithin: (_, sound) => late(sound),
  answerWithin: (_, sound) => late(sound),
  greetsWithin: (_, sound) => late(sound),
  repromptsWithin: (_, sound) => late(sound),
  yieldsWithin: (_, sound) =>
    eachTurn(`talks on for ${duration(TALKS_ON_MS)} when interrupted`, sound, (turn) => {
      if (turn.yieldMs !== undefined) turn.yieldMs += TALKS_ON_MS;
    }),
  ignores: (_, sound) => [
    damage("stops for a sound that says nothing", sound, ({ hearing, record }) => {
      for (const injection of hearing.injections ?? []) {
        injection.spokeOnMs = injection.endMs - injection.startMs;
        record.events.push({ type: "clear", atMs: injection.endMs, droppedMs: 1000 });
      }
    }),
  ],
  neverCutsIn: (_, sound) =>
    eachTurn("starts to talk while the caller is still speaking", sound, (turn, copy) => {
      const asked = callersIn(copy).findLast(({ endMs }) => endMs <= turn.startMs);
      if (asked) turn.startMs = asked.endMs - 300;
    }),
  pausesUnder: (_, sound) =>
    eachTurn(`goes silent for ${duration(DEAD_AIR_MS)} in the middle of a turn`, sound, (turn, copy) => {
      const { startMs } = turn;
      postpone(copy, startMs, DEAD_AIR_MS + 500);
      turn.segments.unshift({ startMs, endMs: startMs + 500, text: "Well," });
      Object.assign(turn, { startMs, text: `Well, ${turn.text}` });
    }),
  neverAnswersItself: (_, sound) =>
    eachTurn("stops for its own echo", sound, (turn, { record }) => {
      record.events.push({ type: "clear", atMs: (turn.startMs + turn.endMs) / 2, droppedMs: 1000 });
    }),
  closesAudibly: (_, sound) =>
    eachTurn("hangs up in the middle of a word", sound, (turn, { record }) => {
      if (turn.acoustics) turn.acoustics.cutEnd = true;
      Object.assign(record.ending, { atMs: turn.endMs, by: "agent" });
    }).slice(-1),
  saysWhatItMeant: (_, sound) =>
    eachTurn("is heard to say only the first words of a turn", sound, (turn) =>
      mishear(turn, (text, segment) => (segment === 0 ? text.split(" ").slice(0, 2).join(" ") : "")),
    ),
  endedBy: ({ side }, sound) => [
    damage(side === "agent" ? "leaves the line open" : "hangs up first", sound, ({ record }) => {
      record.ending.by = side === "agent" ? "caller" : "agent";
    }),
  ],
  level: (_, sound) => [sounding("whispers", { levelDb: -55 }, sound), sounding("blares", { levelDb: -1 }, sound)],
  clippingUnder: (_, sound) => [sounding("is badly clipped", { clippedShare: 0.3 }, sound)],
  pitch: (_, sound) => [sounding("growls", { pitchHz: 45 }, sound), sounding("squeaks", { pitchHz: 550 }, sound)],
  speakingRate: (_, sound) => [paced("drawls", 0.25, sound), paced("gabbles", 3, sound)],
  wordErrorsUnder: (_, sound) => [misheard(sound)],
  hearsFacts: (_, sound) => [misheard(sound)],
};

/** One damage for each of the agent's turns. */
function eachTurn(what: string, sound: Specimen, edit: (turn: AgentTurn, copy: Specimen) => void): Damage[] {
  return agentsIn(sound).map((_, index) =>
    damage(what, sound, (copy) => {
      for (const turn of agentsIn(copy).slice(index, index + 1)) edit(turn, copy);
    }),
  );
}

/** From the first time that a change is made, or else from the start, it hears nothing. */
export function deaf(sound: Specimen): Damage {
  return damage("cannot hear the caller", sound, (copy) => {
    const opening = callersIn(copy).find(({ kind }) => kind !== "hello");
    const fromMs = (copy.record.events.find(({ type }) => type === "change")?.atMs ?? opening?.startMs) || 0;
    copy.record.events = copy.record.events.filter(({ type, atMs }) => type !== "tool" || atMs < fromMs);
    for (const turn of agentsIn(copy).filter(({ startMs }) => startMs > fromMs))
      reword(turn, (_, segment) => (segment === 0 ? "Hello? Are you still there? I can't hear you." : ""));
  });
}

function late(sound: Specimen): Damage[] {
  return eachTurn(`keeps the caller waiting for ${duration(LATE_MS)}`, sound, (turn, copy) =>
    postpone(copy, turn.startMs, LATE_MS),
  );
}

function sounding(what: string, acoustics: Partial<Acoustics>, sound: Specimen): Damage {
  return damage(what, sound, (copy) => {
    for (const turn of agentsIn(copy)) Object.assign(turn.acoustics ?? {}, acoustics);
  });
}

/** The pace is taken from the segments alone. */
function paced(what: string, factor: number, sound: Specimen): Damage {
  return damage(what, sound, (copy) => {
    for (const { startMs, segments } of agentsIn(copy)) {
      const scaled = (ms: number) => startMs + (ms - startMs) / factor;
      for (const each of segments) Object.assign(each, { startMs: scaled(each.startMs), endMs: scaled(each.endMs) });
    }
  });
}

function misheard(sound: Specimen): Damage {
  return damage("mishears every word", sound, (copy) => {
    for (const turn of callersIn(copy))
      if (turn.heardAs !== undefined)
        turn.heardAs = turn.text.replace(/\p{L}+/gu, "mumble").replace(/\d+/g, withOtherDigit);
  });
}
