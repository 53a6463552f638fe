import { call, result } from "../../../reports/views/results.testing.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { STYLES } from "../../model/pack.ts";
import { sleep } from "../../ports/clock.ts";
import { improve } from "./loop.ts";

const VISIBLE = ["broken", "guard", "other"];

export const FAILS = { outcomes: { "gives-status": "failed" } };
/** An agent is what it does in a call of each scenario, as options of `call`. It passes those that it does not name. */
export const FAULTY = { broken: FAILS, unseen: FAILS };
export const MENDED = {};

/**
 * A loop over three scenarios and the holdout `unseen`, in virtual time, where a call takes a second.
 * Each proposal is an agent, or has one under `agent` with what else the workshop is to say of it. The last repeats.
 */
export async function looped(proposals, { original = FAULTY, budget, disputes = () => [], onCall, repeat = 5 } = {}) {
  const clock = new VirtualClock();
  const interruption = new AbortController();
  const [briefs, runs] = [[], []];
  const proposalOf = (round) => {
    const given = round === 0 ? original : (proposals[round - 1] ?? proposals.at(-1));
    return given.agent ? given : { agent: given };
  };
  const workshop = {
    async propose(brief, signal) {
      briefs.push(brief);
      const { agent, startFault, takesMs = 0, ...rest } = proposalOf(brief.round);
      await Promise.race([sleep(clock, takesMs), new Promise((end) => signal.addEventListener("abort", end))]);
      return { explanation: "", files: ["agent.js"], diff: "", leftOut: [], digest: `d${brief.round}`, ...rest };
    },
    async call(round, { stage, scenarios = [...VISIBLE, "unseen"], repeat }, signal) {
      const { agent, startFault } = proposalOf(round);
      onCall?.({ round, stage, interrupt: () => interruption.abort() });
      if (startFault || signal.aborted) return { fault: startFault ?? "It was stopped." };
      const calls = (stage === "full" ? STYLES : ["calm"]).flatMap((style) =>
        scenarios.flatMap((scenario) =>
          Array.from({ length: repeat }, (_, index) => {
            const does = typeof agent[scenario] === "function" ? agent[scenario]({ stage, style }) : agent[scenario];
            return call({ scenario, style, repeat: index + 1, ...does });
          }),
        ),
      );
      await sleep(clock, calls.length * 1000);
      runs.push({ round, stage, scenarios, calls: calls.length });
      const times = { startedAt: new Date(0).toISOString(), endedAt: new Date(calls.length * 1000).toISOString() };
      const otherScenarios = [...VISIBLE, "unseen"].filter((id) => !scenarios.includes(id));
      const made = result(calls, { id: `run${runs.length}`, otherScenarios, ...times });
      made.run.pack.scenarios.find(({ id }) => id === "unseen").holdout = true;
      return { result: made };
    },
    criticalScenarios: () => ["guard"],
    disputes: () => disputes(briefs.length),
    keep: (comparison) => ({ id: "cmp", madeAt: "", ...comparison }),
    progress: async () => {},
  };
  const plan = {
    ...{ cells: new Map(VISIBLE.map((id) => [id, 1])), fullCells: 16, repeat, seed: 1 },
    budget: { rounds: 5, calls: 2000, lengthMs: 3_600_000, ...budget },
  };
  const report = await clock.run(improve(plan, workshop, clock, interruption.signal));
  return { ...report, briefs, runs, outcomes: report.candidates.map(({ outcome }) => outcome) };
}
