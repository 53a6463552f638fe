import type { ApiRunList, ApiRunSummary } from "../../../api/runs.ts";
import { describeOthers } from "../../../views/conclusion.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { Shares } from "../../conclusion.tsx";
import { Icon, SearchBox, Tag } from "../../parts.tsx";
import { type Route, useRoute } from "../../use-route.ts";
import { usePolled } from "../jobs/use-polled.ts";
import { Pager, pagingOf } from "../pager.tsx";
import { useTitle } from "../use-title.ts";
import { Compare } from "./actions.tsx";
import { Ago, KIND_NAMES, NoRuns, RunTags, WhenRead } from "./parts.tsx";

const VERDICTS = ["failed", "error", "inconclusive", "passed"];
const named = (names: string[]) => Object.fromEntries(names.map((name) => [name, name]));

export function RunListPage() {
  const [route, setRoute] = useRoute();
  const { pack, agent, verdict, kind, q } = route;
  const asked = usePolled<ApiRunList>("/runs", { pack, agent, verdict, kind, q, ...pagingOf(route) });
  useTitle("Runs");
  const filter = (by: Route) => setRoute({ ...route, page: "", ...by });

  // The run that is ticked first is the baseline, unless the second is on the page and older.
  const chosen = [route.baseline, route.candidate].filter((id) => id !== undefined && id !== "");
  function toggle({ id, startedAt }: ApiRunSummary): void {
    const [kept] = chosen.filter((each) => each !== id);
    const isOlder = startedAt < (asked.data?.items.find((run) => run.id === kept)?.startedAt ?? "");
    const [baseline, candidate] = chosen.includes(id) ? [kept] : !kept ? [id] : isOlder ? [id, kept] : [kept, id];
    setRoute({ ...route, baseline, candidate });
  }
  return (
    <WhenRead asked={asked}>
      {({ items, total, packs, agents }) => {
        if (packs.length === 0) return <NoRuns />;
        const choices = { pack: named(packs), agent: named(agents), verdict: named(VERDICTS), kind: KIND_NAMES };
        return (
          <>
            <div class="page-head">
              <h1>Runs</h1>
              <span class="quiet">Simulated calls only, newest first</span>
            </div>
            <section class="card" aria-label="Runs">
              <div class="filters">
                <SearchBox
                  label="Search runs"
                  hint="Search ids, versions and channels"
                  text={q}
                  onType={(text) => filter({ q: text })}
                />
                {Object.entries(choices).map(([name, options]) => (
                  <select
                    key={name}
                    aria-label={name}
                    value={route[name] ?? ""}
                    onChange={(event) => filter({ [name]: event.currentTarget.value })}
                  >
                    <option value="">Any {name}</option>
                    {Object.entries(options).map(([value, label]) => (
                      <option key={value} value={value}>
                        {label}
                      </option>
                    ))}
                  </select>
                ))}
              </div>
              <Choice route={route} setRoute={setRoute} />
              <ul>
                {items.map((run) => (
                  <Row key={run.id} run={run} isChosen={chosen.includes(run.id)} toggle={toggle} />
                ))}
              </ul>
              {items.length === 0 && <p class="empty">No run fits these filters.</p>}
              <Pager route={route} total={total} />
            </section>
          </>
        );
      }}
    </WhenRead>
  );
}

function Choice({ route, setRoute }: { route: Route; setRoute(route: Route): void }) {
  const { baseline, candidate } = route;
  return (
    <div class="choice links">
      <span role="status" class={baseline && candidate ? undefined : "quiet"}>
        {baseline && candidate && `Baseline ${baseline}, candidate ${candidate}`}
        {!(baseline && candidate) &&
          (baseline ? `Tick another run to compare with ${baseline}.` : "Tick two runs to compare them.")}
      </span>
      {baseline && candidate && (
        <>
          <Compare baselineRunId={baseline} candidateRunId={candidate}>
            Compare
          </Compare>
          <button type="button" onClick={() => setRoute({ ...route, baseline: candidate, candidate: baseline })}>
            Swap
          </button>
        </>
      )}
    </div>
  );
}

function Row({ run, isChosen, toggle }: { run: ApiRunSummary; isChosen: boolean; toggle(run: ApiRunSummary): void }) {
  const { id, pack, agent, verdict, counts, startedAt, view } = run;
  const others = verdict ? view.conclusion.others : describeOthers({ ...counts, neverRun: 0 });
  return (
    <li class="run-row">
      <input
        type="checkbox"
        aria-label={`Compare ${id}`}
        checked={isChosen}
        disabled={!verdict}
        onChange={() => toggle(run)}
      />
      <div>
        {verdict ? <Icon mark={verdict} /> : <span class="verdict live">Under way</span>}{" "}
        <a href={runPath(id)}>
          {agent.name} {agent.version} · {pack}
        </a>{" "}
        <RunTags run={run} isBaseline={run.isBaseline} /> {agent.local && <Tag>LOCAL</Tag>}
        <p class="quiet">{view.scope}</p>
      </div>
      <div class="tally">
        {counts.passed} of {counts.requested} passed <span class="quiet">{others.join(" · ")}</span>
        <Shares counts={counts} />
      </div>
      <div class="when">
        <Ago at={startedAt} />
        <p class="quiet">{id}</p>
      </div>
    </li>
  );
}
