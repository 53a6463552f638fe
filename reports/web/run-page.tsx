import type { ComponentChildren } from "preact";
import { shortList } from "../../rig/model/wording.ts";
import type { ApartView } from "../views/apart.ts";
import type { Gap } from "../views/not-checked.ts";
import type { RunView } from "../views/run-view.ts";
import { ChoiceCard } from "./choice.tsx";
import { ConsistencyCard } from "./consistency.tsx";
import { Findings, ProblemRow } from "./findings.tsx";
import { type CellHref, LadderTable } from "./ladder.tsx";
import { LoadCard } from "./load.tsx";
import { MeasuresCard } from "./measures.tsx";
import { Card } from "./parts.tsx";
import { ReplyTimesCard } from "./reply-times.tsx";
import { SweepCard } from "./sweep.tsx";

const SHORT_GAP_ITEMS = 5;

interface Props {
  run: RunView;
  /** In place of the link to a cell's worst call. */
  cellHref?: CellHref;
  /** It is under way, so it is too soon to say what it did not check. */
  isLive?: boolean;
  reviews: ComponentChildren;
  /** The list of calls. */
  children: ComponentChildren;
}

export function RunPage({ run, cellHref, isLive, reviews, children }: Props) {
  const gaps = isLive ? [] : run.notChecked;
  const action = cellHref ? "lists its calls" : "opens its worst call";
  return (
    <>
      {run.sweep && <SweepCard sweep={run.sweep} />}
      {run.load && <LoadCard load={run.load} />}
      <Findings run={run} />
      {reviews}
      <div class={gaps.length > 0 ? "columns" : undefined}>
        <Card title="Ladder" note={`Lowest rung on the left. A cell ${action}.`}>
          <LadderTable ladder={run.ladder} cellHref={cellHref} />
        </Card>
        {gaps.length > 0 && (
          <Card title="Not checked">
            <Gaps gaps={gaps} />
          </Card>
        )}
      </div>
      {run.apart.map((apart) => (
        <ApartCard key={apart.kind} {...{ apart, cellHref }} />
      ))}
      {run.consistency && <ConsistencyCard consistency={run.consistency} />}
      {run.choice && <ChoiceCard choice={run.choice} />}
      <ReplyTimesCard replyTimes={run.replyTimes} />
      <MeasuresCard run={run} />
      {children}
      {run.usage.length > 0 && <UsageCard usage={run.usage} />}
    </>
  );
}

export function RunPins({ run }: { run: RunView }) {
  return (
    <>
      Run {run.id} · seed {run.seed} · Sidetone {run.rigVersion}
      {run.speech && ` · heard by ${run.speech.recogniser} · spoken by ${run.speech.synthesiser}`}
    </>
  );
}

function ApartCard({ apart, cellHref }: { apart: ApartView; cellHref?: CellHref }) {
  const { kind, title, note, conclusion, ladder, problems } = apart;
  return (
    <Card title={title} note={`${[conclusion.headline, ...conclusion.others].join(" · ")} · ${note}`}>
      <LadderTable {...{ ladder, cellHref }} />
      {kind === "exploratory" &&
        problems.map((problem) => <ProblemRow key={problem.title} problem={problem} mark="unchecked" />)}
    </Card>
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

export function Gaps({ gaps }: { gaps: Gap[] }) {
  return (
    <ul class="rows">
      {gaps.map(({ what, items }) => (
        <li key={`${what} ${items[0]}`}>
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
  );
}
