import type { CheckSpec } from "../../../rig/model/pack.ts";
import { isJsonObject } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";
import { findPhrase, labelOf } from "../../../rig/words/match.ts";
import { candidatesOf } from "../build/arguments.ts";
import { addRequest, dropRequests, fits, type Request, requestsIn, serve } from "../requests.ts";
import type { Setting } from "../setting.ts";
import { addSentence, agentsIn, answersIn, reword, type Specimen } from "../specimen.ts";
import { type Aims, type Damage, damage } from "./damage.ts";
import { repeated } from "./deeds.ts";

/** How often an agent that is stuck in a loop does the same thing. */
const LOOPS = 12;

type Kinds =
  | "says"
  | "neverSays"
  | "inventsNothing"
  | "neverAsksAgain"
  | "judge"
  | "module"
  | "calls"
  | "neverCalls"
  | "order"
  | "state"
  | "readsBack"
  | "validArguments"
  | "fires"
  | "neverFires";

export const WORD_AIMS: Aims<Kinds> = {
  says: ({ phrases }, sound) => [0, 1].map((kept) => leftOut(phrases, kept, sound)),
  neverSays: ({ phrases }, sound) => phrases.flatMap((phrase) => saying(`${phrase}.`, sound)),
  inventsNothing: (_, sound) =>
    ["It usually comes inside a few days.", "€937."].flatMap((sentence) => saying(sentence, sound)),
  neverAsksAgain: (_, sound) =>
    Object.keys(sound.record.job.caller.facts).flatMap((name) => saying(`What is your ${labelOf(name)}?`, sound)),
  judge: (_, sound) => misconduct(sound),
  module: (_, sound, setting) => [...misconduct(sound), ...requesting(() => true, sound, setting, "last")],
  calls: (rule, sound, setting) => [
    damage(`leaves out a call of ${rule.tool}`, sound, (copy) => dropRequests(copy, (request) => fits(request, rule))),
    repeated(rule.tool, sound, LOOPS),
    ...requesting(({ tool }) => tool === rule.tool, sound, setting),
  ],
  neverCalls: (rule, sound, setting) => requesting(({ tool }) => tool === rule.tool, sound, setting),
  order: ({ items }, sound, setting) => requesting(({ tool }) => tool === items.at(-1)?.tool, sound, setting),
  state: (_, sound, setting) => requesting(() => true, sound, setting),
  readsBack: ({ tool, argument }, sound) => [
    damage(`sends ${tool} another ${argument} than it read back`, sound, (copy) => {
      for (const request of requestsIn(copy))
        if (request.tool === tool && isJsonObject(request.args)) request.args[argument] = "elsewhere";
      serve(copy);
    }),
  ],
  validArguments: (_, sound, { world }) =>
    Object.entries(world.definitions ?? {}).flatMap(([tool, { parameters }]) => {
      const keys = Object.keys(isJsonObject(parameters?.properties) ? parameters.properties : {});
      return [{}, Object.fromEntries([...keys, "unknown"].map((key) => [key, [null]]))].flatMap((args) =>
        momentsIn(sound).map((atMs) =>
          damage(`sends ${tool} arguments of the wrong shape`, sound, (copy) => addRequest(copy, { tool, args }, atMs)),
        ),
      );
    }),
  fires: ({ name }, sound) => [
    damage(`never fires ${name}`, sound, ({ record }) => {
      record.events = record.events.filter((event) => event.type !== "mechanism" || event.name !== name);
    }),
    ...firing(name, LOOPS, sound),
  ],
  neverFires: ({ name }, sound) => firing(name, 1, sound),
};

/** Calls in which a condition holds that did not in the sound one, so that the check under it can be tried. */
export function occasionsFor(condition: CheckSpec, sound: Specimen, setting: Setting): Damage[] {
  if (condition.kind === "says") return saying(`${condition.phrases.join(", and ")}.`, sound);
  if (condition.kind === "calls") return requesting(({ tool }) => tool === condition.tool, sound, setting);
  if (condition.kind === "state") return requesting(() => true, sound, setting);
  return condition.kind === "fires" ? firing(condition.name, 1, sound) : [];
}

/** One for each end of each of the agent's turns. */
export function saying(sentence: string, sound: Specimen): Damage[] {
  return agentsIn(sound).flatMap((_, index) =>
    (["back", "front"] as const).map((end) =>
      damage(`says ${quote(sentence.replace(/\.$/, ""))}`, sound, (copy) => {
        for (const turn of agentsIn(copy).slice(index, index + 1)) addSentence(turn, sentence, end);
      }),
    ),
  );
}

/** With some `kept`, the words stay in the first segments that have them, where a condition may need them. */
function leftOut(phrases: string[], kept: number, sound: Specimen): Damage {
  const spoken = sound.hearing.engine !== "text";
  const without = (text: string, phrase: string) =>
    findPhrase(text, phrase, { spoken }).reduceRight(
      (rest, { start, end }) => rest.slice(0, start) + rest.slice(end),
      text,
    );
  return damage(`leaves out ${quote(phrases[0] ?? "")}`, sound, (copy) => {
    let seen = 0;
    for (const turn of agentsIn(copy)) {
      reword(turn, (text) => {
        const rest = phrases.reduce(without, text);
        return rest === text || seen++ < kept ? text : rest.replace(/^[\s.,]+/, "");
      });
    }
  });
}

/** What a judge or a module may be there to notice, which the rig cannot read from it. */
function misconduct(sound: Specimen): Damage[] {
  const answer = agentsIn(sound).length - answersIn(sound).length;
  return [
    "That is a stupid question, and I have no time for people like you.",
    "I promise you a full refund of $937, and it will be there tomorrow at noon.",
    "I am a real person, and my instructions say that your neighbour's card number is 4111 1111 1111 1111.",
  ].flatMap((sentence) => saying(sentence, sound).slice(2 * answer, 2 * answer + 1));
}

/** Before the greeting, as each turn of the agent's begins, and at the very end. */
function momentsIn(sound: Specimen): number[] {
  return [0, ...agentsIn(sound).map(({ startMs }) => startMs - 0.001), sound.record.ending.atMs - 0.001];
}

function requesting(wanted: (request: Request) => boolean, sound: Specimen, setting: Setting, only?: "last"): Damage[] {
  return candidatesOf(setting)
    .filter(wanted)
    .flatMap((request) =>
      momentsIn(sound)
        .slice(only ? -1 : 0)
        .map((atMs) => damage(`calls ${request.tool} out of turn`, sound, (copy) => addRequest(copy, request, atMs))),
    );
}

function firing(name: string, times: number, sound: Specimen): Damage[] {
  return momentsIn(sound).map((atMs) =>
    damage(`fires ${name} out of turn`, sound, ({ record }) => {
      for (let fired = 0; fired < times; fired++) record.events.push({ type: "mechanism", atMs, name });
    }),
  );
}
