import type { CallJob } from "../../rig/model/call.ts";
import type { Interjection } from "../../rig/model/injection.ts";
import type { Caller, CallerInterjection, Move } from "../../rig/ports/caller.ts";
import type { ChatModel } from "../../rig/ports/chat-model.ts";
import { RATES } from "../../rig/ports/speech.ts";
import { translated } from "../../rig/words/stock-phrases.ts";
import { wordedConversation } from "./conversation.ts";
import { withHabits } from "./habits.ts";
import { ImprovisingPart } from "./improvising/part.ts";
import { ListeningPart } from "./listening.ts";
import { scriptedPart } from "./scripted.ts";
import { mannerOf } from "./styles.ts";
import { Wording } from "./wording.ts";

/** The steps that the caller takes, apart from how it sounds. */
export type Part = Omit<Caller, "voice" | "patienceMs" | "pauseMs" | "interjections" | "greeting" | "prompts">;

type OwnPart = Pick<CallJob, "caller" | "key" | "seed" | "channel" | "line" | "language" | "limits">;

/** What a caller needs to improvise. `mask` takes the pack's secret facts out of all that the model is sent. */
export interface Mind {
  model: ChatModel;
  mask(text: string): string;
}

/** It is given the caller's own part of the job, and nothing else. */
export function createCaller(job: OwnPart, defaultVoice: string, mind?: Mind): Caller {
  const { line } = job;
  const spec = withHabits(job.caller, line);
  const manner = mannerOf(job.key.style, job.language);
  const wording = new Wording(spec.facts, manner, job.seed, line.pausesMs, job.language);
  const part = partOf({ ...job, caller: spec }, wording, mind);
  let hesitation = hesitationOf(line.silenceMs, () => (hesitation = undefined));
  const text = spec.callee && "greeting" in spec.callee ? spec.callee.greeting : undefined;
  // It does not yet know who is calling, so its style adds no remark.
  const saying = (words: string) => {
    const text = translated(words, job.language);
    return { kind: "say", text, speech: text } as const;
  };
  const greeting = text === undefined ? undefined : saying(text);
  const voice = {
    voice: line.voice ?? spec.persona?.voice ?? defaultVoice,
    // A style can carry a lawful rate past what a voice can do.
    rate: Math.min(RATES.max, Math.max(RATES.min, manner.rate * (line.rate ?? spec.persona?.rate ?? 1))),
  };
  return {
    prompts: { hello: saying("Hello?"), stillThere: saying("Hello? Are you still there?") },
    greeting,
    voice,
    conversation: spec.conversation && wordedConversation(spec.conversation, spec.facts, voice, job.language),
    patienceMs: manner.patienceMs,
    pauseMs: manner.pauseMs,
    interjections: (spec.interjections ?? []).map((interjection) => worded(interjection, wording)),
    cutsInAfterMs: part.cutsInAfterMs,
    likelySteps: () => [...part.likelySteps(), ...(greeting ? [greeting] : [])],
    planned: () => hesitation ?? part.planned(),
    answer: (heard, thinking) => hesitation ?? part.answer(heard, thinking),
    cutIn: (heardSoFar, spokenMs) => part.cutIn(heardSoFar, spokenMs),
    conclude: (heard) => part.conclude(heard),
    review: part.review?.bind(part),
  };
}

function partOf({ caller, channel, key, language, seed, limits }: OwnPart, wording: Wording, mind?: Mind): Part {
  const spoken = channel.rung !== "text";
  if (caller.kind === "script") return scriptedPart(caller.steps, wording);
  if (caller.kind === "listening") return new ListeningPart(caller, wording, spoken);
  if (!mind) throw new Error("An improvising caller needs a model.");
  const { situation, facts, persona, opening } = caller;
  const scene = { situation, facts, persona, style: key.style, language, spoken, mask: mind.mask };
  return new ImprovisingPart({ scene, opening, model: mind.model, wording, seed, maxTurns: limits.turns });
}

function hesitationOf(lengthMs: number | undefined, taken: () => void): Move | undefined {
  return lengthMs === undefined ? undefined : { step: { kind: "silence", lengthMs }, final: false, taken };
}

function worded(interjection: Interjection, wording: Wording): CallerInterjection {
  const step = interjection.kind === "say" ? wording.saying(interjection) : wording.noise(interjection.sound);
  return { step, interrupt: interjection.interrupt, every: interjection.every ?? false };
}
