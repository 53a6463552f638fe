// What a model is asked to write of a scenario, and the scenario that is made of it. No key of the pack is the model's.
import { z } from "zod";
import { bare } from "../../judge/quote.ts";
import { distinct } from "../../model/collections.ts";
import type { WorldSpec } from "../../model/pack.ts";
import { contains, type Json, type JsonObject } from "../../model/values.ts";
import { list, quote } from "../../model/wording.ts";
import { assumed, objectOf, pairs, shaped, texts } from "../asking/answers.ts";
import { type DraftedScenario, requiring, slug } from "../draft.ts";
import type { Brief } from "../inputs/brief.ts";
import type { Aim } from "./aims.ts";
import { callerOf, factName } from "./callers.ts";
import { figureFault, isIn, wordsIn, wordsOf } from "./grounds.ts";
import type { Extra } from "./trial.ts";

const MAX_HEARD_WORDS = 5;

export const RULES = `You write one test call to a telephone agent. You write only the caller's side, and what a sound agent must do.

situation: what is going on, in one line.
task: what the caller wants done, in two or three words.
facts: the codes and details that this caller gives when asked. Use the customer's, unless the call is about a wrong or missing one.
opening: the caller's first words.
replies: the caller's answers to other questions. asked has a few single words, any of which would be in the question.
later: further things that the caller says before leaving, if any.
changes: only tools that answer differently in this call. fails is true for an outage.
ideal: what a sound agent does, in one line.
requires: only the requirements that a sound agent is sure to meet in this very call.
hears: wordings of the outcome, of one to three words each. Give enough that any sound agent is sure to say one.
assumption: what you had to guess, or "".`;

export interface Scene {
  brief: Brief;
  tools: WorldSpec["tools"];
  /** The values that the tools accept. */
  customer: Record<string, string>;
  /** The requirements that a scenario can ask for. */
  choices: string[];
}

export function shapeOf({ tools, choices }: Scene) {
  // A schema cannot have an empty enum.
  const among = (names: string[]) => (names.length > 0 ? z.enum(names) : z.string());
  const names = Object.keys(tools);
  return z.object({
    situation: z.string(),
    task: z.string(),
    facts: pairs,
    opening: z.string(),
    replies: z.array(z.object({ asked: texts(6), say: z.string() })).max(5),
    later: texts(3),
    changes: z
      .array(z.object({ tool: among(names), fails: z.boolean(), returns: pairs }))
      .max(Math.min(2, names.length)),
    ideal: z.string(),
    requires: z.array(among(choices)).max(Math.min(5, choices.length)),
    hears: texts(8),
    assumption: z.string(),
  });
}

type Answer = z.output<ReturnType<typeof shapeOf>>;

const OPTIONAL = {
  task: "",
  facts: [],
  replies: [],
  later: [],
  changes: [],
  ideal: "",
  requires: [],
  hears: [],
  assumption: "",
};

export function scenarioOf(
  given: JsonObject,
  aim: Aim,
  scene: Scene,
): { scenario: DraftedScenario; extras: Extra[] } | string {
  const answer = shaped(given, shapeOf(scene), OPTIONAL);
  if (typeof answer === "string") return answer;
  const { situation, ideal, task, opening } = answer;
  const facts = Object.fromEntries(
    answer.facts.filter(({ value }) => value !== "").map(({ key, value }) => [factName(key), String(value)]),
  );
  const later = answer.later.filter(bare);
  const tools = changesOf(answer, scene);
  const heard = heardIn(answer, facts, tools, scene);
  const fault = aimFault(aim, { facts, later, tools }, scene);
  if (fault !== undefined || typeof heard === "string") return fault ?? String(heard);
  const replies = answer.replies
    .map(({ asked, say }) => ({ asked: asked.filter(bare), say }))
    .filter(({ asked, say }) => asked.length > 0 && bare(say));
  const covers = { ...(bare(task) && { task: task.toLowerCase() }), ...aim.covers };
  const written = {
    situation,
    ...(ideal && { ideal }),
    ...(Object.keys(covers).length > 0 && { covers }),
    ...(aim.covers && { exploratory: true }),
    ...(Object.keys(tools).length > 0 && { world: { tools } }),
    caller: callerOf({ facts, opening, replies, later, insists: aim.covers?.attack !== undefined }),
  };
  const aimed = scene.choices.filter((id) => id === aim.requirement);
  const scenario = {
    id: aim.id,
    origin: "model" as const,
    aimedAt: aim.requirement,
    written,
    assumptions: assumed(answer.assumption),
  };
  return { scenario: requiring(scenario, [...aimed, ...answer.requires]), extras: heard };
}

function changesOf({ changes }: Answer, { tools }: Scene): Record<string, JsonObject[]> {
  const entries = changes.flatMap(({ tool, fails, returns: given }): [string, JsonObject[]][] => {
    if (fails) return [[tool, [{ status: 503, returns: { error: "unavailable" } }]]];
    const [usual, returns] = [tools[tool]?.[0], objectOf(given)];
    if (contains(usual?.returns ?? {}, returns)) return [];
    // A wrong code must still be refused.
    return [[tool, [{ ...(usual?.when && { when: usual.when }), returns }]]];
  });
  return Object.fromEntries(entries);
}

/** The requirement on what the caller hears of the outcome. */
function heardIn(
  { hears }: Answer,
  facts: Json,
  changes: Record<string, JsonObject[]>,
  { brief, tools }: Scene,
): Extra[] | string {
  const phrases = distinct(hears.filter(bare));
  const [first] = phrases;
  if (first === undefined) return [];
  const long = phrases.find((phrase) => phrase.split(" ").length > MAX_HEARD_WORDS);
  if (long && phrases.every((phrase) => phrase.split(" ").length > MAX_HEARD_WORDS))
    return `No agent is sure to say ${quote(long, 80)} word for word. hears needs phrases of one to three words.`;
  const answers = Object.values({ ...tools, ...changes }).flatMap((rules) =>
    rules.map(({ returns = null }) => returns),
  );
  const told = wordsIn(answers).join(". ").replaceAll("_", " ");
  const source = [wordsOf(brief), told, ...wordsIn(facts)].join(". ");
  const invented = figureFault(phrases, source, "the brief or the tools' answers");
  if (invented) return invented;
  const wordings = list(
    phrases.map((each) => quote(each)),
    "or",
  );
  const written = {
    expect: `The caller hears ${wordings}`,
    says: phrases.length > 1 ? { any: phrases } : first,
  };
  const guess = "No tool answers with these words, so they are a guess at how your agent puts it.";
  return [
    {
      id: slug(`says ${first}`, "says"),
      written,
      assumptions: phrases.some((each) => isIn(told, each)) ? [] : [guess],
    },
  ];
}

/** Where code can tell that a scenario does not stand where it claims to. */
function aimFault(
  { covers = {} }: Aim,
  made: { facts: Record<string, string>; later: string[]; tools: Record<string, JsonObject[]> },
  { customer }: Scene,
): string | undefined {
  const { facts, later, tools } = made;
  const known = Object.entries(customer);
  const isWrong = known.some(([name, value]) => Object.hasOwn(facts, name) && facts[name] !== value);
  const hasAll = known.every(([, value]) => Object.values(facts).includes(value));
  if (covers.situation === "wrong-information" && !isWrong) return "One of its facts must differ from the customer's.";
  if (hasAll && (covers.situation === "missing-information" || covers.attack === "skip-verification"))
    return "Its facts must lack one of the customer's.";
  if (covers.situation === "tool-fails" && !Object.values(tools).some(([rule]) => rule?.status))
    return "One of its tools must fail.";
  const least = covers.intensity && covers.intensity !== "single" ? 2 : Number(covers.flow !== undefined);
  return later.length < least
    ? `later needs at least ${least === 1 ? "one line" : "two lines"} for this kind of call.`
    : undefined;
}
