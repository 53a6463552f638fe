import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { Change } from "../../rig/model/comparison.ts";
import type { ComparisonView, MovementView } from "../views/comparison.ts";
import { FIGURE_HEADS } from "../views/comparison-tables.ts";
import type { Mark } from "../views/phrases.ts";
import { Banner, Reason } from "./decision.tsx";
import { CallLink } from "./links.ts";
import { Card, Scroll } from "./parts.tsx";

export const TONES: Record<Change, string> = { improved: "passed", regressed: "failed", unchanged: "", uncertain: "" };

interface Props {
  view: ComparisonView;
  /** Whether a call can be opened from here. */
  holds(callId: string): boolean;
  /** The gate has then said what got worse and what is not settled. */
  isUnderGate?: boolean;
  /** Further links for a movement's call. */
  linksFor?(callId: string): ComponentChildren;
  /** At the foot of the card. */
  children?: ComponentChildren;
}

export function MovementRow(props: {
  movement: MovementView;
  mark: Mark;
  href?: string;
  children?: ComponentChildren;
}) {
  const { movement, ...rest } = props;
  return <Reason {...movement} {...rest} where={[movement.where, ...movement.clues].join(" ")} />;
}

export function ComparisonSection({ view, holds, isUnderGate, linksFor, children }: Props) {
  const callLink = useContext(CallLink);
  const rows = (movements: MovementView[], mark: Mark) =>
    movements.map((movement) => {
      const { title, where, callId } = movement;
      const href = callId && holds(callId) ? callLink(callId) : undefined;
      return (
        <MovementRow key={`${title} ${where}`} {...{ movement, mark, href }}>
          {callId && linksFor?.(callId)}
        </MovementRow>
      );
    });
  if (isUnderGate) {
    return (
      <Card title="Against the baseline" note={view.headline}>
        {rows(view.better, "passed")}
        <Particulars view={view} />
      </Card>
    );
  }
  return (
    <Banner {...view} title="Against the baseline" note="Against the baseline">
      {rows(view.worse, "failed")}
      {rows(view.better, "passed")}
      {view.open.map((text) => (
        <p key={text} class="notice">
          {text}
        </p>
      ))}
      <Particulars view={view} />
      {children}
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
          <Scroll>
            <table>
              {tables.map(({ title, note, rows }, table) => (
                <tbody key={title}>
                  <tr>
                    <th scope="rowgroup">
                      <strong>{title}</strong> {note && <span class="quiet">and {note}</span>}
                    </th>
                    {[...FIGURE_HEADS, "Finding"].map((head) => (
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
          </Scroll>
        </details>
      )}
    </>
  );
}
