import type { ComponentChildren } from "preact";
import { distinct } from "../../../../rig/model/collections.ts";
import { count } from "../../../../rig/model/wording.ts";
import type { Agreement, Sides, Stances } from "../../../../rig/review/agreement.ts";
import { agreementWords, missesWords } from "../../../views/agreement.ts";
import { Card, Tag } from "../../parts.tsx";
import { hrefOf } from "../../use-route.ts";
import { Loaded, useApi } from "../api.tsx";
import { Choice, ORIGINS, type Routed } from "./choice.tsx";

export function AgreementTab(routed: Routed) {
  const asked = useApi<Agreement>("/reviews/agreement", { origin: routed.route.origin });
  return (
    <>
      <Card
        title="How often reviewers found a result wrong"
        note={asked.data && `Over ${count(asked.data.reviewedCalls, "reviewed call")}`}
      >
        <div class="filters review-choices">
          <Choice {...routed} name="origin" label="Origin" none="Simulated calls" options={ORIGINS.slice(1)} />
        </div>
        <Loaded asked={asked}>{(agreement) => <Overall {...agreement} />}</Loaded>
      </Card>
      {asked.data &&
        [false, true].map((judged) => (
          <ByRequirement key={String(judged)} judged={judged} rows={asked.data?.requirements ?? []} />
        ))}
    </>
  );
}

function Overall({ reviewedCalls, verdicts, checks, judge, misses }: Agreement) {
  if (reviewedCalls === 0) {
    return (
      <p class="empty">
        No such call has been reviewed, so nothing is known. <a href="/review">Start on the queue</a>
      </p>
    );
  }
  return (
    <>
      <p class="notice">
        Reviewed calls are not a random sample: the queue puts failures and doubts first, and reviewers choose among
        them. These figures describe those calls, and are not the error rates of a run. Each range is a 90% interval.
      </p>
      <Table name="Calls" first="Counted by call">
        <Row sides={verdicts}>The call’s verdict</Row>
        <Row sides={checks}>Any check, without the judge</Row>
        <Row sides={judge}>Any ruling of the judge</Row>
      </Table>
      <p class="misses">
        <b>Misses.</b> {missesWords(misses, reviewedCalls)}{" "}
        {misses.turns > 0 && <a href={hrefOf({ tab: "flags" })}>See the flagged turns</a>}
      </p>
    </>
  );
}

function ByRequirement({ judged, rows }: { judged: boolean; rows: Agreement["requirements"] }) {
  const own = rows.filter((row) => row.judged === judged);
  if (own.length === 0) return null;
  const hasPacks = distinct(rows.map(({ pack }) => pack)).length > 1;
  const title = `${judged ? "The judge" : "Checks"}, by requirement`;
  return (
    <Card title={title} note="Most often wrong first">
      <Table name={title} first="Requirement">
        {own.map((row) => (
          <Row key={`${row.pack} ${row.requirement}`} sides={row} requirement={row.requirement}>
            {row.requirement} {hasPacks && <Tag>{row.pack}</Tag>}
          </Row>
        ))}
      </Table>
    </Card>
  );
}

function Table({ name, first, children }: { name: string; first: string; children: ComponentChildren }) {
  return (
    <table class="agreement" aria-label={name}>
      <thead>
        <tr>
          <th scope="col">{first}</th>
          <th scope="col">False failures, of settled failures</th>
          <th scope="col">False passes, of settled passes</th>
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

function Row({ sides, requirement, children }: { sides: Sides; requirement?: string; children: ComponentChildren }) {
  const { parts } = agreementWords(sides.undecided);
  return (
    <tr>
      <th scope="row">
        {children}
        {parts.length > 0 && (
          <small class="quiet">Where it was undecided: {parts.map(({ words }) => words).join(", ")}</small>
        )}
      </th>
      <Cell stances={sides.failures} requirement={requirement} />
      <Cell stances={sides.passes} requirement={requirement} />
    </tr>
  );
}

function Cell({ stances, requirement }: { stances: Stances; requirement?: string }) {
  const { figure, range, parts } = agreementWords(stances);
  const { interval, upheld, settled } = stances;
  return (
    <td>
      <p>
        {figure && <b class={upheld > 0 ? "failed wrong" : ""}>{figure}</b>}{" "}
        <span class="quiet">
          {figure && "· "}
          {range}
        </span>
      </p>
      {interval && (
        <svg class="interval" aria-hidden="true">
          <rect x={`${interval.low * 100}%`} width={`${(interval.high - interval.low) * 100}%`} height="100%" rx="2" />
          <circle cx={`${(upheld / settled) * 100}%`} cy="50%" r="3.5" />
        </svg>
      )}
      <small class="quiet">
        {parts.map(({ stance, words }, index) => (
          <span key={stance}>
            {index > 0 && " · "}
            {requirement && stance !== "agreed" ? (
              <a href={hrefOf({ tab: "disputes", state: stance === "open" ? "" : stance, requirement })}>{words}</a>
            ) : (
              words
            )}
          </span>
        ))}
      </small>
    </td>
  );
}
