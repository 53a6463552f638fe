import { cardsIn } from "../measure/cards.ts";
import { checksIn } from "../model/conditions.ts";
import { messageOf } from "../model/errors.ts";
import type { ModuleRule } from "../model/module.ts";
import type { Requirement } from "../model/pack.ts";
import type { CheckAnswer, CheckedCall } from "../ports/modules.ts";
import { type Call, type Finding, failed, inconclusive, notApplicable, passed } from "./check.ts";
import { unserved } from "./observable.ts";
import { type Request, requestsOf } from "./requests.ts";
import { pointAt } from "./turns.ts";

/** Gives a well-formed answer about this call, or rejects with the reason why there is none. */
export type RunModule = (rule: ModuleRule, call: CheckedCall) => Promise<CheckAnswer>;

/** What each module said, or why it said nothing. */
export type ModuleAnswers = Map<ModuleRule, CheckAnswer | { broke: string }>;

/** A module takes time and checks do not, so the modules answer first. */
export async function askModules(requirements: Requirement[], call: Call, run?: RunModule): Promise<ModuleAnswers> {
  const answers: ModuleAnswers = new Map();
  for (const rule of requirements.flatMap(({ check }) => checksIn(check))) {
    if (rule.kind !== "module") continue;
    const answer = await run?.(rule, viewOf(call)).catch((error) => ({ broke: messageOf(error) }));
    if (answer) answers.set(rule, answer);
  }
  return answers;
}

/** It throws for a module that broke, as a check of the rig's own would. */
export function byModule(rule: ModuleRule, call: Call): Finding {
  const answer = call.modules?.get(rule) ?? { broke: "Its module was not run." };
  if ("broke" in answer) {
    const blind = unserved(call);
    throw new Error(blind ? `${answer.broke} The call's tools were null. ${blind.reason}` : answer.broke);
  }
  const { outcome, reason, turn: index = -1 } = answer;
  const turn = call.hearing.turns[index];
  const evidence = turn ? [pointAt({ ...turn, index })] : [];
  if (outcome === "passed") return passed(reason, evidence);
  // A failure that points at nothing is for want of something, which a call that was cut short may not have reached.
  if (outcome === "failed") return { ...failed(reason, evidence), unreached: !turn };
  return outcome === "inconclusive" ? inconclusive("assessment", reason, evidence) : notApplicable(reason, evidence);
}

function viewOf(call: Call): CheckedCall {
  const { job, events, ending } = call.record;
  const requests = requestsOf(call);
  const tools = requests.filter((request) => request.type === "tool");
  // The agent's report of a tool that the world does not serve hides nothing from the world.
  const isElsewhere = ({ type, tool }: Request) =>
    type === "claim" && tool !== undefined && !Object.hasOwn(job.world?.tools ?? {}, tool);
  const seen = !unserved(call) && requests.every((request) => request.type === "tool" || isElsewhere(request));
  const simulated = seen ? (tools.findLast(({ state }) => state)?.state ?? job.world?.state) : undefined;
  const real = events.filter((event) => event.type === "back-end-state").find(({ moment }) => moment === "end")?.state;
  return {
    scenario: job.key.scenario,
    channel: job.key.channel,
    rung: job.channel.rung,
    endedBy: ending.by ?? null,
    turns: call.hearing.turns.map((turn) => ({
      speaker: turn.speaker,
      startMs: Math.round(turn.startMs),
      endMs: Math.round(turn.endMs),
      text: turn.text,
      ...(turn.speaker === "agent" && turn.intended !== undefined && { intended: turn.intended }),
      ...(turn.speaker === "caller" && turn.role && { role: turn.role }),
    })),
    ...(job.caller.conversation && {
      cards: cardsIn(call.record).map(({ cardId, title, text, action, startMs, endMs }) => ({
        ...{ id: cardId, title, text, action },
        ...{ startMs: Math.round(startMs), endMs: Math.round(endMs) },
      })),
    }),
    tools: seen
      ? tools.map(({ tool, atMs, args, status, result }) => ({ tool, atMs: Math.round(atMs), args, status, result }))
      : null,
    state: (job.backEnd ? real : simulated) ?? null,
  };
}
