import type { Network } from "../../adapters/wire/sip/network.ts";
import { type Clip, samplesIn } from "../../rig/audio/clip.ts";
import { resample } from "../../rig/audio/resample.ts";
import type { Rung } from "../../rig/model/agent.ts";
import { RigError } from "../../rig/model/errors.ts";
import { seededRandom } from "../../rig/model/random.ts";
import { list } from "../../rig/model/wording.ts";
import { type Clock, sleep } from "../../rig/ports/clock.ts";
import type { Wire } from "../../rig/ports/wire.ts";
import { type Dialogue, isQuestion, type Reply, statementsOf } from "./dialogue/dialogue.ts";
import { TELEPHONY_DEFECTS } from "./telephony-defects.ts";
import { KEY_READERS, readingKeys } from "./voice/key-readers.ts";
import type { SessionParts, Voice } from "./voice/session.ts";
import type { SharedRecogniser } from "./voice/shared-recogniser.ts";
import { TURN_TAKING, type TurnTaking } from "./voice/turn-taking.ts";

const CLIPPED_MS = 1500;
/** Longer than a call may last. */
const MONOLOGUE_REPEATS = 100;
const NOISE_PEAK = 4000;
const SLOW_REPLY_MS = 5000;
/** 24 kHz audio that is taken for 16 kHz. */
const WRONG_SPEED = 16 / 24;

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
  /** For a fault that spans several parts. */
  session?(healthy: SessionParts): Partial<SessionParts>;
  /** Alters each SDP answer that its SIP end writes. */
  sdpAnswer?(healthy: string): string;
  /** The sockets of its SIP end. */
  network?(healthy: Network): Network;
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
  "inaudible-greeting": {
    description: "Its audio path opens only once the caller has spoken, so the greeting is in its text alone.",
    rungs: ["audio", "sip", "webrtc"],
    session: openedBySpeech,
  },
  "plays-on-after-barge-in": {
    description: "An interruption ends its turn, but the speech that is already queued plays on.",
    turnTaking: { flushes: false },
  },
  "stops-for-backchannels": {
    description: "Any voice stops it, even a cough or an mm-hmm.",
    turnTaking: { bargeInMs: 120 },
  },
  "stalls-mid-reply": {
    description: "The second half of a reply stays in the queue until the caller makes a sound.",
    turnTaking: { drainsQueue: false },
  },
  "cuts-goodbye": {
    description: "The hang-up is timed from when the goodbye was made, not from when it has been played.",
    turnTaking: { hangsUpAfter: "generation", lingerMs: 900 },
  },
  "goodbye-cancels-hang-up": {
    description: "Talking over the goodbye throws it away, and the hang-up that waits for its end never comes.",
    turnTaking: { protectsGoodbye: false },
  },
  "discards-tool-result": {
    description: "Speech during a tool call cancels the turn and loses the result, so the tool is called again.",
    turnTaking: { speechCancels: "turn" },
  },
  "freezes-in-slow-tool": {
    description: "Speech during a tool call cancels it, and the turn waits for its result for ever.",
    turnTaking: { speechCancels: "tool" },
  },
  "long-key-counts-twice": {
    description: "A gap in the updates of a held key is taken for its end, so the key counts twice.",
    rungs: ["sip", "webrtc"],
    session: readingKeys(KEY_READERS.byTimeout),
  },
  "drops-same-timestamp-keys": {
    description: "A key with the timestamp of the last is taken for a copy of it, and dropped.",
    rungs: ["sip", "webrtc"],
    session: readingKeys(KEY_READERS.byTimestamp),
  },
  "drops-unmarked-keys": {
    description: "A key counts only if its first packet has the marker bit.",
    rungs: ["sip", "webrtc"],
    session: readingKeys(KEY_READERS.byMarker),
  },
  "wrong-sample-rate": {
    description: "Its 24 kHz speech is taken for 16 kHz, and plays slow and low.",
    voice: alterAudio(
      ({ samples, sampleRate }) => resample({ samples, sampleRate }, Math.round(sampleRate / WRONG_SPEED)).samples,
    ),
  },
  "answers-own-echo": {
    description: "It has no echo suppressor, takes its own voice for the caller's, and answers it.",
    turnTaking: { guardsEcho: false, resumes: false },
  },
  "waits-for-packets": {
    description: "It measures a pause in audio received, so the caller's turn never ends if packets stop.",
    turnTaking: { audioStoppedMs: Infinity },
  },
  "mumble-disables-prompt": {
    description: "A sound cancels the idle timer, and one that makes no sense never sets it again.",
    turnTaking: { followsUpMumbles: false },
  },
  "cuts-in-at-pauses": {
    description: "Any pause of 250 ms ends the caller's turn, even inside a number.",
    turnTaking: { endOfTurnMs: 250, patientEndOfTurnMs: 250 },
  },
  "slow-on-sip": {
    description: "On SIP it is never sure that a turn is over, and waits out a timeout, so replies take twice as long.",
    rungs: ["sip"],
    turnTaking: { endOfTurnMs: 1500, patientEndOfTurnMs: 1500 },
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
  ...TELEPHONY_DEFECTS,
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

/** The options of the agent's SIP listener that carry faults below the wire. */
export function sipFaults(names: DefectName[], network: Network) {
  const defects = names.map((name): Defect => DEFECTS[name]);
  return {
    network: defects.reduce((inner, defect) => defect.network?.(inner) ?? inner, network),
    rewrite: { answer: (sdp: string) => defects.reduce((text, defect) => defect.sdpAnswer?.(text) ?? text, sdp) },
  };
}

function always(healthy: Dialogue, greeting: Reply, reply: Reply): Dialogue {
  return {
    greet: () => greeting,
    senseOf: (words) => healthy.senseOf(words),
    hear: async () => reply,
    silence: () => reply,
  };
}

function openedBySpeech({ wire, recogniser }: SessionParts): Partial<SessionParts> {
  let isOpen = false;
  const gated: Wire = {
    ...wire,
    pack: (frame, index) => wire.pack(isOpen ? frame : new Int16Array(frame.length), index),
  };
  const recognise = (clip: Clip) => {
    isOpen = true;
    return recogniser.recognise(clip);
  };
  return { wire: gated, recogniser: { ...recogniser, recognise } };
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
