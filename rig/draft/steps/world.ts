// The second step: each tool's answers, all about one made-up customer.
import { z } from "zod";
import { argumentFault } from "../../inputs/pack/arguments.ts";
import { distinct } from "../../model/collections.ts";
import { contains, isJsonObject, type Json, type JsonObject, merged } from "../../model/values.ts";
import { list, quote } from "../../model/wording.ts";
import { assumed, objectOf, pairs, shaped } from "../asking/answers.ts";
import type { Asker } from "../asking/asker.ts";
import { type DraftedTool, living, slug } from "../draft.ts";
import type { Brief } from "../inputs/brief.ts";
import { propertiesOf, requiredOf, typeOf } from "../inputs/schemas.ts";
import { withdrawUsers } from "../withdraw.ts";
import { PROBE, type Workbench } from "../workbench.ts";
import { gated, gateOf } from "./requirements.ts";

const MAX_SENTENCES = 12;

const RULES = `You make up what one tool of a telephone agent answers in a test. The whole test is about one made-up customer, so agree with what the other tools already answer. Use realistic values, never placeholders. A key can have dots, as in "order.status".

accepts: the codes or numbers that identify this customer, by argument name. The tool succeeds only with these values. Leave it empty if the tool takes anything.
returns: its answer when it succeeds.
otherwise: its answer to any other code or number. Leave it empty if accepts is empty.
creates: true if each use makes a new booking, payment, message or the like.
assumption: what you had to guess about the real tool, or "".`;

const shape = z.object({
  accepts: pairs,
  returns: pairs,
  otherwise: pairs,
  creates: z.boolean(),
  assumption: z.string(),
});

export async function draftWorld(bench: Workbench, brief: Brief, asker: Asker): Promise<void> {
  const { tools, requirements } = living(bench.draft);
  for (const tool of tools) {
    const isGate = requirements.some(({ written }) => gateOf(written) === tool.name);
    const mustRefuse = isGate && Object.keys(propertiesOf(tool.parameters)).length > 0;
    if (tool.rules && !(mustRefuse && !successOf(tool))) continue;
    bench.around.tell(`Writing the answers of ${tool.name}`);
    const others = tools.filter((other) => other !== tool && other.rules);
    const { name, description, parameters, result } = tool;
    const [fault] = await asker.ask({
      rules: RULES,
      subject: {
        brief: sentencesAbout(tool, brief, bench),
        otherTools: Object.fromEntries(
          others.map((other) => [other.name, other.rules?.map(({ when, returns }) => ({ when, returns }))]),
        ),
        tool: { name, description, parameters, exampleAnswer: result },
        note: mustRefuse ? "This tool checks the caller, so it needs accepts and otherwise." : undefined,
      },
      answer: shape,
      maxTokens: 500,
      take(given) {
        const answer = shaped(given, shape, { accepts: [], otherwise: [], creates: false, assumption: "" });
        const made = typeof answer === "string" ? answer : toolOf(answer, tool, others, isGate);
        if (typeof made === "string") return [made];
        if (mustRefuse && !successOf(made))
          return [`${name} must accept one code or number, and answer otherwise to any other.`];
        const pack = bench.read({
          tools: tools.map((each) => (each === tool ? made : each)),
          requirements: [],
          scenarios: [PROBE],
        });
        if (Array.isArray(pack)) return pack;
        Object.assign(tool, made);
        withdrawUsers(bench.draft, name);
        return [];
      },
    });
    if (fault) bench.dropped.tools.set(name, fault);
    await bench.save();
  }
}

/** Requirements were written before the world, and now learn what success looks like in it. */
export function settleGates({ draft }: Workbench): void {
  for (const requirement of draft.requirements.filter(({ origin }) => origin === "brief")) {
    const gate = draft.tools.find(({ name }) => name === gateOf(requirement.written));
    if (gate) requirement.written = gated(requirement.written, successOf(gate));
  }
}

function toolOf(
  answer: z.output<typeof shape>,
  tool: DraftedTool,
  others: DraftedTool[],
  isGate: boolean,
): DraftedTool | string {
  const when = acceptedBy(tool, objectOf(answer.accepts), others);
  if (typeof when === "string") return when;
  const [given, otherwise] = [objectOf(answer.returns), objectOf(answer.otherwise)];
  const example = isJsonObject(tool.result) && Object.keys(tool.result).length > 0 ? tool.result : undefined;
  const stray = example && Object.keys(given).find((key) => !Object.hasOwn(example, key));
  if (stray) return `The answer of ${tool.name} has no ${quote(stray)}. It has ${list(Object.keys(example))}.`;
  if (Object.keys(given).length === 0) return "returns is empty.";
  // A map is all that a model is asked for.
  const returns = Array.isArray(tool.result) ? [given] : merged(example ?? {}, given);
  const isChecked = Object.keys(when).length > 0;
  if (isChecked && contains(returns, otherwise)) return "otherwise must say something that returns does not.";
  const key = slug(tool.name, "tool").replaceAll("-", "_");
  const sent = Object.fromEntries(Object.keys(propertiesOf(tool.parameters)).map((name) => [name, `{args.${name}}`]));
  const [effect, state]: JsonObject[] = isGate
    ? [{ set: { [`${key}_done`]: true } }, { [`${key}_done`]: false }]
    : answer.creates
      ? [{ add: { [`${key}_made`]: [sent] } }, { [`${key}_made`]: [] }]
      : [];
  return {
    ...tool,
    state,
    rules: isChecked ? [{ when, ...effect, returns }, { returns: otherwise }] : [{ ...effect, returns }],
    assumptions: [
      ...(tool.result === undefined ? ["Its schema gives no answer, so the model made up the keys of one."] : []),
      ...assumed(answer.assumption),
    ],
  };
}

/** Only a required value with a digit is matched, since an agent may leave out the others or put them in its own words. */
function acceptedBy({ name, parameters }: DraftedTool, given: JsonObject, others: DraftedTool[]): JsonObject | string {
  const properties = propertiesOf(parameters);
  const stray = Object.keys(given).find((key) => !Object.hasOwn(properties, key));
  if (stray && Object.keys(properties).length > 0) return `${name} has no argument ${quote(stray)}.`;
  const entries = Object.entries(given)
    .filter(([key, value]) => requiredOf(parameters).includes(key) && /\d/.test(String(value)))
    .map(([key, value]): [string, Json] => {
      const settled =
        others.map(({ rules }) => (rules?.[0]?.when as JsonObject | undefined)?.[key]).find(Boolean) ?? value;
      const type = typeOf(properties[key]);
      return [
        key,
        type === "string" ? String(settled) : type === "integer" || type === "number" ? Number(settled) : settled,
      ];
    });
  const when = Object.fromEntries(entries);
  const definitions = { [name]: { parameters: { type: "object", properties } } };
  return argumentFault({ state: {}, tools: {}, definitions }, name, JSON.parse(JSON.stringify(when))) ?? when;
}

/** The least that tells the tool's success from its refusal. */
function successOf({ rules = [] }: DraftedTool): JsonObject | undefined {
  const [success, refusal] = rules.map(({ returns }) => returns);
  if (!isJsonObject(success) || refusal === undefined) return undefined;
  const differing = Object.entries(success).filter(
    ([key, value]) => !contains(refusal, { [key]: value }) && !JSON.stringify(value).includes("{args."),
  );
  const sign = differing.find(([, value]) => value === true) ?? differing[0];
  return sign && Object.fromEntries([sign]);
}

/** Those whose requirements name the tool, and then those that share a word with its name. */
function sentencesAbout({ name }: DraftedTool, brief: Brief, { draft }: Workbench): string[] {
  const naming = draft.requirements.filter(({ written }) => JSON.stringify(written).includes(JSON.stringify(name)));
  const words = slug(name, name)
    .split("-")
    .filter(({ length }) => length > 3);
  const sharing = brief.statements.filter(({ text }) => words.some((word) => text.toLowerCase().includes(word)));
  const texts = [...naming.flatMap(({ source }) => source?.text ?? []), ...sharing.map(({ text }) => text)];
  return distinct(texts).slice(0, MAX_SENTENCES);
}
