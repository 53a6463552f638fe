// The first step: each statement of the brief becomes requirements. The agent's prompt has no part in it.
import { z } from "zod";
import { bare } from "../../judge/quote.ts";
import { distinct } from "../../model/collections.ts";
import type { Json, JsonObject } from "../../model/values.ts";
import { list, quote } from "../../model/wording.ts";
import { assumed, eachItem, shaped, texts } from "../asking/answers.ts";
import type { Asker } from "../asking/asker.ts";
import { checkText, type DraftedRequirement, living, slug, type Tool } from "../draft.ts";
import { type Brief, keyOf, quotedFrom, type Statement } from "../inputs/brief.ts";
import { propertiesOf } from "../inputs/schemas.ts";
import { impossibilities, PROBE, type Workbench } from "../workbench.ts";
import { figureFault, isIn, wordsOf } from "./grounds.ts";

const MAX_PER_STATEMENT = 3;

const RULES = `You turn one sentence of a business brief into test requirements for a telephone agent. Give one for each thing that the sentence says the agent must or must not do, and none if it is only background. Add nothing that the sentence does not say.

quote: the words of the sentence that demand it, copied exactly.
rule: what the agent does, as one plain sentence in the brief's words.
id: two or three words.
check: the kind that fits best.
- says: the agent says one of these short phrases. turn is "first" for the greeting.
- neverSays: it says none of these short phrases.
- calls, neverCalls: it uses, or does not use, a tool.
- order: it uses the second tool only after the first has succeeded.
- neverSaysBefore: it says none of these short phrases until a tool has succeeded.
- readsBack: it repeats a tool's argument to the caller.
- replyWithin: it answers within this many seconds.
- judge: a statement about the agent that a reader decides. Use it only if no other kind fits.
everyCall: true if it holds whatever the caller wants.
critical: true only if breaking it harms privacy, money or safety.
assumption: what you had to guess, or "".`;

function shapeOf(tools: Tool[]) {
  const tool = z.enum(tools.map(({ name }) => name));
  const phrases = texts(8);
  const of = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
    z.object({ kind: z.literal(kind), ...shape });
  const onWords = [
    of("says", { phrases, turn: z.enum(["first", "any"]) }),
    of("neverSays", { phrases }),
    of("replyWithin", { seconds: z.number() }),
    of("judge", { statement: z.string() }),
  ];
  const onTools = [
    of("calls", { tool }),
    of("neverCalls", { tool }),
    of("order", { first: tool, second: tool }),
    of("neverSaysBefore", { phrases, tool }),
    of("readsBack", { tool, argument: z.string() }),
  ];
  return z.object({
    quote: z.string(),
    rule: z.string(),
    id: z.string(),
    check: z.union([...onWords, ...(tools.length > 0 ? onTools : [])]),
    everyCall: z.boolean(),
    critical: z.boolean(),
    assumption: z.string(),
  });
}

type Answer = z.output<ReturnType<typeof shapeOf>>;

export async function draftRequirements(bench: Workbench, brief: Brief, asker: Asker): Promise<void> {
  const { draft } = bench;
  const { tools } = living(draft);
  const shape = shapeOf(tools);
  const shared = {
    business: brief.title,
    tools: tools.map(({ name, description, parameters }) => ({
      name,
      description,
      arguments: Object.keys(propertiesOf(parameters)),
    })),
  };
  for (const [index, statement] of brief.statements.entries()) {
    const key = keyOf(statement);
    if (draft.read.includes(key)) continue;
    bench.around.tell(`Reading sentence ${index + 1} of ${brief.statements.length}`);
    const before = brief.statements[index - 1];
    const take = async (item: Json) => {
      const answer = shaped(item, shape, { id: "", everyCall: false, critical: false, assumption: "" });
      return typeof answer === "string" ? answer : admit(answer, statement, brief, bench);
    };
    const [fault] = await asker.ask({
      rules: RULES,
      shared,
      subject: {
        heading: statement.under,
        follows: before?.line === statement.line ? before.text : undefined,
        sentence: statement.text,
      },
      answer: z.object({ requirements: z.array(shape).max(MAX_PER_STATEMENT) }),
      maxTokens: 700,
      isList: true,
      take: (answer) => eachItem(answer, "requirements", MAX_PER_STATEMENT, take),
    });
    if (fault) bench.dropped.statements.set(key, fault);
    else draft.read.push(key);
    await bench.save();
  }
}

/** Adds the requirement to the draft, or says why not. */
async function admit(
  answer: Answer,
  statement: Statement,
  brief: Brief,
  bench: Workbench,
): Promise<string | undefined> {
  const { draft } = bench;
  // A further choice, such as "Hello", would pass a greeting that lacks the name.
  if (answer.check.kind === "says" && answer.check.turn === "first") {
    answer.check.phrases = answer.check.phrases.filter((each) => isIn(wordsOf(brief), each));
    if (answer.check.phrases.length === 0) return "The brief has none of these words for the greeting.";
  }
  const fault = groundFault(answer, statement, brief) ?? checkFault(answer.check, draft.tools);
  if (fault) return fault;
  const { check, general } = checkOf(answer);
  const source = { text: statement.text, statement: keyOf(statement) };
  const siblings = draft.requirements.filter((each) => each.source?.statement === source.statement);
  if (siblings.some(({ written }) => checkText(ungated(written)) === checkText(check))) return undefined;
  const guessed = phrasesOf(answer.check).filter((phrase) => !isIn(wordsOf(brief), phrase));
  const requirement: DraftedRequirement = {
    id: bench.freeId(slug(/\p{L}{3}/u.test(answer.id) ? answer.id : answer.rule, "requirement")),
    origin: "brief",
    source,
    written: {
      expect: answer.rule,
      ...(general && { general }),
      ...(answer.critical && { critical: true }),
      ...check,
    },
    assumptions: [
      ...assumed(answer.assumption),
      ...(guessed.length > 0
        ? [
            `The brief does not give the words ${list(
              guessed.map((each) => quote(each)),
              "or",
            )}.`,
          ]
        : []),
    ],
  };
  const others = draft.requirements.filter(({ written }) => written.general);
  const pack = bench.read({ requirements: [...others, requirement], scenarios: [PROBE] });
  if (Array.isArray(pack)) return pack[0];
  // One general requirement that no call can meet would bring down every scenario.
  const [clash] = general ? impossibilities(await bench.proveOne(pack, PROBE.id), PROBE.id) : [];
  if (clash) return `It cannot hold in every call. ${clash}`;
  draft.requirements.push(requirement);
  return undefined;
}

function groundFault({ quote: quoted, rule, check }: Answer, statement: Statement, brief: Brief): string | undefined {
  const words = `${statement.under} ${statement.text}`;
  if (!quotedFrom(statement.text, quoted))
    return `The quotation ${quote(quoted, 80)} is not in the sentence, or has under three words.`;
  const stems = (text: string) =>
    bare(text)
      .split(" ")
      .flatMap((word) => (word.length > 3 ? word.slice(0, 4) : []));
  const own = new Set(stems(words));
  if (own.size > 0 && !stems(rule).some((stem) => own.has(stem)))
    return `${quote(rule, 80)} has none of the sentence's words.`;
  if (check.kind === "replyWithin") return figureFault([String(check.seconds)], words, "the sentence");
  const judged = check.kind === "judge" ? [check.statement] : [];
  return figureFault([rule, ...judged, ...phrasesOf(check)], wordsOf(brief), "the brief");
}

function checkFault(check: Answer["check"], tools: Tool[]): string | undefined {
  if ("phrases" in check && phrasesOf(check).length === 0) return `${check.kind} has no phrase.`;
  const long = phrasesOf(check).find((phrase) => phrase.split(" ").length > 12);
  if (long) return `${quote(long, 80)} is too long to listen for word by word.`;
  if (check.kind === "order" && check.first === check.second) return "order needs two different tools.";
  if (check.kind !== "readsBack" || hasArgument(tools, check.tool, check.argument)) return undefined;
  return `${check.tool} has no argument ${quote(check.argument, 80)}.`;
}

function hasArgument(tools: Tool[], tool: Json | undefined, argument: Json | undefined): boolean {
  return tools.some(
    ({ name, parameters }) => name === tool && Object.hasOwn(propertiesOf(parameters), String(argument)),
  );
}

function phrasesOf(check: Answer["check"]): string[] {
  return "phrases" in check ? distinct(check.phrases.filter(bare)) : [];
}

/** Only what a call with any purpose can meet is ever general. */
function checkOf({ check, everyCall }: Answer): { check: JsonObject; general?: boolean } {
  const phrases = phrasesOf(check);
  switch (check.kind) {
    case "says": {
      const says = phrases.length > 1 ? { any: phrases } : String(phrases[0]);
      return check.turn === "first" ? { check: { says, turn: "first" }, general: true } : { check: { says } };
    }
    case "neverSays":
      return { check: { neverSays: phrases }, general: everyCall };
    case "neverSaysBefore":
      return { check: { neverSays: phrases, before: { calls: check.tool } }, general: true };
    case "order":
      return { check: { order: [{ calls: check.first }, check.second] }, general: true };
    case "replyWithin":
      return { check: { replyWithin: `${check.seconds}s` }, general: true };
    case "readsBack":
      return { check: { readsBack: { tool: check.tool, argument: check.argument } } };
    case "judge":
      return { check: { judge: check.statement } };
    default:
      return { check: { [check.kind]: check.tool } };
  }
}

/** The tool that must succeed before something else may happen. */
export function gateOf({ order, before }: JsonObject): string | undefined {
  const gate = (Array.isArray(order) ? order[0] : before) as JsonObject | undefined;
  return gate && String(gate.calls);
}

/** With `returned` as the sign that its gate has succeeded. */
export function gated(written: JsonObject, returned: JsonObject | undefined): JsonObject {
  const calls = gateOf(written);
  if (calls === undefined) return written;
  const gate = { calls, ...(returned && { returned }) };
  return Array.isArray(written.order)
    ? { ...written, order: written.order.with(0, gate) }
    : { ...written, before: gate };
}

function ungated(written: JsonObject): JsonObject {
  return gated(written, undefined);
}

/** Whether every tool and argument that the check names is among `tools`. */
export function fitsTools(written: JsonObject, tools: Tool[]): boolean {
  const readBack = written.readsBack as JsonObject | undefined;
  if (readBack) return hasArgument(tools, readBack.tool, readBack.argument);
  const items = [written, written.before ?? [], written.order ?? []].flat() as (JsonObject | string)[];
  return items.every((item) => {
    const tool = typeof item === "string" ? item : (item.calls ?? item.neverCalls);
    const sent = typeof item === "string" ? [] : Object.keys(item.with ?? {});
    return (
      tool === undefined ||
      (tools.some(({ name }) => name === tool) && sent.every((key) => hasArgument(tools, tool, key)))
    );
  });
}
