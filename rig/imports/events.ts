// A simulated caller's steps are known. A real one's are worked out here, so that both are heard and checked alike.
import { type Clip, cut } from "../audio/clip.ts";
import { breaksOff } from "../checks/cuts.ts";
import { isBleed } from "../hear/bleed.ts";
import { edgesOf } from "../hear/edges.ts";
import { findSounds, phrasesOf, spanMs } from "../hear/sounds.ts";
import { isShapedLikeSpeech, wordsIn } from "../hear/words.ts";
import type { CallEvent, CallerTurnEvent, CallRecord, Span, Tracks } from "../model/call.ts";
import type { Segment } from "../model/hearing.ts";
import type { KeyPress, Line, RealCall } from "../model/imported.ts";
import type { Language } from "../model/language.ts";
import type { Recogniser } from "../ports/speech.ts";
import { wordCount } from "../words/count.ts";
import { endsWithQuestion, isAcknowledgement, isHoldingPhrase, saysGoodbye } from "../words/dialogue.ts";
import { inLanguage } from "../words/language.ts";

/** The longest pause inside one turn of the caller's, when the agent leaves it empty. */
const PAUSE_MS = { say: 2000, keys: 5000 };
/** An agent that spoke this long before the caller did, and this long after, was interrupted. */
const MID_TURN_MS = 400;
/** A wordless sound that is shorter is a breath or a knock. */
const MIN_UNHEARD_MS = 300;
const MAX_BACKCHANNEL_MS = 1200;
const THANKS = /^(?:\W*(?:ok(?:ay)?|great|no|thanks?|you|cheers|very much|a lot|that's all))+\W*$/i;

type Step = Segment & { kind: keyof typeof PAUSE_MS };

export async function eventsOf(call: RealCall, recogniser: Recogniser, language?: Language): Promise<CallEvent[]> {
  const { form, tracks, lines = [], keys = [], events = [] } = call;
  const own = !tracks
    ? inLanguage(language, () => fromLines(lines))
    : form === "mono"
      ? await fromMono({ sampleRate: tracks.sampleRate, samples: tracks.heard }, recogniser)
      : await fromTracks(tracks, keys, recogniser, language);
  return [...events, ...own].sort((a, b) => a.atMs - b.atMs);
}

/** A copy of an import in which this recogniser has read the caller's words. The turns stay where they were. */
export async function withCallerHeardAgain(record: CallRecord, recogniser: Recogniser): Promise<CallRecord> {
  if (!record.tracks) return record;
  const track = { sampleRate: record.tracks.sampleRate, samples: record.tracks.caller };
  const sounds = findSounds(track);
  const events: CallEvent[] = [];
  for (const event of record.events) {
    if (event.type === "caller-turn" && event.kind === "say") {
      const own = sounds.filter(({ startMs, endMs }) => endMs > event.atMs && startMs < event.endMs);
      const segments = await read(own, track, recogniser);
      events.push({ ...event, text: segments.flatMap(({ text }) => text || []).join(" ") });
    } else events.push(event);
  }
  return { ...record, events };
}

function fromLines(lines: Line[]): CallEvent[] {
  const turns: Line[] = [];
  for (const line of lines) {
    const last = turns.at(-1);
    const goesOn = line.speaker === "caller" && last?.speaker === "caller" && line.startMs - last.endMs < PAUSE_MS.say;
    if (goesOn) Object.assign(last, { endMs: Math.max(last.endMs, line.endMs), text: `${last.text} ${line.text}` });
    else turns.push({ ...line });
  }
  return turns.map(({ speaker, startMs: atMs, endMs, text }, index): CallEvent => {
    if (speaker === "agent") return { type: "agent-text", atMs, endMs, text };
    const [before, after] = [turns[index - 1], turns[index + 1]];
    const wasAsked = before?.speaker === "agent" && endsWithQuestion(before.text);
    const expectsAnswer = callsForAnswer(text, after?.speaker, wasAsked);
    return { type: "caller-turn", atMs, endMs, kind: "say", text, expectsAnswer };
  });
}

function callsForAnswer(text: string, next: Line["speaker"] | undefined, wasAsked: boolean): boolean {
  if (text === "" || isHoldingPhrase(text)) return false;
  if (isAcknowledgement(text) && !wasAsked) return false;
  if (next === "agent") return true;
  return !saysGoodbye(text) && !THANKS.test(text.slice(0, 80)) && !(next === "caller" && breaksOff(text));
}

async function fromMono(track: Clip, recogniser: Recogniser): Promise<CallEvent[]> {
  const phrases = await read(findSounds(track), track, recogniser);
  return phrases.flatMap(({ startMs, endMs, text }) => (text ? { type: "speech", atMs: startMs, endMs, text } : []));
}

async function read(sounds: Span[], track: Clip, recogniser: Recogniser): Promise<Segment[]> {
  const segments: Segment[] = [];
  for (const phrase of phrasesOf(sounds, track)) {
    if (!isShapedLikeSpeech(cut(track, phrase))) continue;
    segments.push({ ...edgesOf(track, phrase), text: await wordsIn(track, phrase, recogniser, "background") });
  }
  return segments;
}

async function fromTracks(
  { sampleRate, caller: callerSamples, heard: heardSamples }: Tracks,
  keys: KeyPress[],
  recogniser: Recogniser,
  language: Language | undefined,
): Promise<CallEvent[]> {
  const [caller, heard] = [
    { sampleRate, samples: callerSamples },
    { sampleRate, samples: heardSamples },
  ];
  const agent = findSounds(heard).filter((one) => !isBleed(one, heard, caller) && isShapedLikeSpeech(cut(heard, one)));
  const isTones = (sound: Span) => {
    const pressed = keys.filter(({ startMs, endMs }) => endMs > sound.startMs && startMs < sound.endMs);
    return spanMs(sound) < pressed.length * 2 * MIN_UNHEARD_MS;
  };
  const sounds = findSounds(caller).filter((sound) => !isTones(sound) && !isBleed(sound, caller, heard));
  const steps: Step[] = [
    ...(await read(sounds, caller, recogniser)).map((segment): Step => ({ ...segment, kind: "say" })),
    ...keys.map(({ key, ...span }): Step => ({ ...span, text: key, kind: "keys" })),
  ].sort((a, b) => a.startMs - b.startMs);
  const over = (atMs: number) => agent.find(({ startMs, endMs }) => startMs <= atMs && atMs < endMs);
  const agentBegins = (fromMs: number, toMs: number) =>
    agent.some(({ startMs }) => startMs >= fromMs && startMs < toMs);

  const [turns, backchannels]: [Step[], CallEvent[]] = [[], []];
  for (const step of steps) {
    const last = turns.at(-1);
    const isAnswered = !last || agentBegins(last.endMs, step.startMs);
    const goesOn = last && !isAnswered && last.kind === step.kind && step.startMs - last.endMs < PAUSE_MS[step.kind];
    if (step.text === "" && (!isAnswered || over(step.startMs) || spanMs(step) < MIN_UNHEARD_MS)) continue;
    const isSpokenThrough = over(step.startMs) && over(step.endMs + MID_TURN_MS) && spanMs(step) < MAX_BACKCHANNEL_MS;
    if (goesOn) {
      last.text = `${last.text}${step.kind === "say" ? " " : ""}${step.text}`.trim();
      last.endMs = step.endMs;
    } else if (isSpokenThrough && inLanguage(language, () => isAcknowledgement(step.text))) {
      backchannels.push({ type: "injection", atMs: step.startMs, endMs: step.endMs, kind: "backchannel", sent: true });
    } else turns.push({ ...step });
  }

  const events: CallerTurnEvent[] = [];
  for (const [index, { startMs: atMs, endMs, kind, text }] of turns.entries()) {
    const nextMs = turns[index + 1]?.startMs ?? Number.POSITIVE_INFINITY;
    const next = agentBegins(atMs, nextMs) ? "agent" : turns[index + 1] && "caller";
    // "Okay" answers a question, and only nods to a statement.
    const before = agent.findLast(({ startMs }) => startMs < atMs);
    const isNod = before && inLanguage(language, () => isAcknowledgement(text));
    const asked = isNod ? (await read([before], heard, recogniser)).map((segment) => segment.text).join(" ") : "";
    const expectsAnswer = inLanguage(language, () => callsForAnswer(text, next, endsWithQuestion(asked)));
    const cutsIn = kind === "say" && wordCount(text) > 1 && !isNod && over(atMs - MID_TURN_MS);
    const interrupts = cutsIn && cutsIn.endMs > atMs + MID_TURN_MS;
    events.push({ type: "caller-turn", atMs, endMs, kind, text, expectsAnswer, ...(interrupts && { interrupt: {} }) });
  }
  return [...events, ...backchannels];
}
