import type { CheckSpec, Step } from "../../../rig/model/pack.ts";
import { isJsonObject } from "../../../rig/model/values.ts";
import { labelOf } from "../../../rig/words/match.ts";
import { type Answered, leavesOf, type Request, wasRefused } from "../requests.ts";
import { dutiesOf, rulesOf, type Setting } from "../setting.ts";
import { tells } from "./errands.ts";
import { isFarewell, stepsOf } from "./steps.ts";

/** A result with more values than this is a record, of which an agent tells only a part. */
const MAX_TOLD_VALUES = 3;

/** `turn` counts the agent's turns: 0 is the greeting, and 1 answers the caller's first step. */
export type Act = { turn: number } & (
  | { kind: "say"; text: string; others?: string[] }
  | ({ kind: "request" } & Request)
  | { kind: "fire"; name: string }
  | { kind: "transfer"; target: string }
);

/** What happens in a built call, before it has any times. */
export interface Plot {
  steps: Step[];
  /** Those of one turn happen in this order. */
  acts: Act[];
  /** The turn in which the agent does its work, and its last. */
  mainTurn: number;
  lastTurn: number;
  endedBy: "agent" | "caller";
}

/** A first try at a call that meets the requirements. */
export function plotOf(setting: Setting, requests: Answered[]): Plot {
  const { scenario, requirements, caller } = setting;
  const steps = stepsOf(setting);
  const answered = steps.filter((step) => step.kind !== "hangUp" && !isOverFarewell(step));
  const lastTurn = answered.length;
  const mainTurn = lastTurn > 1 && answered.slice(-1).some(isFarewell) ? lastTurn - 1 : lastTurn;
  const actsFor = (check: CheckSpec | undefined): Act[] => {
    if (check?.kind === "fires")
      return Array.from({ length: check.times?.min ?? 1 }, () => ({ kind: "fire", name: check.name, turn: mainTurn }));
    if (check?.kind !== "says") return [];
    const [text = "", ...others] = check.need === "all" ? [check.phrases.join(", and ")] : check.phrases;
    const turn =
      check.turn === "first" && !check.after ? 0 : check.turn === "last" && !check.before ? lastTurn : mainTurn;
    return [{ kind: "say", text, others, turn }];
  };
  const isOwn = (id: string) => scenario.requires.includes(id);
  const checks = requirements.map(({ check }) => check);
  const readBacks = rulesOf(setting, "readsBack").flatMap(({ tool, argument }) =>
    requests.flatMap((request): Act[] => {
      const value = request.tool === tool && isJsonObject(request.args) ? request.args[argument] : undefined;
      return leavesOf(value).map(({ text }) => ({ kind: "say", text: `I have ${text}`, turn: mainTurn }));
    }),
  );
  const late = [
    ...requirements.flatMap(({ id, check }) => (isOwn(id) ? [...actsFor(check.if), ...actsFor(check.after)] : [])),
    ...requirements.flatMap(({ id, check }) => (check.before || (check.if && !isOwn(id)) ? [] : actsFor(check))),
  ];
  const early = [...readBacks, ...checks.flatMap((check) => (check.before ? actsFor(check) : []))];
  const said = [...early, ...late].flatMap((act) => (act.kind === "say" ? act.text : []));
  const transfers = rulesOf(setting, "transfers");
  const onTransfers = [...transfers, ...rulesOf(setting, "awaitsTransfer"), ...rulesOf(setting, "returnsWithin")];
  const isHandedOn = dutiesOf(setting, "transfers").length > 0 || (caller.transfers && onTransfers.length > 0);
  const target = transfers.find((rule) => rule.target)?.target ?? "sip:desk@example.com";
  const isLeftOpen = dutiesOf(setting, "endedBy").some(({ side }) => side === "caller");
  return {
    steps,
    acts: [
      ...early,
      ...requests.map(({ tool, args, result }): Act => ({ kind: "request", tool, args, result, turn: mainTurn })),
      ...figuresIn(requests, said).map((text): Act => ({ kind: "say", text, turn: mainTurn })),
      ...late,
      ...(isHandedOn ? [{ kind: "transfer", target, turn: mainTurn } as const] : []),
    ],
    mainTurn,
    lastTurn,
    endedBy: isLeftOpen || steps.at(-1)?.kind === "hangUp" ? "caller" : "agent",
  };
}

export function isOverFarewell(step: Step): boolean {
  return "interrupt" in step && step.interrupt?.from === "farewell";
}

/** An agent passes on the figures that it has looked up, whether or not a requirement listens for them. */
function figuresIn(requests: Answered[], said: string[]): string[] {
  return requests
    .filter((request) => !wasRefused(request) && leavesOf(request.result).length <= MAX_TOLD_VALUES)
    .flatMap(({ result }) => leavesOf(result))
    .filter(({ key, text }) => /^[$£€]?\d[\d.]*$/.test(text) && !/(?:^|_)id$|Id$/.test(key))
    .filter(({ text }) => !said.some((words) => tells(words, text)))
    .map(({ key, text }) => `The ${labelOf(key) || "answer"} is ${text}`);
}
