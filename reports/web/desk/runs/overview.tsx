import { count } from "../../../../rig/model/wording.ts";
import type { ApiOverview } from "../../../api/overview.ts";
import { runPath } from "../../../views/desk-paths.ts";
import type { OpenProblem } from "../../../views/open-problems.ts";
import type { OverviewView } from "../../../views/overview.ts";
import { DISPUTE_WORDS } from "../../../views/reviews.ts";
import { Shares } from "../../conclusion.tsx";
import { ProblemRow } from "../../findings.tsx";
import { Card, Icon, Tag } from "../../parts.tsx";
import { useRoute } from "../../use-route.ts";
import { usePolled } from "../jobs/use-polled.ts";
import { useTitle } from "../use-title.ts";
import { Answers, SeenIn } from "./answers.tsx";
import { Ago, NoRuns, RunLink, RunTags, WhenRead } from "./parts.tsx";
import { TrendCard } from "./trend.tsx";

export function OverviewPage() {
  const [route, setRoute] = useRoute();
  const asked = usePolled<ApiOverview>("/overview", { pack: route.pack, agent: route.agent });
  useTitle("Overview");
  return (
    <WhenRead asked={asked}>
      {({ subjects, subject, runningRunIds, view }) =>
        subject ? (
          <>
            <div class="page-head">
              <h1>
                {subject.agent} <span class="quiet">· {subject.pack}</span>
              </h1>
              {subjects.length > 1 && (
                <select
                  class="end"
                  aria-label="Agent and pack"
                  value={JSON.stringify(subject)}
                  onChange={(event) => setRoute(JSON.parse(event.currentTarget.value))}
                >
                  {subjects.map((each) => (
                    <option key={JSON.stringify(each)} value={JSON.stringify(each)}>
                      {each.agent} · {each.pack}
                    </option>
                  ))}
                </select>
              )}
            </div>
            {runningRunIds.map((id) => (
              <p key={id} class="under-way">
                <span class="verdict live">Under way</span> <a href={runPath(id)}>Follow run {id}</a>{" "}
                <span class="quiet">It is in nothing below until it ends.</span>
              </p>
            ))}
            {view ? <Findings view={view} reload={asked.reload} /> : <NothingEnded />}
          </>
        ) : (
          <NoRuns />
        )
      }
    </WhenRead>
  );
}

function NothingEnded() {
  return (
    <p class="card empty">
      No run has ended yet, other than sweeps and live baselines, so nothing can be said of this agent.{" "}
      <a href="/runs">See the runs</a> or <a href="/scenarios">start a check</a>.
    </p>
  );
}

function Findings({ view, reload }: { view: OverviewView; reload(): void }) {
  const { problems, trend } = view;
  return (
    <>
      <Tested view={view} />
      <Answers view={view} reload={reload} />
      {problems.length > 0 && (
        <Card
          title="Open problems"
          note="Each stays until its calls are made again. A new one is not in the baseline, or has got worse."
        >
          {problems.map((problem) => (
            <ProblemRow
              key={problem.title}
              {...{ problem, mark: "failed", listPage: runPath(problem.runId) }}
              tags={<ProblemTags problem={problem} />}
            >
              <SeenIn view={view} runId={problem.runId} />
            </ProblemRow>
          ))}
        </Card>
      )}
      <TrendCard trend={trend} />
    </>
  );
}

function ProblemTags({ problem: { isNew, disputes, calls } }: { problem: OpenProblem }) {
  return (
    <>
      {isNew && <Tag tone="new">new</Tag>}
      {(["upheld", "open"] as const).map(
        (state) =>
          !!disputes?.[state] && (
            <Tag key={state} tone={`review-mark ${state}`}>
              {DISPUTE_WORDS[state]}
              {calls > 1 && ` in ${disputes[state]} of ${count(calls, "call")}`}
            </Tag>
          ),
      )}
    </>
  );
}

function Tested({ view: { latest, baseline, problems, worse, unfinished } }: { view: OverviewView }) {
  const { verdict, headline, others, counts } = latest.conclusion;
  const elsewhere = problems.filter(({ runId }) => ![latest, ...unfinished].some(({ id }) => id === runId)).length;
  // A pass of part of the pack is not green while another part is red.
  const trouble =
    (problems.length > 0 && count(problems.length, "open problem")) || (worse.length > 0 && "worse than the baseline");
  const mark = trouble ? "failed" : verdict;
  return (
    <section class="conclusion tested" aria-label="What was tested">
      <div>
        <p class={`verdict ${mark}`}>
          <Icon mark={mark} /> {trouble || verdict}
          {!trouble && !latest.isWhole && " (in part)"}
        </p>
        <h2>
          <a href={runPath(latest.id)}>{headline}</a>
        </h2>
        <p class="quiet">
          {[
            ...others,
            ...(elsewhere > 0 ? [`${count(elsewhere, "problem")} from earlier runs, not called again since`] : []),
          ].join(" · ")}
        </p>
        <Shares counts={counts} />
      </div>
      <dl>
        <div>
          <dt>Tested</dt>
          <dd>
            version <strong>{latest.agent.version}</strong>, <Ago at={latest.startedAt} />{" "}
            {latest.agent.local && <Tag>LOCAL</Tag>} <RunTags run={latest} />
          </dd>
        </div>
        <div>
          <dt>Scope</dt>
          <dd>{latest.scope}</dd>
        </div>
        <div>
          <dt>Baseline</dt>
          <dd>
            {baseline ? <RunLink run={baseline} /> : "none accepted"}
            {baseline?.note && <span class="quiet"> · {baseline.note}</span>}
          </dd>
        </div>
      </dl>
    </section>
  );
}
