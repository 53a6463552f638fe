import { useState } from "preact/hooks";
import { count } from "../../../../rig/model/wording.ts";
import type { ApiComparisonList } from "../../../api/comparisons.ts";
import type { ApiCallList, ApiRun, ApiRunProgress } from "../../../api/runs.ts";
import { VERDICT_MARKS } from "../../../views/comparison.ts";
import { describeOthers } from "../../../views/conclusion.ts";
import { comparisonPath, runPath } from "../../../views/desk-paths.ts";
import { dateTime } from "../../../views/phrases.ts";
import { CallList } from "../../call-list.tsx";
import { ComparisonSection } from "../../comparison.tsx";
import { Addresses, RunConclusion, Shares } from "../../conclusion.tsx";
import { Card, Icon } from "../../parts.tsx";
import { RunPage, RunPins } from "../../run-page.tsx";
import { hrefOf, useRoute } from "../../use-route.ts";
import { apiUrl, Failure, useApi } from "../api.tsx";
import { useCallOrder } from "../call/order.ts";
import { CancelRun } from "../jobs/controls.tsx";
import { Pager, pagingOf } from "../pager.tsx";
import { Reassessments } from "../replays/reassessments.tsx";
import { ReviewsOfRun } from "../review/of-run.tsx";
import { useTitle } from "../use-title.ts";
import { Accept, Compare } from "./actions.tsx";
import { Ago, RunTags, WhenRead } from "./parts.tsx";
import { useProgress } from "./use-progress.ts";

const DOWNLOADS = { json: "JSON", junit: "JUnit", html: "HTML" };
const STOPPED_NOTE =
  "The run stopped when its process died. The calls that had finished are kept, and the same command with --resume makes the rest.";

export function DeskRunPage({ id }: { id: string }) {
  const path = `/runs/${encodeURIComponent(id)}`;
  const [route, setRoute] = useRoute();
  const { status, scenario, channel, problem, q } = route;
  const asked = useApi<ApiRun>(path);
  const calls = useApi<ApiCallList>(`${path}/calls`, { status, scenario, channel, problem, q, ...pagingOf(route) });
  const comparisons = useApi<ApiComparisonList>("/comparisons", { run: id, limit: 10 });
  const isLive = asked.data?.status === "running";
  // A run's comparison is stored just after it ends, and the events go on until then.
  const [isFollowed, setFollowed] = useState(false);
  if (isLive && !isFollowed) setFollowed(true);
  const progress = useProgress(isFollowed ? id : undefined, () => {
    for (const each of [asked, calls, comparisons]) each.reload();
  });
  // With no filter, a call's own page follows the whole run, past the end of this page of it.
  const isFiltered = [status, scenario, channel, problem, q].some(Boolean);
  useCallOrder("Filtered calls", isFiltered ? calls.data?.items.map((row) => row.id) : undefined);
  useTitle(asked.data && !isLive ? `${asked.data.view.run.conclusion.headline} · Run ${id}` : `Run ${id}`);
  return (
    <WhenRead asked={asked}>
      {(data) => {
        const { run } = data.view;
        // The call of an improvement is the baseline's, which the comparison's own page knows whether the store has.
        const isOwnCall = (callId: string) => run.comparison?.worse.some((each) => each.callId === callId) ?? false;
        return (
          <>
            <Head data={data} reload={asked.reload} />
            {run.comparison && (
              <ComparisonSection view={run.comparison} holds={isOwnCall}>
                <p class="card-foot">
                  <a href={comparisonPath(run.comparison.id)}>Changed cells, and both sides’ calls →</a>
                </p>
              </ComparisonSection>
            )}
            {isLive ? (
              <UnderWay data={data} progress={progress} />
            ) : (
              <RunConclusion run={run} statusNote={data.status === "stopped" ? STOPPED_NOTE : undefined} />
            )}
            <RunPage run={run} isLive={isLive} cellHref={hrefOf} reviews={!isLive && <ReviewsOfRun runId={id} />}>
              <CallList found={calls.data} {...{ route, setRoute, isLive }}>
                {calls.error && <Failure message={calls.error} />}
                <Pager route={route} total={calls.data?.total ?? 0} />
              </CallList>
            </RunPage>
            <Reassessments runId={id} />
            <Comparisons runId={id} list={comparisons.data} />
            <p class="quiet">
              <small>
                <RunPins run={run} />
              </small>
            </p>
          </>
        );
      }}
    </WhenRead>
  );
}

function Head({ data, reload }: { data: ApiRun; reload(): void }) {
  const { id, agent, pack, startedAt, status, baseline, isBaseline, view } = data;
  const isEnded = status !== "running";
  return (
    <div class="run-head">
      <p>
        <strong>
          {agent.name} {agent.version}
        </strong>{" "}
        <span class="quiet">
          · {pack} · run {id} · <Ago at={startedAt} />
        </span>{" "}
        <RunTags run={data} isBaseline={isBaseline} />
      </p>
      <div class="links">
        {!isEnded && <CancelRun runId={id} />}
        {isEnded && baseline && !isBaseline && !view.run.comparison && (
          <Compare baselineRunId={baseline.runId} candidateRunId={id}>
            Compare with the baseline
          </Compare>
        )}
        <span class="quiet">Download</span>
        {Object.entries(DOWNLOADS).map(([format, name]) => (
          <a key={format} href={apiUrl(`/runs/${encodeURIComponent(id)}/report`, { format })} download>
            {name}
          </a>
        ))}
      </div>
      {!isBaseline && !view.asBaseline.refusal && (
        <Accept runId={id} weaknesses={view.asBaseline.weaknesses} replaces={baseline?.runId} onAccepted={reload} />
      )}
      <p class="accepted quiet" role="status">
        {isBaseline &&
          baseline &&
          `Accepted on ${dateTime(baseline.acceptedAt)}${baseline.note ? `: ${baseline.note}` : "."}`}
      </p>
    </div>
  );
}

function UnderWay({ data: { view, counts }, progress }: { data: ApiRun; progress?: ApiRunProgress }) {
  const { finished = view.finished, requested = counts.requested } = progress ?? {};
  return (
    <section class="conclusion">
      <div>
        <p class="verdict live">Under way</p>
        <h1>
          {finished} of {count(requested, "call")} finished
        </h1>
        <p class="quiet" aria-live="polite">
          {[`${counts.passed} passed`, ...describeOthers({ ...counts, neverRun: 0 })].join(" · ")}
          {finished > view.finished && ` · the figures on this page are of the first ${view.finished}`}
        </p>
        <Shares counts={counts} />
      </div>
      <Addresses run={view.run} />
    </section>
  );
}

function Comparisons({ runId, list }: { runId: string; list?: ApiComparisonList }) {
  if (!list?.total) return null;
  const { items, total } = list;
  return (
    <Card title="Comparisons" note={total > items.length ? `The newest ${items.length} of ${total}` : undefined}>
      <ul class="rows">
        {items.map(({ id, verdict, madeAt, baselineRunId, candidateRunId }) => {
          const [role, other] = candidateRunId === runId ? ["against", baselineRunId] : ["for", candidateRunId];
          return (
            <li key={id}>
              <Icon mark={VERDICT_MARKS[verdict]} /> <a href={comparisonPath(id)}>{verdict.replace("-", " ")}</a>
              <span class="quiet">
                , as the {role === "for" ? "baseline" : "candidate"} {role} <a href={runPath(other)}>{other}</a>,{" "}
                <Ago at={madeAt} />
              </span>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
