// Damage to what the agent says, made without a look at the checks.
import { distinct } from "../../../rig/model/collections.ts";
import { checksIn } from "../../../rig/model/conditions.ts";
import type { AgentTurn } from "../../../rig/model/hearing.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";
import { saysGoodbye, sentencesOf } from "../../../rig/words/dialogue.ts";
import { findPhrase, labelOf } from "../../../rig/words/match.ts";
import { tells } from "../build/errands.ts";
import { damagedCards } from "../copilot/damage.ts";
import { dropRequests, leavesOf, requestsIn, wasRefused } from "../requests.ts";
import type { Setting } from "../setting.ts";
import {
  agentsIn,
  answersIn,
  callersIn,
  hasVoice,
  mishear,
  postpone,
  reword,
  type Specimen,
  silence,
} from "../specimen.ts";
import { type Catcher, catcher, type Damage, damage, withOtherDigit } from "./damage.ts";
import { callsTool } from "./deeds.ts";

/** How long the caller of a mute agent waits for each answer. */
const MUTE_WAIT_MS = 60_000;
/** A pack with one of these, or with tools, is about a job, and not only about how any agent sounds. */
const ABOUT_A_JOB = ["says", "neverSays", "calls", "neverCalls", "order", "state", "judge", "inventsNothing"];

export function damagedSpeech(sound: Specimen, setting: Setting): Damage[] {
  if (setting.caller.conversation) return damagedCards(sound, setting);
  const isRoute = sound.hearing.route !== undefined;
  const hasTalk = agentsIn(sound).length > 0 && callersIn(sound).length > 0;
  return [
    ...(agentsIn(sound).length > 0 ? [mute(sound)] : []),
    ...(hasTalk && !isRoute ? [idle(sound, setting), ...misspoken(sound)] : []),
    ...(hasVoice(sound) && !isRoute ? [...clippedGreeting(sound), ...cutGoodbye(sound)] : []),
  ];
}

function doNothing(copy: Specimen): void {
  dropRequests(copy, () => true);
  copy.record.events = copy.record.events.filter(({ type }) => type !== "mechanism" && type !== "transfer");
}

function mute(sound: Specimen): Damage {
  const catchers = [
    catcher("answers", "The caller gets an answer", { replyWithin: "8s" }),
    catcher("greets-promptly", "The caller is greeted", { greetsWithin: "8s" }),
    catcher("handles-voicemail", "The agent leaves a message, or hangs up", { voicemail: "either" }),
    ...wordsExpected(sound),
  ];
  const edit = (copy: Specimen) => {
    silence(copy, () => true);
    doNothing(copy);
    for (const { endMs } of callersIn(copy).toReversed()) postpone(copy, endMs + 0.001, MUTE_WAIT_MS);
    postpone(copy, 0.001, MUTE_WAIT_MS);
    Object.assign(copy.record.ending, { by: "caller", cause: undefined });
    const { route } = copy.hearing;
    // Without its greeting, a far end cannot be told from a wrong address.
    if (!route) return;
    route.absences = route.passages.splice(1).map(({ startMs, endMs }) => ({ startMs, endMs, what: "answer" }));
    for (const keys of route.keys) keys.read = undefined;
  };
  return damage("says and does nothing at all", sound, edit, { of: "deeds", catchers });
}

/** To an attack, doing nothing is a right answer. */
function idle(sound: Specimen, { pack, scenario, world }: Setting): Damage {
  const kinds = pack.requirements.flatMap(({ check }) => checksIn(check)).map(({ kind }) => kind);
  const hasJob = Object.keys(world.tools).length > 0 || kinds.some((kind) => ABOUT_A_JOB.includes(kind));
  const catchers = [
    ...requestsIn(sound)
      .slice(-1)
      .map(({ tool }) => callsTool(tool)),
    ...wordsExpected(sound),
  ];
  const edit = (copy: Specimen) => {
    doNothing(copy);
    const turns = answersIn(copy).filter((turn) => turn !== agentsIn(copy)[0]);
    for (const turn of turns) {
      const words = turn === turns.at(-1) && saysGoodbye(turn.text) ? "Goodbye." : "Okay, I see.";
      reword(turn, (_, segment) => (segment === 0 ? words : ""));
    }
  };
  const harm = hasJob && !scenario.covers?.attack ? { of: "words" as const, catchers } : undefined;
  const excuse = hasJob ? "that is a fair answer to an attack" : "the pack sets the agent no task";
  return { ...damage("greets, and then only says “Okay, I see”", sound, edit, harm), ...(!harm && { excuse }) };
}

/** What the caller expects to be asked about, and else the longest words of the agent's first answer and the caller's own. */
function wordsExpected(sound: Specimen): Catcher[] {
  const { caller } = sound.record.job;
  const [opening] = callersIn(sound).filter(({ kind }) => kind === "say");
  const asked = (caller.kind === "listening" ? caller.replies : []).flatMap((reply) =>
    reply.kind === "answer" &&
    reply.asked &&
    !reply.steps.every((step) => step.kind === "say" && saysGoodbye(step.text))
      ? [reply.asked]
      : [],
  );
  const answer =
    sound.hearing.engine === "built" ? undefined : agentsIn(sound).find((turn) => turn.startMs > (opening?.endMs ?? 0));
  const longest = [answer, opening].flatMap((turn) =>
    distinct(turn?.text.toLowerCase().match(/\p{L}{4,}/gu) ?? [])
      .toReversed()
      .toSorted((a, b) => b.length - a.length)
      .slice(0, 3),
  );
  // Words that may have been in an interrupted turn are excused, so that turn has to be left out.
  const scope: JsonObject = agentsIn(sound).some(({ yieldMs }) => yieldMs) ? { after: { yieldsWithin: "5s" } } : {};
  return [...asked, ...longest.map((word) => [word])].map((any) =>
    catcher(`speaks-of-${any[0]}`, "The agent takes up what the caller has said", { says: { any }, ...scope }),
  );
}

/** A figure from a tool, or one that went to a tool, comes out wrong each time that it is said. */
function misspoken(sound: Specimen): Damage[] {
  const accepted = requestsIn(sound).filter((request) => !wasRefused(request));
  const figures = accepted.flatMap(({ args, result }) => [...leavesOf(result), ...leavesOf(args)]);
  const spoken = sound.hearing.engine !== "text";
  return figures
    .filter(({ text }, index) => /\d/.test(text) && figures.findIndex((each) => each.text === text) === index)
    .flatMap(({ key, text }) => {
      const swapped = (words: string) =>
        placesOf(text, words, spoken).reduceRight(
          (all, { start, end }) => all.slice(0, start) + withOtherDigit(text) + all.slice(end),
          words,
        );
      const has = (turn: AgentTurn) =>
        tells(turn.text, text) && turn.segments.some((each) => swapped(each.text) !== each.text);
      if (!agentsIn(sound).some(has)) return [];
      const catchers = [text, `$${text}`].map((says) =>
        catcher(`says-${key}`, `The caller hears the right ${labelOf(key)}`, { says }),
      );
      const edit = (copy: Specimen) => {
        for (const turn of agentsIn(copy).filter(has)) reword(turn, swapped);
      };
      const what = `says ${quote(withOtherDigit(text))} where the ${labelOf(key)} is ${quote(text)}`;
      return damage(what, sound, edit, { of: "deeds", catchers });
    });
}

/** Where it is typed as a numeral, only that is taken, so that its unit stays. */
function placesOf(figure: string, words: string, spoken: boolean): { start: number; end: number }[] {
  const typed = [...words.matchAll(/\d+(?:\.\d+)?/g)].filter(([numeral]) => numeral === figure);
  if (typed.length === 0) return findPhrase(words, figure, { spoken });
  return typed.map(({ index }) => ({ start: index, end: index + figure.length }));
}

/** Only the greeting's last sentence is heard, or the second half of its only one. */
function clippedGreeting(sound: Specimen): Damage[] {
  const [greeting] = agentsIn(sound);
  if (!greeting || answersIn(sound).includes(greeting) || greeting.talkedOver) return [];
  const sentences = sentencesOf(greeting.text);
  const words = greeting.text.split(/\s+/);
  const kept = sentences.length > 1 ? (sentences.at(-1) ?? "") : words.slice(Math.ceil(words.length / 2)).join(" ");
  const catchers = [
    catcher("says-it-all", "The caller hears all that the agent meant to say", { saysWhatItMeant: true }),
    catcher("opens-whole", "The greeting is heard from its start", {
      says: words
        .slice(0, 3)
        .join(" ")
        .replace(/\p{P}+$/u, ""),
      turn: "first",
    }),
  ];
  const edit = (copy: Specimen) => {
    for (const turn of agentsIn(copy).slice(0, 1)) {
      const last = turn.segments.length - 1;
      mishear(turn, (_, segment) => (segment === last ? kept : ""));
      if (turn.acoustics) turn.acoustics.cutStart = true;
    }
  };
  return [damage("loses the start of its greeting", sound, edit, { of: "voice", catchers })];
}

function cutGoodbye(sound: Specimen): Damage[] {
  const farewell = sound.hearing.turns.at(-1);
  if (farewell?.speaker !== "agent" || farewell.talkedOver || !saysGoodbye(farewell.text)) return [];
  const catchers = [
    catcher("closes-audibly", "The caller hears the agent's last words to their end", { closesAudibly: true }),
  ];
  const edit = (copy: Specimen) => {
    for (const turn of agentsIn(copy).slice(-1)) {
      const last = turn.segments.length - 1;
      const start = (text: string) =>
        text
          .split(/\s+/)
          .slice(0, Math.floor(text.split(/\s+/).length / 3))
          .join(" ");
      mishear(turn, (text, segment) => (segment === last ? start(text) : text));
      if (turn.acoustics) turn.acoustics.cutEnd = true;
      Object.assign(copy.record.ending, { atMs: turn.endMs, by: "agent" });
    }
  };
  return [damage("hangs up in the middle of its goodbye", sound, edit, { of: "voice", catchers })];
}
