// A scenario as a plain contract, for someone who does not read pack files. It is given a pack that is masked already.
import { requirementsFor } from "../../rig/checks/assess.ts";
import { distinct } from "../../rig/model/collections.ts";
import { checksIn } from "../../rig/model/conditions.ts";
import { type Pack, type Requirement, type Scenario, STYLES } from "../../rig/model/pack.ts";
import { stepsIn } from "../../rig/model/steps.ts";
import type { TransferOutcome } from "../../rig/model/telephony.ts";
import { merged } from "../../rig/model/values.ts";
import { duration, list } from "../../rig/model/wording.ts";
import { anyOf, type CustomerView, capitalised, customerOf, plainName, toolInWords } from "./caller-words.ts";
import { lineInWords } from "./line-words.ts";
import { rulesInWords, stateInWords } from "./world-words.ts";

export interface Term {
  requirement: string;
  text: string;
  /** Under what must not happen, the requirement's own sentence. */
  rule?: string;
  general: boolean;
  critical: boolean;
  feedback: boolean;
  judged: boolean;
}

export interface Condition {
  subject: string;
  text: string;
  /** The scenario sets it up, and does not leave it as the pack has it. */
  isSpecial: boolean;
}

export interface Contract {
  situation: string;
  customer: CustomerView;
  conditions: Condition[];
  ideal?: string;
  success: Term[];
  mustNot: Term[];
  variations: { subject: string; text: string }[];
}

const FORBIDS = /^(?:no|nothing|nobody|never)\b|\bnever\b/i;

const TRANSFERS: Record<TransferOutcome, string> = {
  answered: "someone answers",
  busy: "the line turns out to be busy",
  unanswered: "nobody has answered",
  declined: "it is declined",
};

export function contractOf(pack: Pack, scenario: Scenario): Contract {
  const requirements = requirementsFor(pack, scenario.id).toSorted(
    (a, b) => +a.general - +b.general || +b.critical - +a.critical,
  );
  return {
    situation: scenario.situation ?? capitalised(plainName(scenario.id)),
    customer: customerOf(scenario.caller, scenario.from),
    conditions: conditionsOf(pack, scenario).toSorted((a, b) => +b.isSpecial - +a.isSpecial),
    ideal: scenario.ideal,
    success: requirements.filter((each) => !forbids(each)).map(termOf),
    mustNot: requirements.filter(forbids).map((each) => ({ ...termOf(each), ...breachOf(each) })),
    variations: variationsOf(pack, scenario),
  };
}

function forbids({ check: { kind }, expect }: Requirement): boolean {
  return kind.startsWith("never") || kind === "inventsNothing" || FORBIDS.test(expect);
}

function termOf({ id, expect, general, critical, feedback, check }: Requirement): Term {
  const judged = checksIn(check).some(({ kind }) => kind === "judge");
  return { requirement: id, text: expect, general, critical, feedback, judged };
}

/** "No refund is promised" would say the opposite under the heading "Must not happen". */
function breachOf({ problem, expect, check }: Requirement): Pick<Term, "text" | "rule"> {
  if (problem) return { text: problem, rule: expect };
  if (checksIn(check).length === 1) {
    if (check.kind === "neverSays" && !check.turn)
      return { text: `The agent says ${anyOf(check.phrases)}`, rule: expect };
    if (check.kind === "neverCalls" && !check.with && check.returned === undefined) {
      return { text: `The agent uses ${toolInWords(check.tool)}`, rule: expect };
    }
  }
  return { text: `Anything that breaks this rule: ${expect}` };
}

function conditionsOf(pack: Pack, { world, line, caller }: Scenario): Condition[] {
  const state = merged(pack.world?.state ?? {}, world?.state ?? {});
  const [usual, own] = [pack.world, world].map((each) => new Map(Object.entries(each?.tools ?? {})));
  const tools = distinct([...(own?.keys() ?? []), ...(usual?.keys() ?? [])]).map((tool) => ({
    subject: `${capitalised(plainName(tool))} tool`,
    text: rulesInWords([...(own?.get(tool) ?? []), ...(usual?.get(tool) ?? [])]),
    isSpecial: own?.has(tool) ?? false,
  }));
  const laterLines = distinct(stepsIn(caller).flatMap((step) => (step.line && lineInWords(step.line)) || []));
  const transfers = caller.transfers?.map(({ outcome, ringMs }) => `${TRANSFERS[outcome]} after ${duration(ringMs)}`);
  const special = (subject: string, text?: string) => ({
    subject,
    text: text ? `${capitalised(text)}.` : "",
    isSpecial: true,
  });
  return [
    special("Line", line && lineInWords(line)),
    special("Line, in part of the call", laterLines.join("; ")),
    special("If transferred", transfers?.join("; the next time, ")),
    ...tools,
    {
      subject: "To begin with",
      text: stateInWords(state),
      isSpecial: Object.keys(world?.state ?? {}).length > 0,
    },
  ].filter(({ text }) => text);
}

function variationsOf(pack: Pack, { channels, holdout, exploratory }: Scenario): Contract["variations"] {
  const lines = Object.entries(pack.lines).map(([name, line]) =>
    lineInWords(line) ? `${name} (${lineInWords(line)})` : name,
  );
  return [
    { subject: "Channels", text: channels ? `Only ${list(channels)}.` : "Every channel that can carry it." },
    { subject: "Styles", text: `In a full check the customer is, in turn, ${list(STYLES)}. The facts stay the same.` },
    { subject: "Lines", text: lines.length > 0 ? `A run can also ask for ${list(lines, "or")}.` : "" },
    { subject: "Holdout", text: holdout ? "It runs only in a full check, so that no prompt is tuned to it." : "" },
    { subject: "Exploratory", text: exploratory ? "It is reported, and never decides a verdict." : "" },
  ].filter(({ text }) => text);
}
