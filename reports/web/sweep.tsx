import { useContext } from "preact/hooks";
import type { SweepKind } from "../../rig/model/sweep.ts";
import { describePoint, SWEEP_TITLES, type SweepPointView, type SweepView } from "../views/sweep.ts";
import { sweepValue } from "../views/sweep-edge.ts";
import { CallLink } from "./links.ts";
import { Card, Icon } from "./parts.tsx";

export function SweepCard({ sweep: { kind, series } }: { sweep: SweepView }) {
  return (
    <Card
      title={`Sweep of ${SWEEP_TITLES[kind]}`}
      note="A bar's height is the share that passed. It opens the worst call."
    >
      <div class="sweep">
        {series.map(({ label, edge, points }) => (
          <figure key={label}>
            <figcaption>
              <h3>{label}</h3>
              <p>{edge.summary}</p>
            </figcaption>
            <div class="plot">
              {points.map((point) => (
                <SweepColumn
                  key={point.value}
                  {...{ kind, point }}
                  isEdge={edge.shape === "edge" && point.value === edge.firstFailure}
                />
              ))}
            </div>
          </figure>
        ))}
      </div>
    </Card>
  );
}

export function SweepColumn({ kind, point, isEdge }: { kind: SweepKind; point: SweepPointView; isEdge: boolean }) {
  const callLink = useContext(CallLink);
  const { value, passed, failed, undecided, calls } = point;
  const title = `${sweepValue(kind, value)}: ${describePoint(point)}`;
  return (
    <a href={callLink(calls[0] ?? "")} class={isEdge ? "edge" : undefined} title={title} aria-label={title}>
      <small>
        <Icon mark={failed > 0 ? "failed" : undecided > 0 ? "inconclusive" : "passed"} /> {passed}/{calls.length}
      </small>
      <span class="stack">
        {Object.entries({ failed, inconclusive: undecided, passed }).map(
          ([tone, share]) => share > 0 && <span key={tone} class={tone} style={{ flexGrow: share }} />,
        )}
      </span>
      <small>{sweepValue(kind, value)}</small>
    </a>
  );
}
