import { useState } from "preact/hooks";
import { outOf } from "../../../../rig/compare/wording.ts";
import type { ApiComparison, ComparedRun } from "../../../api/comparisons.ts";
import type { ChangedCell } from "../../../views/call-pairs.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { ComparisonSection, TONES } from "../../comparison.tsx";
import { LadderTable } from "../../ladder.tsx";
import { Card } from "../../parts.tsx";
import { ReplyTimesCard } from "../../reply-times.tsx";
import { hrefOf } from "../../use-route.ts";
import { useApi } from "../api.tsx";
import { useTitle } from "../use-title.ts";
import { Ago, Beside, RunLink, WhenRead } from "./parts.tsx";

const FIRST_CELLS = 15;

export function DeskComparisonPage({ id }: { id: string }) {
  const asked = useApi<ApiComparison>(`/comparisons/${encodeURIComponent(id)}`);
  useTitle(`${asked.data ? `${asked.data.view.comparison.label} · ` : ""}Comparison ${id}`);
  return (
    <WhenRead asked={asked}>
      {({ madeAt, baselineRunId, view: { comparison, baseline, candidate, pairs, cells, replyTimes } }) => {
        const holds = (callId: string) => Boolean(baseline) || comparison.worse.some((each) => each.callId === callId);
        // The same order on both sides, so that a row can be read across.
        const order = candidate?.ladder.rows.map(({ scenario }) => scenario) ?? [];
        return (
          <>
            <div class="page-head">
              <h1>Comparison</h1>
              <span class="quiet">
                {id}, made <Ago at={madeAt} />
              </span>
            </div>
            <ComparisonSection
              view={comparison}
              holds={holds}
              linksFor={(callId) => pairs[callId] && <Beside pair={pairs[callId]} />}
            />
            {cells.length > 0 && <ChangedCells cells={cells} />}
            <ReplyTimesCard replyTimes={replyTimes} />
            <div class="halves">
              {baseline ? (
                <Side title="Baseline" side={baseline} order={order} />
              ) : (
                <Card title="Baseline">
                  <p class="empty">Run {baselineRunId} is not in this store. Restore its archive to hear its calls.</p>
                </Card>
              )}
              {candidate && <Side title="Candidate" side={candidate} order={order} />}
            </div>
          </>
        );
      }}
    </WhenRead>
  );
}

function Side({ title, side: { run, ladder }, order }: { title: string; side: ComparedRun; order: string[] }) {
  const place = ({ scenario }: { scenario: string }) => order.indexOf(scenario) + 1 || order.length + 1;
  return (
    <Card title={title} note={run.conclusion.headline}>
      <LadderTable
        ladder={{ ...ladder, rows: ladder.rows.toSorted((a, b) => place(a) - place(b)) }}
        cellHref={(cell) => runPath(run.id) + hrefOf(cell)}
      />
      <p class="card-foot">
        Open the run: <RunLink run={run} />
      </p>
    </Card>
  );
}

function ChangedCells({ cells }: { cells: ChangedCell[] }) {
  const [isWhole, setWhole] = useState(false);
  return (
    <Card
      title="Changed cells"
      note="Passes, of the calls that were decided. Agents vary, so a difference alone is no finding."
    >
      <div class="scroll">
        <table class="changed-cells">
          <thead>
            <tr>
              {["Cell", "Baseline", "Candidate", "Finding", "Calls"].map((head) => (
                <th key={head}>{head}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(isWhole ? cells : cells.slice(0, FIRST_CELLS)).map((cell) => (
              <tr key={cell.label}>
                <th scope="row">{cell.label}</th>
                <td>{outOf(cell.baseline)}</td>
                <td>
                  {cell.isLower ? "↓" : "↑"} {outOf(cell.candidate)}
                  {cell.fresh && `, then ${outOf(cell.fresh)}`}
                </td>
                <td class={`change ${TONES[cell.change]}`}>
                  {TONES[cell.change] ? cell.change : cell.suspect ? "suspect" : "not shown by this cell alone"}
                </td>
                <td>{cell.pair && <Beside pair={cell.pair} label={cell.label} />}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {cells.length > FIRST_CELLS && (
        <p class="card-foot">
          <button type="button" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
            {isWhole ? "Show fewer" : `Show all ${cells.length}`}
          </button>
        </p>
      )}
    </Card>
  );
}
