import { type Clip, cut, lengthMs } from "../audio/clip.ts";
import { levelDb } from "../audio/level.ts";
import { resample } from "../audio/resample.ts";
import type { Span, Tracks } from "../model/call.ts";
import type { CallerTurn, Hearing } from "../model/hearing.ts";
import type { KeysReadBack, Passage, RouteHearing } from "../model/route.ts";
import { damageTo } from "./damage.ts";
import { KEY_SLOT_MS, PLAY_BACK_STEP_MS, PRESSED_SLOTS, type Script, scriptAt } from "./script.ts";
import { type Match, Search } from "./search.ts";
import { STOI_RATE } from "./stoi.ts";

/** Other speech in the same voice reaches 0.4, and a sentence under 20% loss stays above 0.7. */
const SAME_SENTENCE = 0.55;
/** Single words are more alike. */
const SAME_WORD = 0.75;
/** Less is too little to find, or to score. */
const MIN_SENTENCE_MS = 800;
const SLOT_SHIFT_MS = 80;
/** A slot this much quieter than the words before it holds no key. */
const EMPTY_SLOT_DB = 12;
/** How much a route may hold up the far end's answer, beyond its own delay. */
const MAX_WAIT_MS = 8000;

/** Measures a call to `sidetone answer` against the speech that is known to have been sent, with no recogniser. */
export function hearRoute(tracks: Tracks, { turns }: Hearing): RouteHearing {
  const at = (samples: Int16Array) => resample({ sampleRate: tracks.sampleRate, samples }, STOI_RATE);
  const route = new Route(at(tracks.caller), at(tracks.heard));
  const steps = turns.filter((turn) => turn.speaker === "caller");
  const untilMs = (index: number) => steps[index]?.startMs ?? (1000 * tracks.heard.length) / tracks.sampleRate;
  route.greeting(untilMs(0));
  for (const [index, step] of steps.entries()) {
    const wait = { startMs: step.endMs, endMs: untilMs(index + 1) };
    if (step.kind === "keys") route.keys(step, wait);
    // The far end does not listen while it speaks.
    else if (!step.interrupt) route.answer(step, wait);
  }
  return route.heard;
}

class Route {
  readonly heard: RouteHearing = { passages: [], absences: [], keys: [] };
  readonly #script: Script = scriptAt(STOI_RATE);
  readonly #caller: Clip;
  readonly #ear: Clip;
  readonly #search: Search;

  constructor(caller: Clip, ear: Clip) {
    this.#caller = caller;
    this.#ear = ear;
    this.#search = new Search(ear);
  }

  greeting(untilMs: number): void {
    const { greeting } = this.#script;
    // It may have begun before the answer reached the caller.
    const match = this.#search.find(greeting, { startMs: -lengthMs(greeting), endMs: Math.min(untilMs, MAX_WAIT_MS) });
    if (!this.#measure("back", greeting, match, 0))
      this.heard.absences.push({ what: "greeting", startMs: 0, endMs: untilMs });
  }

  answer(said: CallerTurn, wait: Span): void {
    const [best] = this.#script.answers
      .map((answer) => ({ ...answer, ...this.#search.find(answer.clip, starts(wait)) }))
      .sort((a, b) => b.likeness - a.likeness);
    const answer = best && this.#measure("back", best.clip, best, wait.startMs);
    if (!answer) return void this.heard.absences.push({ what: "answer", ...wait });

    const words = cut(this.#caller, said);
    if (lengthMs(words) < MIN_SENTENCE_MS) return;
    const match = this.#search.find(words, starts({ ...wait, startMs: answer.endMs }));
    const back = this.#measure("round-trip", words, match, answer.endMs);
    if (match.likeness < SAME_SENTENCE) this.heard.absences.push({ what: "play-back", ...wait, startMs: answer.endMs });
    if (!back) return;
    // The answer gives the delay as well as the far end judged where speech stopped. The play-back gives it exactly, less whole steps.
    const roughMs = answer.startMs - said.endMs - best.delayMs;
    const lagMs = back.startMs - said.startMs;
    back.delayMs = Math.max(0, lagMs - PLAY_BACK_STEP_MS * Math.round((lagMs - roughMs) / PLAY_BACK_STEP_MS));
  }

  keys({ text, startMs }: CallerTurn, wait: Span): void {
    const entry: KeysReadBack = { startMs, endMs: wait.endMs, pressed: /^\[keys (.*)]$/.exec(text)?.[1] ?? "" };
    this.heard.keys.push(entry);
    const { pressed } = this.#script;
    const lead = this.#search.find(pressed, starts(wait));
    if (lead.likeness < SAME_WORD) return;
    const level = (atMs: number, forMs: number) =>
      levelDb(cut(this.#ear, { startMs: atMs, endMs: atMs + forMs }).samples);
    const quietDb = level(lead.atMs, lengthMs(pressed)) - EMPTY_SLOT_DB;
    let slots = "";
    for (let atMs = lead.atMs + PRESSED_SLOTS * KEY_SLOT_MS; atMs < wait.endMs; atMs += KEY_SLOT_MS) {
      slots += level(atMs, KEY_SLOT_MS - SLOT_SHIFT_MS) > quietDb ? this.#keyAt(atMs) : " ";
    }
    entry.read = slots.trimEnd().replaceAll(" ", "?");
  }

  #keyAt(atMs: number): string {
    const near = { startMs: atMs - SLOT_SHIFT_MS, endMs: atMs + SLOT_SHIFT_MS };
    const [best] = [...this.#script.keys]
      .map(([key, clip]) => ({ key, ...this.#search.find(clip, near) }))
      .sort((a, b) => b.likeness - a.likeness);
    return best && best.likeness >= SAME_WORD ? best.key : "?";
  }

  #measure(way: Passage["way"], known: Clip, match: Match, notBeforeMs: number): Passage | undefined {
    if (match.likeness < SAME_SENTENCE) return undefined;
    const { samples, atMs } = this.#search.align(known, match.atMs, notBeforeMs);
    const damage = damageTo(known, samples);
    const passage = damage && { way, startMs: Math.max(0, atMs), endMs: atMs + lengthMs(known), ...damage };
    if (passage) this.heard.passages.push(passage);
    return passage;
  }
}

function starts({ startMs, endMs }: Span): Span {
  return { startMs, endMs: Math.min(endMs, startMs + MAX_WAIT_MS) };
}
