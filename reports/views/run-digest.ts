// All that the desk shows of a run, made by the same code as the reports, and in parts that can be read one by one.
import { weaknessesOf, whyNoBaseline } from "../../rig/compare/baseline.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { gatingPart } from "../../rig/model/run-verdict.ts";
import { failuresFirst, finishedCalls } from "./call-facts.ts";
import { type CallRow, callRowOf, searchTextOf } from "./call-rows.ts";
import { callView } from "./call-view.ts";
import { type Coverage, coverageOf } from "./coverage.ts";
import { type Example, exampleOf } from "./finding.ts";
import { type ChannelReplies, repliesOf } from "./latency.ts";
import { type RunOutline, runOutline } from "./run-outline.ts";
import { type RunView, runView } from "./run-view.ts";

export interface RunDetail {
  run: RunView;
  coverage: Coverage;
  /** What the pack and the agent file had, whether or not the run called it. */
  known: Record<"scenarios" | "requirements" | "channels", string[]>;
  /** The calls that had finished. */
  finished: number;
  asBaseline: { refusal?: { message: string; hint?: string }; weaknesses: string[] };
}

/** Where a failed call failed. One with no `requirement` is the call as a whole. */
export interface CallFailure {
  requirement?: string;
  example: Example;
}

export interface RunDigest {
  outline: RunOutline;
  detail: RunDetail;
  /** Failures first. */
  rows: CallRow[];
  /** The search text of each row. */
  texts: string[];
  replies: ChannelReplies[];
  /** By the call's id. */
  failures: Record<string, CallFailure[]>;
}

export function runDigest(result: RunResult): RunDigest {
  const { pack, agent, unselectedChannels } = result.run;
  const run = runView(result);
  const calls = result.calls.map((call) => callView(result.run, call)).sort(failuresFirst);
  const ids = (items: { id: string }[]) => items.map(({ id }) => id);
  return {
    outline: runOutline(result, run),
    detail: {
      run,
      coverage: coverageOf(result),
      known: {
        scenarios: ids(pack.scenarios.filter(({ exploratory }) => !exploratory)),
        requirements: ids(pack.requirements.filter(({ feedback }) => !feedback)),
        channels: [...agent.channels.map(({ name }) => name), ...unselectedChannels],
      },
      finished: finishedCalls(result).length,
      asBaseline: { refusal: whyNoBaseline(result), weaknesses: weaknessesOf(result) },
    },
    rows: calls.map(callRowOf),
    texts: calls.map(searchTextOf),
    replies: repliesOf(result.run, finishedCalls(gatingPart(result))),
    failures: failuresOf(result),
  };
}

function failuresOf(result: RunResult): RunDigest["failures"] {
  const failed = finishedCalls(gatingPart(result)).filter(({ assessment }) => assessment.verdict === "failed");
  return Object.fromEntries(
    failed.map((call) => [
      call.id,
      [
        { example: exampleOf(call, call.assessment.ending) },
        ...call.assessment.checks
          .filter(({ outcome }) => outcome === "failed")
          .map((check) => ({ requirement: check.requirement, example: exampleOf(call, check) })),
      ],
    ]),
  );
}
