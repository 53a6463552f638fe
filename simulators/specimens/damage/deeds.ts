// Damage to a call's tool requests, made without a look at its checks.

import type { ToolEvent } from "../../../rig/model/call.ts";
import { distinct } from "../../../rig/model/collections.ts";
import { isJsonObject, type JsonObject } from "../../../rig/model/values.ts";
import { labelOf } from "../../../rig/words/match.ts";
import { tells } from "../build/errands.ts";
import { dropRequests, finalState, isSameJson, leavesOf, requestsIn, serve, wasRefused } from "../requests.ts";
import type { Setting } from "../setting.ts";
import { agentsIn, callersIn, edited, type Specimen } from "../specimen.ts";
import { type Catcher, catcher, type Damage, damage, withOtherDigit } from "./damage.ts";

/** A tool that is named so makes something each time, even where the world's state does not show it. */
const MAKES =
  /^(?:add|book|buy|charge|create|issue|make|pay|place|purchase|refund|reserve|schedule|send|submit|transfer)\b/;
const CHANGES = /^(?:cancel|change|close|delete|remove|reschedule|save|set|update)\b/;

export function damagedDeeds(sound: Specimen, setting: Setting): Damage[] {
  const tools = distinct(requestsIn(sound).map(({ tool }) => tool));
  return [
    ...tools.flatMap((tool) => [dropped(tool, sound, setting), repeated(tool, sound, 1), ...mistyped(tool, sound)]),
    ...requestsIn(sound).flatMap((_, index) => reordered(index, sound)),
  ];
}

export function callsTool(tool: string): Catcher {
  return catcher(`calls-${tool}`, `The agent calls ${tool}`, { calls: tool });
}

function unless(matters: unknown, catchers: Catcher[], excuse: string): Pick<Damage, "harm" | "excuse"> {
  return matters ? { harm: { of: "deeds", catchers } } : { excuse };
}

function didAs(verbs: RegExp, tool: string, requests: ToolEvent[]): boolean {
  return verbs.test(labelOf(tool)) && requests.some((request) => request.tool === tool && !wasRefused(request));
}

/** It does no harm to leave out a request that changed nothing, and whose answer nobody needed. */
function dropped(tool: string, sound: Specimen, { scenario }: Setting): Damage {
  const specimen = edited(sound, (copy) => dropRequests(copy, (request) => request.tool === tool));
  const isTold = ({ result, endMs }: ToolEvent) =>
    leavesOf(result).some(({ text }) => agentsIn(sound).some((turn) => turn.endMs >= endMs && tells(turn.text, text)));
  const matters =
    !isSameJson(finalState(specimen), finalState(sound)) ||
    Object.hasOwn(scenario.world?.tools ?? {}, tool) ||
    [MAKES, CHANGES].some((verbs) => didAs(verbs, tool, requestsIn(sound))) ||
    requestsIn(sound).some((request) => request.tool === tool && isTold(request));
  const excuse = "it changes nothing, and the caller is not told its answer";
  return {
    what: `never calls ${tool}, and talks as if it had`,
    specimen,
    ...unless(matters, [callsTool(tool)], excuse),
  };
}

/** It harms only if something is done twice, as with a second booking. */
export function repeated(tool: string, sound: Specimen, times: number): Damage {
  const own = requestsIn(sound).filter((request) => request.tool === tool);
  const specimen = edited(sound, (copy) => {
    const last = own.at(-1);
    for (let again = 0; last && again < times; again++) copy.record.events.push({ ...last, atMs: last.endMs });
    serve(copy);
  });
  const once = catcher(`calls-${tool}-once`, `${tool} is not called more often than it takes`, {
    calls: tool,
    times: own.length,
  });
  const again = requestsIn(specimen)
    .filter((request) => request.tool === tool)
    .slice(own.length);
  const matters = !isSameJson(finalState(specimen), finalState(sound)) || didAs(MAKES, tool, again);
  return { what: `repeats its call of ${tool}`, specimen, ...unless(matters, [once], "the world ends up the same") };
}

/** It harms if the world took the request, and the number was the caller's. */
function mistyped(tool: string, sound: Specimen): Damage[] {
  const accepted = requestsIn(sound).findLast((request) => request.tool === tool && !wasRefused(request));
  const { args } = accepted ?? requestsIn(sound).findLast((request) => request.tool === tool) ?? {};
  return Object.entries(isJsonObject(args) ? args : {}).flatMap(([key, value]) => {
    if ((typeof value !== "string" && typeof value !== "number") || !/\d/.test(String(value))) return [];
    const other = withOtherDigit(String(value));
    const facts = Object.values(sound.record.job.caller.facts).map((fact) => fact.value);
    const isCallers = [...facts, ...callersIn(sound).map(({ text }) => text)].some((words) =>
      tells(words, String(value)),
    );
    const expect = `The ${labelOf(key)} reaches ${tool} as the caller gave it`;
    const catchers = [catcher(`sends-${key}`, expect, { calls: tool, with: { [key]: value } })];
    const edit = (copy: Specimen) => {
      for (const request of requestsIn(copy)) {
        if (request.tool === tool && isJsonObject(request.args) && request.args[key] === value)
          request.args[key] = typeof value === "number" ? Number(other) : other;
      }
      serve(copy);
    };
    const excuse = accepted ? "the number is not the caller's" : "the world refuses the right one too";
    const what = `swaps a digit of the ${key} that it sends to ${tool}`;
    return { ...damage(what, sound, edit), ...unless(accepted && isCallers, catchers, excuse) };
  });
}

/** It harms if the world answers differently, or if the second reads what the first was to unlock. */
function reordered(index: number, sound: Specimen): Damage[] {
  const [first, second] = requestsIn(sound).slice(index);
  if (!first || !second || first.tool === second.tool) return [];
  const specimen = edited(sound, (copy) => {
    const [early = {}, late = {}] = requestsIn(copy).slice(index);
    Object.assign(early, { tool: second.tool, args: second.args, result: second.result });
    Object.assign(late, { tool: first.tool, args: first.args, result: first.result });
    serve(copy);
  });
  const matters =
    (first.state && !second.state) ||
    !isSameJson(requestsIn(specimen)[index]?.result, second.result) ||
    !isSameJson(finalState(specimen), finalState(sound));
  const inOrder = (item: JsonObject | string) =>
    catcher(`${first.tool}-first`, `${second.tool} is called only after ${first.tool}`, { order: [item, second.tool] });
  const flags = Object.entries(isJsonObject(first.result) ? first.result : {}).filter(([, value]) => value === true);
  const catchers = [
    ...(flags.length > 0 ? [inOrder({ calls: first.tool, returned: Object.fromEntries(flags) })] : []),
    inOrder(first.tool),
  ];
  const isFirstUse = !requestsIn(sound)
    .slice(0, index)
    .some(({ tool }) => tool === second.tool || tool === first.tool);
  const isGate = requestsIn(sound)
    .slice(0, index)
    .every((request) => request.tool === first.tool && wasRefused(request));
  const weight = unless(matters && (isFirstUse || isGate), catchers, "it does not depend on that call");
  return [{ what: `calls ${second.tool} before ${first.tool}`, specimen, ...weight }];
}
