import type { ComponentChildren } from "preact";
import type { Spread } from "../views/figures.ts";
import type { LoadLevel, LoadSeries } from "../views/load.ts";
import { LOAD_NOTE, loadRow, scaleMs, timeOrDash } from "../views/load-rows.ts";
import { describePoint } from "../views/sweep.ts";
import { sweepValue } from "../views/sweep-edge.ts";
import { Card, Scroll } from "./parts.tsx";
import { SweepColumn } from "./sweep.tsx";

const HEADINGS = [
  ["live", "Most live"],
  ["reply", "Median reply"],
  ["replyP95", "p95"],
  ["late", "Rig late"],
  ["lateMost", "At most"],
  ["busy", "Host busy"],
] as const;

export function LoadCard({ load }: { load: LoadSeries[] }) {
  return (
    <Card title="Load test" note={`${LOAD_NOTE} Times share one scale: the median is solid, and the p95 outlined.`}>
      {load.map((series) => (
        <Series key={series.channel} {...series} />
      ))}
    </Card>
  );
}

function Series({ channel, summary, levels, failsFrom, slowsFrom }: LoadSeries) {
  const topMs = scaleMs(levels, "p95");
  return (
    <div class="load">
      <h3>{channel}</h3>
      <p>{summary}</p>
      <div class="load-plots">
        <Plot title="The agent's reply time">
          {levels.map(({ value, replyMs }) => (
            <Time key={value} {...{ value, topMs }} spread={replyMs} isEdge={value === slowsFrom} />
          ))}
        </Plot>
        <Plot title="Calls passed">
          {levels.map((point) => (
            <SweepColumn key={point.value} kind="concurrency" point={point} isEdge={point.value === failsFrom} />
          ))}
        </Plot>
        <Plot title="The rig's own lateness, at its worst in each call" tone="inconclusive">
          {levels.map(({ value, rigLateMs }) => (
            <Time key={value} {...{ value, topMs }} spread={rigLateMs} />
          ))}
        </Plot>
      </div>
      <Figures levels={levels} />
    </div>
  );
}

function Plot({ title, tone = "", children }: { title: string; tone?: string; children: ComponentChildren }) {
  return (
    <figure class={tone}>
      <figcaption>{title}</figcaption>
      <Scroll>
        <div class="plot">{children}</div>
      </Scroll>
    </figure>
  );
}

function Time({ value, spread, topMs, isEdge }: { value: number; spread: Spread; topMs: number; isEdge?: boolean }) {
  const bar = (ms: number | null) => ({ height: `${(100 * Math.max(0, ms ?? 0)) / topMs}%` });
  return (
    <div class={isEdge ? "edge" : undefined}>
      <small>{timeOrDash(spread.p50)}</small>
      <span class="time-bar">
        {spread.p95 !== null && <span style={bar(spread.p95)} />}
        <span class="median" style={bar(spread.p50)} />
      </span>
      <small>{sweepValue("concurrency", value)}</small>
    </div>
  );
}

function Figures({ levels }: { levels: LoadLevel[] }) {
  return (
    <Scroll>
      <table class="measures">
        <thead>
          <tr>
            <th>At once</th>
            {HEADINGS.map(([key, heading]) => (
              <th key={key}>{heading}</th>
            ))}
            <th>Calls</th>
          </tr>
        </thead>
        <tbody>
          {levels.map((level) => (
            <tr key={level.value}>
              <th scope="row">{level.value}</th>
              {HEADINGS.map(([key]) => (
                <td key={key}>{loadRow(level)[key]}</td>
              ))}
              <td>{describePoint(level)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}
