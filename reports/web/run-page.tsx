import { shortList } from "../../rig/model/wording.ts";
import type { ApartView } from "../views/apart.ts";
import type { CallView } from "../views/call-view.ts";
import type { Ladder, LadderCell } from "../views/ladder.ts";
import type { Gap } from "../views/not-checked.ts";
import { callFragment, STATUS_NOTES } from "../views/phrases.ts";
import type { RunView } from "../views/run-view.ts";
import { CallList } from "./call-list.tsx";
import { ChoiceCard } from "./choice.tsx";
import { ConsistencyCard } from "./consistency.tsx";
import { Findings, ProblemRow } from "./findings.tsx";
import { MeasuresCard } from "./measures.tsx";
import { Address, Card, Icon } from "./parts.tsx";
import { SweepCard } from "./sweep.tsx";
import type { Route } from "./use-route.ts";

const SHORT_GAP_ITEMS = 5;

export function RunPage(props: { run: RunView; calls: CallView[]; route: Route; setRoute(route: Route): void }) {
  const { run } = props;
  return (
    <>
      <Conclusion run={run} />
      {run.sweep && <SweepCard sweep={run.sweep} />}
      <Findings run={run} />
      <div class={run.notChecked.length > 0 ? "columns" : undefined}>
        <Card title="Ladder" note="Lowest rung on the left. A cell opens its worst call.">
          <LadderTable ladder={run.ladder} />
        </Card>
        {run.notChecked.length > 0 && <NotChecked gaps={run.notChecked} />}
      </div>
      {run.apart.map((apart) => (
        <ApartCard key={apart.kind} apart={apart} />
      ))}
      {run.consistency && <ConsistencyCard consistency={run.consistency} />}
      {run.choice && <ChoiceCard choice={run.choice} />}
      <MeasuresCard run={run} />
      <CallList {...props} />
      {run.usage.length > 0 && <UsageCard usage={run.usage} />}
    </>
  );
}

function Conclusion({ run }: { run: RunView }) {
  const { verdict, headline, others, counts } = run.conclusion;
  const shares = {
    passed: counts.passed,
    failed: counts.failed,
    inconclusive: counts.inconclusive,
    error: counts.error,
    "never-run": counts.neverRun,
  };
  const note = [STATUS_NOTES[run.status] ?? [], run.absences].flat().join(" ");
  return (
    <section class="conclusion">
      <div>
        <p class={`verdict ${verdict}`}>
          <Icon mark={verdict} /> {verdict}
          {run.choice && " (quick)"}
        </p>
        <h1>{headline}</h1>
        <p class="quiet">{others.join(" · ")}</p>
        <div class="shares" aria-hidden="true">
          {Object.entries(shares).map(
            ([status, calls]) => calls > 0 && <span key={status} class={status} style={{ flexGrow: calls }} />,
          )}
        </div>
        {note && <p class="notice">{note}</p>}
      </div>
      <dl>
        {run.ladder.channels.map((channel) => (
          <div key={channel.name}>
            <dt>{channel.name}</dt>
            <dd>
              <Address {...channel} />
            </dd>
          </div>
        ))}
        {run.world && (
          <div>
            <dt>tools</dt>
            <dd>{run.world}</dd>
          </div>
        )}
      </dl>
    </section>
  );
}

function ApartCard({ apart: { kind, title, note, conclusion, ladder, problems } }: { apart: ApartView }) {
  return (
    <Card title={title} note={`${[conclusion.headline, ...conclusion.others].join(" · ")} · ${note}`}>
      <LadderTable ladder={ladder} />
      {kind === "exploratory" &&
        problems.map((problem) => <ProblemRow key={problem.title} problem={problem} mark="unchecked" />)}
    </Card>
  );
}

function LadderTable({ ladder: { channels, rows } }: { ladder: Ladder }) {
  return (
    <div class="scroll">
      <table class="ladder">
        <thead>
          <tr>
            <th>Scenario</th>
            {channels.map(({ name, rung }) => (
              <th key={name}>
                {name}
                {name !== rung && <small> {rung}</small>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ scenario, cells }) => (
            <tr key={scenario}>
              <th scope="row">{scenario}</th>
              {channels.map(({ name }, column) => (
                <td key={name}>
                  <Cell cell={cells[column]} place={`${scenario} on ${name}`} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Cell({ cell, place }: { cell?: LadderCell | null; place: string }) {
  if (!cell) return <small class="quiet">left out</small>;
  const { status, passed, requested, callId } = cell;
  return (
    <a
      class={`cell ${status}`}
      href={callFragment(callId)}
      aria-label={`${place}: ${status}, ${passed} of ${requested} passed`}
    >
      <Icon mark={status} />
      {requested > 1 && `${passed}/${requested}`}
    </a>
  );
}

function UsageCard({ usage }: Pick<RunView, "usage">) {
  return (
    <Card title="Services used">
      <ul class="rows">
        {usage.map(({ job, service, amounts }) => (
          <li key={`${job} ${service}`}>
            {job}: {service}
            <p class="quiet">{amounts}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function NotChecked({ gaps }: { gaps: Gap[] }) {
  return (
    <Card title="Not checked">
      <ul class="rows">
        {gaps.map(({ what, items }) => (
          <li key={what}>
            {what}
            {items.length > SHORT_GAP_ITEMS ? (
              <details class="quiet">
                <summary>{shortList(items, 2)}</summary>
                {items.join(", ")}
              </details>
            ) : (
              <p class="quiet">{items.join(", ")}</p>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
