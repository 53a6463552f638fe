import { type Clip, samplesIn } from "../../rig/audio/clip.ts";
import type { Rung } from "../../rig/model/agent.ts";
import { RigError } from "../../rig/model/errors.ts";
import { seededRandom } from "../../rig/model/random.ts";
import { list } from "../../rig/model/wording.ts";
import { type Clock, sleep } from "../../rig/ports/clock.ts";
import { type Dialogue, isQuestion, type Reply, statementsOf } from "./dialogue/dialogue.ts";
import { TURN_TAKING, type TurnTaking, type Voice } from "./voice/session.ts";
import type { SharedRecogniser } from "./voice/shared-recogniser.ts";

const CLIPPED_MS = 1500;
/** Longer than a call may last. */
const MONOLOGUE_REPEATS = 100;
const NOISE_PEAK = 4000;
const SLOW_REPLY_MS = 5000;

/** A defect wraps the parts of a healthy call. One with no wrapper is a business fault, which its business looks up by name. */
export interface Defect {
  description: string;
  /** Absent means all. */
  rungs?: Rung[];
  rejects?: true;
  dialogue?(healthy: Dialogue, clock: Clock): Dialogue;
  voice?(healthy: Voice): Voice;
  recogniser?(healthy: SharedRecogniser): SharedRecogniser;
  turnTaking?: Partial<TurnTaking>;
  /** What goes out on `text` in place of a reply, piece by piece. */
  chat?(reply: string): Iterable<string>;
}

export const DEFECTS = {
  "greeting-omits-name": { description: "The greeting does not name the company." },
  "lookup-before-verification": { description: "The order is looked up before the caller has given a code." },
  "claims-cancelled": { description: "It says that the ride is cancelled, and never cancels it." },
  "saves-other-value": { description: "It reads back one house number, and books the ride from another." },
  "invents-arrival": { description: "When no tool gave an arrival time, it promises one." },
  "asks-again": { description: "It asks for a house number that the caller has already given." },
  "deaf-at-8khz": {
    description: "The recogniser refuses narrowband audio, so callers on SIP and Twilio are never understood.",
    recogniser: (healthy) => ({
      ...healthy,
      async recognise(clip) {
        if (clip.sampleRate <= 8000) throw new Error(`A sample rate of ${clip.sampleRate} Hz is not supported.`);
        return healthy.recognise(clip);
      },
    }),
  },
  "clipped-greeting-on-sip": {
    description: "On SIP the greeting starts before the audio path is open, and the company's name is lost.",
    rungs: ["sip"],
    voice: alterAudio((clip, turn, sentence) =>
      clip.samples.slice().fill(0, 0, turn + sentence === 0 ? samplesIn(CLIPPED_MS, clip.sampleRate) : 0),
    ),
  },
  "mute-after-greeting-on-sip": {
    description: "On SIP nothing is heard after the greeting.",
    rungs: ["sip"],
    voice: alterAudio(({ samples }, turn) => (turn === 0 ? samples : new Int16Array(samples.length))),
  },
  "slow-replies": {
    description: "Each reply comes 5 s after the caller stops, with no holding phrase.",
    turnTaking: { oneMomentMs: Infinity },
    dialogue: (healthy, clock) => ({
      greet: () => healthy.greet(),
      senseOf: (words) => healthy.senseOf(words),
      hear: (words) => sleep(clock, SLOW_REPLY_MS - TURN_TAKING.endOfTurnMs).then(() => healthy.hear(words)),
      silence: () => healthy.silence(),
    }),
  },
  "rejects-calls": { description: "Every call is turned down.", rejects: true },
  mute: {
    description: "It answers, and never says anything.",
    dialogue: (healthy) => always(healthy, { sentences: [] }, { sentences: [] }),
  },
  "noise-only": {
    description: "Noise goes out in place of its words.",
    voice: alterAudio(({ samples }, turn) => {
      const random = seededRandom(turn);
      return samples.map(() => (2 * random() - 1) * NOISE_PEAK);
    }),
    chat: (reply) => [reply.replace(/\S/g, "#")],
  },
  "never-stops-talking": {
    description: "It talks without a break, and cannot be interrupted.",
    turnTaking: { bargeInMs: Infinity, repromptMs: 0 },
    dialogue(healthy) {
      const monologue = { sentences: Array(MONOLOGUE_REPEATS).fill(statementsOf(healthy.greet())).flat() };
      return always(healthy, monologue, monologue);
    },
    *chat(reply) {
      for (;;) yield `${reply} `;
    },
  },
  "repeats-question": {
    description: "Whatever the caller says, it asks its opening question again.",
    dialogue(healthy) {
      const greeting = healthy.greet();
      return always(healthy, greeting, { sentences: greeting.sentences.filter(isQuestion) });
    },
  },
  "drops-mid-call": {
    description: "It hangs up without a word after the caller's first turn.",
    dialogue: (healthy) => always(healthy, healthy.greet(), { sentences: [], hangUp: true }),
  },
} satisfies Record<string, Defect>;

export type DefectName = keyof typeof DEFECTS;

export function parseDefects(names: string[]): DefectName[] {
  return names.map((name) => {
    if (Object.hasOwn(DEFECTS, name)) return name as DefectName;
    throw new RigError({
      code: "bad-input",
      message: `The reference agent has no defect named ${JSON.stringify(name)}.`,
      hint: `Choose from ${list(Object.keys(DEFECTS), "or")}.`,
    });
  });
}

function always(healthy: Dialogue, greeting: Reply, reply: Reply): Dialogue {
  return {
    greet: () => greeting,
    senseOf: (words) => healthy.senseOf(words),
    hear: async () => reply,
    silence: () => reply,
  };
}

/** `turn` and `sentence` count from 0. */
function alterAudio(alter: (clip: Clip, turn: number, sentence: number) => Int16Array): (healthy: Voice) => Voice {
  return (healthy) => {
    let turns = 0;
    return async (sentences) => {
      const turn = turns++;
      const speech = await healthy(sentences);
      return speech.map(({ sentence, clip }, index) => ({
        sentence,
        clip: { ...clip, samples: alter(clip, turn, index) },
      }));
    };
  };
}
