import type { Change } from "../../rig/model/comparison.ts";
import type { CallView } from "../views/call-view.ts";
import { type ComparisonView, type MovementView, VERDICT_MARKS } from "../views/comparison.ts";
import { FIGURE_HEADS } from "../views/comparison-tables.ts";
import { callFragment, type Mark } from "../views/phrases.ts";
import { Banner, Reason } from "./decision.tsx";
import { Card } from "./parts.tsx";

const TONES: Record<Change, string> = { improved: "passed", regressed: "failed", unchanged: "", uncertain: "" };

interface Props {
  view: ComparisonView;
  calls: CallView[];
  /** The gate has then said what got worse and what is not settled. */
  isUnderGate: boolean;
}

export function ComparisonSection({ view, calls, isUnderGate }: Props) {
  const rows = (movements: MovementView[], mark: Mark) =>
    movements.map(({ clues, where, callId, ...movement }) => (
      <Reason
        key={`${movement.title} ${where}`}
        {...{ ...movement, mark }}
        where={[where, ...clues].join(" ")}
        href={callId && calls.some(({ id }) => id === callId) ? callFragment(callId) : undefined}
      />
    ));
  if (isUnderGate) {
    return (
      <Card title="Against the baseline" note={view.headline}>
        {rows(view.better, "passed")}
        <Particulars view={view} />
      </Card>
    );
  }
  return (
    <Banner {...view} title="Against the baseline" mark={VERDICT_MARKS[view.verdict]} note="Against the baseline">
      {rows(view.worse, "failed")}
      {rows(view.better, "passed")}
      {view.open.map((text) => (
        <p key={text} class="notice">
          {text}
        </p>
      ))}
      <Particulars view={view} />
    </Banner>
  );
}

function Particulars({ view: { facts, notCompared, tables } }: { view: ComparisonView }) {
  return (
    <>
      <dl class="sides">
        {[...facts, ...notCompared.map((text) => ({ label: "Left out", text }))].map(({ label, text }) => (
          <div key={`${label} ${text}`}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      {tables.length > 0 && (
        <details class="changes">
          <summary>Figures, with their intervals</summary>
          <div class="scroll">
            <table>
              {tables.map(({ title, note, rows }, table) => (
                <tbody key={title}>
                  <tr>
                    <th scope="rowgroup">
                      <strong>{title}</strong> {note && <span class="quiet">and {note}</span>}
                    </th>
                    {[...FIGURE_HEADS, ""].map((head) => (
                      <th key={head} scope="col" class="quiet">
                        {table === 0 && head}
                      </th>
                    ))}
                  </tr>
                  {rows.map(({ label, baseline, candidate, difference, change }, row) => (
                    <tr key={row}>
                      <th scope="row">{label}</th>
                      <td>{baseline}</td>
                      <td>{candidate}</td>
                      <td>{difference}</td>
                      <td class={`change ${change ? TONES[change] : ""}`}>{change}</td>
                    </tr>
                  ))}
                </tbody>
              ))}
            </table>
          </div>
        </details>
      )}
    </>
  );
}
