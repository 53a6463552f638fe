// One call to today's agent for each stored call and channel.
import { seesRequests, unobservable } from "../checks/observable.ts";
import type { AgentSpec, ChannelSummary } from "../model/agent.ts";
import type { RunFacts } from "../model/assessment.ts";
import type { CallJob, CallLog } from "../model/call.ts";
import { groupBy } from "../model/collections.ts";
import { CLEAN_LINE } from "../model/line.ts";
import type { CallerSpec, ToolRule, WorldSpec } from "../model/pack.ts";
import type { Earlier, Unplayed } from "../model/replay.ts";
import type { Attempt, CallResult, Run } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import { isJsonObject } from "../model/values.ts";
import type { Capabilities } from "../ports/channel.ts";
import { callerIdAt } from "../runs/plan.ts";
import { worldFor } from "../runs/plan-world.ts";
import { inLanguage } from "../words/language.ts";
import { type Script, scriptOf, withoutHabits } from "./script.ts";

export interface Source {
  run: Run;
  calls: CallResult[];
  /** What the store knows of that run's agent. */
  facts: RunFacts;
}

interface Way {
  summary: ChannelSummary;
  capabilities: Capabilities;
}

export interface ReplayInputs {
  sources: Source[];
  agent: Pick<AgentSpec, "name" | "numbers" | "world">;
  channels: Way[];
  /** Each call goes to every one of `channels`, and not only to the one that suits it best. */
  onAll: boolean;
  newCallId(): string;
}

export function planReplay(inputs: ReplayInputs): { jobs: CallJob[]; unplayed: Unplayed[] } {
  const [jobs, unplayed]: [CallJob[], Unplayed[]] = [[], []];
  const repeats = new Map<string, number>();
  for (const source of inputs.sources) {
    for (const call of source.calls) {
      const attempt = lastAttempt(call);
      if (!attempt) unplayed.push({ callId: call.id, turns: 0, skip: "spoiled" });
      for (const { way, script } of attempt ? scriptsOf(attempt, inputs) : []) {
        if (!attempt || !isPlayable(script)) {
          unplayed.push({ callId: call.id, turns: script.turns.length, skip: script.turns.at(-1)?.skip ?? "spoiled" });
          continue;
        }
        const job = jobOf(attempt, script, way, source, inputs, jobs.length);
        const cell = JSON.stringify(job.key);
        repeats.set(cell, (repeats.get(cell) ?? 0) + 1);
        jobs.push({ ...job, key: { ...job.key, repeat: repeats.get(cell) ?? 1 } });
      }
    }
  }
  return { jobs, unplayed };
}

const isPlayable = ({ turns }: Script) => turns.some(({ skip }) => !skip);

/** By default, the channel most like the call's own that can take it. */
function scriptsOf(attempt: Attempt, { channels, onAll }: ReplayInputs): { way: Way; script: Script }[] {
  const { channel, language } = attempt.log.job;
  const on = (way: Way) => ({ way, script: inLanguage(language, () => scriptOf(attempt, way.capabilities)) });
  if (onAll) return channels.map(on);
  const distance = ({ summary, capabilities }: Way) => {
    if (capabilities.copilot) return 5;
    if (summary.rung === channel.rung) return summary.name === channel.name ? 0 : 1;
    return capabilities.sends === "audio" ? 2 : summary.rung === "text" ? 3 : 4;
  };
  const nearest = channels.toSorted((a, b) => distance(a) - distance(b));
  for (const way of nearest) {
    const found = on(way);
    if (isPlayable(found.script)) return [found];
  }
  return nearest.slice(0, 1).map(on);
}

function jobOf(
  { log, hearing, audio }: Attempt,
  { steps, turns }: Script,
  { summary: channel, capabilities }: Way,
  { run, facts }: Source,
  { agent, newCallId }: ReplayInputs,
  index: number,
): CallJob {
  const { job, source, ending } = log;
  const isAudio = capabilities.sends === "audio";
  const call = { record: log, hearing, run: facts };
  const answers = !seesRequests(call) ? "unknown" : job.backEnd ? "recorded" : "pinned";
  const world = answers === "recorded" ? recordedWorld(log) : (job.world ?? run.pack.world);
  const reportsMechanisms =
    log.events.some(({ type }) => type === "mechanism") || facts.sightings?.some(({ of }) => of === "mechanisms");
  const replay: Earlier = {
    ...{ runId: run.id, callId: job.id, isImported: source !== undefined, isSameAgent: run.agent.name === agent.name },
    isTyped: !source && job.channel.rung === "text",
    sentAs: capabilities.sends,
    isTranscribed: !isAudio && source !== undefined && source.form !== "transcript",
    answers,
    sees: { tool: !unobservable(call), mechanism: Boolean(reportsMechanisms && job.world && !job.portless) },
    ...{ recording: audio?.recording, turns },
  };
  const { callee, transfers } = job.caller;
  const caller: CallerSpec = {
    ...{ kind: "script", steps: steps.length > 0 ? steps : [{ kind: "hangUp" }], facts: {} },
    callee: callee?.as === "person" ? { ...callee, greeting: callee.greeting || "Hello?" } : undefined,
    transfers: capabilities.transfers ? transfers : undefined,
  };
  // Even with no tools to serve, the world takes the agent's reports.
  const pack = { ...run.pack, world: world ?? { state: {}, tools: {} } };
  const scenario = { id: job.key.scenario, tags: [], requires: [], caller };
  return {
    id: newCallId(),
    key: { ...job.key, channel: channel.name, style: "calm", line: isAudio ? job.key.line : CLEAN_LINE, repeat: 1 },
    ...{ seed: job.seed, channel, caller, today: job.today, language: job.language, replay },
    from: job.from || callerIdAt(index, agent.numbers),
    line: isAudio ? withoutHabits(job.line) : {},
    ...worldFor({ pack, servesWorld: agent.world !== undefined, world: agent.world }, scenario, capabilities),
    ...(capabilities.transfers && { seesTransfers: true }),
    limits: {
      ...job.limits,
      turns: Math.max(job.limits.turns, steps.length + 1),
      callMs: Math.max(job.limits.callMs, 2 * ending.atMs),
    },
  };
}

/** Gives each request what the back end gave it then. One that is made more often gets the last of those again. */
function recordedWorld({ events, job }: CallLog): WorldSpec {
  const requests = events.filter((event) => event.type === "tool");
  const tools = [...groupBy(requests, ({ tool }) => tool)].map(([tool, own]) => {
    const rules = own.map(
      ({ args, result, status }): ToolRule => ({ ...(isJsonObject(args) && { when: args }), returns: result, status }),
    );
    return [tool, [...rules.map((rule) => ({ ...rule, once: true })), ...rules.toReversed()]];
  });
  return { state: {}, tools: Object.fromEntries(tools), definitions: job.world?.definitions };
}
