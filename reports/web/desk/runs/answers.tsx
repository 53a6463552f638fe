// The overview's four questions.
import { count } from "../../../../rig/model/wording.ts";
import { callPath, comparisonPath } from "../../../views/desk-paths.ts";
import type { Moved, OverviewView } from "../../../views/overview.ts";
import type { Mark } from "../../../views/phrases.ts";
import { MovementRow } from "../../comparison.tsx";
import { Card } from "../../parts.tsx";
import { Gaps } from "../../run-page.tsx";
import { Accept, Compare } from "./actions.tsx";
import { Beside, RunLink } from "./parts.tsx";

const FIRST_GAPS = 3;

interface Props {
  view: OverviewView;
  reload(): void;
}

export function Answers({ view, reload }: Props) {
  const { latest, baseline, comparison, otherComparison, better, worse, coverage, notChecked } = view;
  const { requirements, withoutScenarios, decided } = coverage;
  const noScenario = {
    what: `No scenario for ${count(withoutScenarios.length, "requirement")}`,
    items: withoutScenarios,
  };
  const gaps = withoutScenarios.length > 0 ? [noScenario, ...notChecked] : notChecked;
  const uncompared = whyUncompared(view);
  const rows = (movements: Moved[], mark: Mark) =>
    movements.map((movement) => {
      const { title, where, callId, turn, pair, runId } = movement;
      // An improvement's call is the baseline's, which tells little without the candidate's beside it.
      const href = callId && (mark === "failed" || !pair) ? callPath(callId, turn) : undefined;
      return (
        <MovementRow key={`${title} ${where}`} {...{ movement, mark, href }}>
          {pair && <Beside pair={pair} />}
          <SeenIn view={view} runId={runId} />
        </MovementRow>
      );
    });
  return (
    <div class="halves answers">
      <Card title="What improved">
        {rows(better, "passed")}
        {better.length === 0 && (
          <p class="answer">{uncompared ?? "Nothing was shown to be better than in the baseline."}</p>
        )}
      </Card>
      <Card title="What got worse">
        {rows(worse, "failed")}
        {worse.length === 0 && <p class="answer">{uncompared ?? `${comparison?.headline}.`}</p>}
        {comparison && baseline && (
          <p class="card-foot links">
            {comparison.id ? (
              <a href={comparisonPath(comparison.id)}>Open the comparison →</a>
            ) : (
              <Compare baselineRunId={baseline.id} candidateRunId={latest.id}>
                Store and open the comparison
              </Compare>
            )}
          </p>
        )}
        {otherComparison && !comparison && (
          <p class="card-foot">
            Against another run: <a href={comparisonPath(otherComparison.id)}>{otherComparison.headline}</a>
          </p>
        )}
      </Card>
      <Card title="What has not been checked">
        <dl class="coverage">
          <div>
            <dt>Requirements with scenarios</dt>
            <dd>
              {requirements - withoutScenarios.length} of {requirements}
            </dd>
          </div>
          <div>
            <dt>Decided in the latest run</dt>
            <dd>
              {decided} of {requirements}
            </dd>
          </div>
        </dl>
        <Gaps gaps={gaps.slice(0, FIRST_GAPS)} />
        {gaps.length > FIRST_GAPS && (
          <details class="more-gaps">
            <summary>{count(gaps.length - FIRST_GAPS, "more gap")}</summary>
            <Gaps gaps={gaps.slice(FIRST_GAPS)} />
          </details>
        )}
      </Card>
      <Steps view={view} reload={reload} />
    </div>
  );
}

function whyUncompared({ baseline, latest, comparison }: OverviewView): string | undefined {
  if (comparison)
    return comparison.verdict === "not-comparable" ? `It cannot be said. ${comparison.headline}.` : undefined;
  if (!baseline) return "It cannot be said, since no run has been accepted as the baseline.";
  return `The latest run is ${baseline.id === latest.id ? "" : "no newer than "}the baseline, so there is nothing to compare yet.`;
}

function Steps({ view: { steps, latest, baseline, asBaseline }, reload }: Props) {
  return (
    <Card title="What to do next">
      <ol class="rows steps">
        {steps.map(({ text, link, accepts }) => (
          <li key={text}>
            {text} {link && <a href={link.href}>{link.text} →</a>}
            {accepts && (
              <Accept
                runId={latest.id}
                weaknesses={asBaseline.weaknesses}
                replaces={baseline?.id}
                onAccepted={reload}
              />
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** Nothing, for what is of the latest run. */
export function SeenIn({ view, runId }: { view: OverviewView; runId: string }) {
  const run = view.earlier.find(({ id }) => id === runId);
  if (!run) return null;
  return (
    <p class="seen-in quiet">
      Last called in <RunLink run={run} />.
    </p>
  );
}
