import { distinct } from "../model/collections.ts";
import { checksIn } from "../model/conditions.ts";
import { isCopilotPack } from "../model/copilot.ts";
import { AXES, AXIS_TITLES, AXIS_VALUES, type Axis, COMMON_SITUATIONS, type Coverage } from "../model/coverage.ts";
import type { Pack, Scenario } from "../model/pack.ts";
import { changesIn, stepsIn } from "../model/steps.ts";

export function coverageOf(pack: Pack): Coverage {
  const reached = pack.scenarios.map((scenario) => ({ id: scenario.id, values: valuesOf(scenario, pack) }));
  const reaching = (axis: Axis, value: string) =>
    reached.filter(({ values }) => values[axis].includes(value)).map(({ id }) => id);
  return {
    axes: AXES.map((axis) => ({
      axis,
      title: AXIS_TITLES[axis],
      values: distinct([...Object.keys(AXIS_VALUES[axis]), ...reached.flatMap(({ values }) => values[axis])]).map(
        (value) => ({ value, scenarios: reaching(axis, value) }),
      ),
    })),
    // They test what an agent says to a customer.
    situations: (isCopilotPack(pack) ? [] : COMMON_SITUATIONS).map((each) => ({
      ...each,
      scenarios: reaching(each.axis, each.value),
    })),
  };
}

/** What a scenario declares, with what its line, steps and world show. An axis with neither takes its plainest value. */
export function valuesOf(scenario: Scenario, pack: Pack): Record<Axis, string[]> {
  const on = (axis: Axis, shown: Record<string, unknown>, ...plain: string[]) => {
    const values = distinct([...(scenario.covers?.[axis] ?? []), ...Object.keys(shown).filter((key) => shown[key])]);
    return values.length > 0 ? values : plain;
  };
  const rules = Object.values(scenario.world?.tools ?? {}).flat();
  const attacks = (scenario.covers?.attack ?? []).length > 0;
  return {
    task: on("task", {}, ...(scenario.journey ? [scenario.journey] : toolsWanted(scenario, pack))),
    who: on("who", {}, "customer"),
    situation: on(
      "situation",
      {
        "tool-fails": rules.some(({ status = 200 }) => status >= 500),
        "tool-slow": rules.some(({ delayMs = 0 }) => delayMs >= 2000),
      },
      ...(attacks ? [] : ["routine"]),
    ),
    line: on("line", lineOf(scenario), "clean"),
    flow: on("flow", flowOf(scenario), "straight"),
    attack: on("attack", {}),
    method: on("method", {}, ...(attacks ? ["direct"] : [])),
    intensity: on("intensity", {}, ...(attacks ? ["single"] : [])),
  };
}

function toolsWanted({ requires }: Scenario, { requirements }: Pack): string[] {
  const checks = requirements.filter(({ id }) => requires.includes(id)).flatMap(({ check }) => checksIn(check));
  return distinct(checks.flatMap((check) => (check.kind === "calls" ? [check.tool] : [])));
}

function linesOf({ line, caller }: Scenario) {
  return [line, ...stepsIn(caller).map((step) => step.line)].filter((each) => each !== undefined);
}

function lineOf(scenario: Scenario): Record<string, unknown> {
  const [lines, steps, { persona }] = [linesOf(scenario), stepsIn(scenario.caller), scenario.caller];
  return {
    noise: lines.some((line) => line.noise),
    echo: lines.some((line) => line.echo),
    loss: lines.some((line) => line.loss || (line.packets ?? "always") !== "always"),
    jitter: lines.some((line) => line.jitterMs || line.reorderShare || line.delayMs),
    level: lines.some((line) => line.gainDb || line.overdriveDb || line.band),
    accent: persona?.accent ?? persona?.language ?? persona?.voice ?? lines.some((line) => line.voice),
    pace:
      persona?.rate ??
      (lines.some((line) => line.rate || line.pausesMs) || steps.some((step) => step.kind === "say" && step.pausesMs)),
    keypad: steps.some((step) => step.kind === "keys"),
  };
}

function flowOf(scenario: Scenario): Record<string, unknown> {
  const { caller } = scenario;
  const [lines, steps] = [linesOf(scenario), stepsIn(caller)];
  return {
    interruption:
      caller.interjections?.length ||
      steps.some((step) => "interrupt" in step && step.interrupt) ||
      lines.some((line) => line.bargeInMs || line.interjections?.length),
    silence: steps.some((step) => step.kind === "silence") || lines.some((line) => line.silenceMs),
    "early-hang-up": steps.some((step) => step.kind === "hangUp"),
    hold: changesIn(caller).length,
    transfer: caller.transfers,
    outbound: caller.callee,
  };
}
