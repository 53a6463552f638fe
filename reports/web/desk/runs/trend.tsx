import { useState } from "preact/hooks";
import { duration } from "../../../../rig/model/wording.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { latencyInWords } from "../../../views/latency.ts";
import { dateTime } from "../../../views/phrases.ts";
import type { ChannelFigures } from "../../../views/run-outline.ts";
import type { Trend, TrendPoint } from "../../../views/trend.ts";
import { Card } from "../../parts.tsx";

const passesInWords = ({ passed, requested }: ChannelFigures) => `${passed} of ${requested} passed`;
const figuresOf = (point: TrendPoint | undefined, channel: string) =>
  point?.channels.find((each) => each.channel === channel);

export function TrendCard({ trend }: { trend: Trend }) {
  const { channels, points, note } = trend;
  const [isTabled, setTabled] = useState(false);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) {
    return (
      <Card title="Over runs" note={note}>
        <p class="empty">Pass rate and reply time are plotted once a plain run or a full check has finished.</p>
      </Card>
    );
  }
  return (
    <Card title="Over runs" note={`Planned calls only, without fresh repeats or the holdout. ${note ?? ""}`}>
      <div class="trend">
        {channels.map((channel) => {
          const all = points.flatMap((point) => figuresOf(point, channel) ?? []);
          const topMs = roundedUp(Math.max(1, ...all.map(({ p50Ms, p95Ms }) => p95Ms ?? p50Ms ?? 0)));
          return (
            <section key={channel}>
              <h3>{channel}</h3>
              <Plot
                {...{ points, channel, title: "Pass rate", top: "100%", words: passesInWords }}
                lines={[({ passed, requested }) => passed / requested]}
                toneOf={({ passed, requested }) => (passed === requested ? "passed" : "failed")}
              />
              {all.some(({ p50Ms }) => p50Ms !== null) && (
                <Plot
                  {...{ points, channel, title: "Reply time", top: duration(topMs), words: latencyInWords }}
                  lines={(["p50Ms", "p95Ms"] as const).map(
                    (key) => (own) => (own[key] === null ? null : Math.max(0, own[key]) / topMs),
                  )}
                />
              )}
            </section>
          );
        })}
      </div>
      <p class="legend quiet">
        <span>
          {dateTime(first.startedAt)} to {dateTime(last.startedAt)}, a point for each run
        </span>
        <span class="key accepted">accepted as a baseline</span>
        <span class="key version">new version</span>
        <span class="key p95">p95</span>
      </p>
      <details class="changes" onToggle={(event) => setTabled(event.currentTarget.open)}>
        <summary>The same as a table</summary>
        {isTabled && <TrendTable trend={trend} />}
      </details>
    </Card>
  );
}

/** To one significant figure. */
function roundedUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}

interface PlotProps {
  points: TrendPoint[];
  channel: string;
  title: string;
  /** The top of the scale, which starts at 0. */
  top: string;
  /** Each gives a height from 0 to 1. The first is the main one. */
  lines: ((figures: ChannelFigures) => number | null)[];
  words(figures: ChannelFigures): string;
  toneOf?(figures: ChannelFigures): string;
}

function Plot({ points, channel, title, top, lines, words, toneOf }: PlotProps) {
  const figures = points.map((point) => figuresOf(point, channel));
  const newest = figures.findLast(Boolean);
  const heights = lines.map((line) => figures.map((own) => (own ? line(own) : null)));
  const pathOf = (own: (number | null)[]) =>
    own
      .map((height, at) =>
        height === null
          ? ""
          : `${figures[at]?.follows && typeof own[at - 1] === "number" ? "L" : "M"}${at + 0.5} ${1 - height}`,
      )
      .join("");
  return (
    <figure>
      <figcaption>
        {title} <span class="quiet">{newest && `last: ${words(newest)}`}</span>
      </figcaption>
      {/* The table says the same to a keyboard and a screen reader. */}
      <div class="graph" aria-hidden="true" data-top={top}>
        <svg viewBox={`0 0 ${points.length} 1`} preserveAspectRatio="none" aria-hidden="true">
          {heights.map((own, line) => (
            <path key={line} class={line > 0 ? "p95" : undefined} d={pathOf(own)} />
          ))}
        </svg>
        {points.map(({ id, version, startedAt, isNewVersion, wasAccepted }, at) => {
          const [own, height] = [figures[at], heights[0]?.[at]];
          return (
            <a
              key={id}
              href={runPath(id)}
              tabIndex={-1}
              class={[isNewVersion && "version", wasAccepted && "accepted"].filter(Boolean).join(" ")}
              title={`${own ? words(own) : "Not called"}\nVersion ${version}, ${dateTime(startedAt)}`}
            >
              {own && typeof height === "number" && <i class={toneOf?.(own)} style={{ bottom: `${100 * height}%` }} />}
            </a>
          );
        })}
      </div>
    </figure>
  );
}

function TrendTable({ trend: { channels, points } }: { trend: Trend }) {
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {["Run", ...channels].map((head) => (
              <th key={head} scope="col">
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {points.toReversed().map((point) => (
            <tr key={point.id}>
              <th scope="row">
                <a href={runPath(point.id)}>{dateTime(point.startedAt)}</a>
                <p class="quiet">
                  {point.isNewVersion && "new "}version {point.version}
                  {point.wasAccepted && ", accepted as a baseline"}; {point.scope}
                </p>
              </th>
              {channels.map((channel) => {
                const own = figuresOf(point, channel);
                return (
                  <td key={channel}>
                    {own ? passesInWords(own) : "not called"}
                    <p class="quiet">{own && latencyInWords(own)}</p>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
