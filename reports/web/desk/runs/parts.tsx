import type { CallPair } from "../../../views/call-pairs.ts";
import { besidePath, runPath } from "../../../views/desk-paths.ts";
import { dateTime, timeAgo } from "../../../views/phrases.ts";
import type { RunMention } from "../../../views/run-outline.ts";
import { Tag } from "../../parts.tsx";
import { Loaded } from "../api.tsx";

export const KIND_NAMES = {
  run: "plain run",
  quick: "quick check",
  full: "full check",
  sweep: "sweep",
  "live-baseline": "live baseline",
};

/** For a page that waits for digests, which can take long enough to need explaining. */
export function WhenRead<T>(props: Parameters<typeof Loaded<T>>[0]) {
  const { data, error } = props.asked;
  return (
    <>
      <Loaded {...props} />
      {data === undefined && !error && (
        <p class="reading quiet">The service is reading runs that are new to it, which it does only once.</p>
      )}
    </>
  );
}

export function Ago({ at }: { at: string }) {
  return (
    <time dateTime={at} title={dateTime(at)}>
      {timeAgo(at, new Date())}
    </time>
  );
}

/** "version 2.3.1, 3 hours ago". */
export function RunLink({ run: { id, agent, startedAt } }: { run: RunMention }) {
  return (
    <a href={runPath(id)} title={`Run ${id}`}>
      version {agent.version}, <Ago at={startedAt} />
    </a>
  );
}

export function RunTags({
  run: { kind, status },
  isBaseline,
}: {
  run: Pick<RunMention, "kind" | "status">;
  isBaseline?: boolean;
}) {
  return (
    <>
      {isBaseline && <Tag tone="channel">baseline</Tag>} {kind !== "run" && <Tag>{KIND_NAMES[kind]}</Tag>}{" "}
      {(status === "stopped" || status === "interrupted") && <Tag>{status}</Tag>}
    </>
  );
}

export function Beside({ pair, label }: { pair: CallPair; label?: string }) {
  const href = besidePath(pair.baseline, pair.candidate);
  return (
    <a class="listen" href={href} aria-label={label && `Side by side: ${label}`}>
      Side by side →
    </a>
  );
}

export function NoRuns() {
  return (
    <section class="card first-steps">
      <h1>No run is stored yet</h1>
      <p>Nothing has been checked, so there is nothing to report. A run appears here as soon as it starts.</p>
      <dl>
        <dt>Call your agent</dt>
        <dd>
          <code>sidetone run PACK --agent AGENT.yaml</code>, or <a href="/scenarios">start a check</a>
        </dd>
        <dt>Try a ready-made one</dt>
        <dd>
          <code>sidetone demo</code>
        </dd>
        <dt>Expected runs here?</dt>
        <dd>
          Give <code>sidetone serve</code> the same <code>--data</code> as the runs had
        </dd>
      </dl>
    </section>
  );
}
