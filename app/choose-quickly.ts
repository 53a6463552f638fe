import { candidatesOf } from "../rig/choose/evidence.ts";
import { chooseQuickly } from "../rig/choose/quick.ts";
import type { AgentSpec } from "../rig/model/agent.ts";
import type { Choice } from "../rig/model/choice.ts";
import { callableOn, type PlanInputs } from "../rig/runs/plan.ts";
import type { RunOptions } from "./run-options.ts";
import { simulatedRunIn, usingStore } from "./stored-runs.ts";

/** Chooses a quick check's calls from what the store holds. It creates no store. */
export function choiceFor(
  inputs: PlanInputs,
  agent: AgentSpec,
  fingerprint: Record<string, string> | undefined,
  { data, baseline: named, tools }: RunOptions,
): Choice {
  const { pack, selected } = inputs;
  const { history, baseline } = usingStore(data, (store) => {
    const id =
      typeof named === "string" && named !== "baseline" ? named : store.baselineOf(pack.name, agent.name)?.runId;
    return {
      history: store.history(pack.name, agent.name),
      baseline: id ? simulatedRunIn(store, id, data).run : undefined,
    };
  });
  const candidates = candidatesOf(pack, callableOn(inputs), history);
  return chooseQuickly(
    { pack, agent: { version: agent.version, affects: agent.affects, fingerprint }, candidates, history, baseline },
    { styles: selected.styles, lines: selected.lines.map(([name]) => name), tools },
  );
}
