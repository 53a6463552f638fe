import type { AgentSpec, BackEndSettings } from "../model/agent.ts";
import type { CallJob } from "../model/call.ts";
import { checksIn } from "../model/conditions.ts";
import { RigError } from "../model/errors.ts";
import { laidOver } from "../model/laid-over.ts";
import type { CheckRule, Pack, Scenario } from "../model/pack.ts";
import type { Run } from "../model/run.ts";
import { contains } from "../model/values.ts";
import { list } from "../model/wording.ts";
import type { BackEndUse } from "../model/world.ts";
import type { Capabilities } from "../ports/channel.ts";

/** An agent's reports to `POST /events` can decide these, in a pack with no world. */
const FROM_REPORTS = new Set<CheckRule["kind"]>(["calls", "neverCalls", "order", "readsBack", "fires", "neverFires"]);

export interface WorldInputs {
  pack: Pack;
  /** Whether the agent file has a `world`. */
  servesWorld: boolean;
  /** That section. Without it, `servesWorld` stands for a port and no more. */
  world?: AgentSpec["world"];
}

/** What answers the agent's tools in these calls. */
export function worldKindOf(jobs: CallJob[]): Run["world"] {
  if (jobs.some(({ backEnd }) => backEnd)) return "connected";
  const isSimulated = ({ world }: CallJob) => Object.keys({ ...world?.state, ...world?.tools }).length > 0;
  return jobs.some(isSimulated) ? "simulated" : "none";
}

export function worldFor(
  { pack, servesWorld, world: settings }: WorldInputs,
  scenario: Scenario,
  { asksTools }: Capabilities,
): Pick<CallJob, "world" | "backEnd" | "portless"> {
  const hasPort = settings ? settings.listen !== undefined : servesWorld;
  const backEnd = settings?.backEnd;
  if (!hasPort && !asksTools && !backEnd) return {};
  const takesReports = () =>
    hasPort && pack.requirements.some(({ check }) => checksIn(check).some(({ kind }) => FROM_REPORTS.has(kind)));
  const world =
    laidOver(pack.world, scenario.world) ?? (backEnd || takesReports() ? { state: {}, tools: {} } : undefined);
  if (!world) return {};
  const use = backEnd && useOf(backEnd, scenario, hasPort || asksTools === true);
  return { world, ...(use && { backEnd: use }), ...(!hasPort && { portless: true }) };
}

/** Why a real back end would not give the agent what this scenario is about, if it would not. */
export function unstageable({ pack, world }: WorldInputs, scenario: Scenario): string | undefined {
  const backEnd = world?.backEnd;
  if (!backEnd || !scenario.world || backEnd.stages.includes(scenario.id)) return undefined;
  const tools = Object.entries(scenario.world.tools).flatMap(([tool, rules]) => (rules.length > 0 ? tool : []));
  if (tools.length > 0) {
    return `it has its own rules for ${list(tools)}, which cannot act on a real back end, and is not under world.stages`;
  }
  const isUsual = contains(pack.world?.state ?? {}, scenario.world.state);
  return backEnd.before || isUsual
    ? undefined
    : "it has its own starting state, and there is no world.before to set that";
}

export function refuseIdleForward({ world }: WorldInputs, channels: Capabilities[]): void {
  if (!world?.backEnd?.forward || world.listen || channels.some(({ asksTools }) => asksTools)) return;
  throw new RigError({
    code: "bad-input",
    message: "No tool request can reach world.forward, since the world has no port.",
    hint: "Add world.listen to the agent file, and point the agent's tools at it.",
  });
}

function useOf({ forward, before, after }: BackEndSettings, scenario: Scenario, isReachable: boolean): BackEndUse {
  const staged = Object.entries(scenario.world?.tools ?? {}).map(([tool, rules]) => {
    const delayMs = Math.max(0, ...rules.map((rule) => rule.delayMs ?? 0));
    return [tool, { statuses: rules.flatMap(({ status }) => status ?? []), delayMs }] as const;
  });
  return {
    forwards: forward !== undefined && isReachable,
    resets: before !== undefined,
    readsState: after !== undefined,
    ...(staged.length > 0 && { staged: Object.fromEntries(staged) }),
  };
}
