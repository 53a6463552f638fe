import type { Counts } from "../views/conclusion.ts";
import { STATUS_NOTES } from "../views/phrases.ts";
import type { RunView } from "../views/run-view.ts";
import { Address, Icon } from "./parts.tsx";

export function RunConclusion({ run, statusNote = STATUS_NOTES[run.status] }: { run: RunView; statusNote?: string }) {
  const { verdict, headline, others, counts } = run.conclusion;
  const note = [statusNote ?? [], run.absences].flat().join(" ");
  return (
    <section class="conclusion">
      <div>
        <p class={`verdict ${verdict}`}>
          <Icon mark={verdict} /> {verdict}
          {run.choice && " (quick)"}
        </p>
        <h1>{headline}</h1>
        <p class="quiet">{others.join(" · ")}</p>
        <Shares counts={counts} />
        {note && <p class="notice">{note}</p>}
      </div>
      <Addresses run={run} />
    </section>
  );
}

export function Shares({ counts: { passed, failed, inconclusive, error, neverRun } }: { counts: Counts }) {
  return (
    <div class="shares" aria-hidden="true">
      {Object.entries({ passed, failed, inconclusive, error, "never-run": neverRun }).map(
        ([status, calls]) => calls > 0 && <span key={status} class={status} style={{ flexGrow: calls }} />,
      )}
    </div>
  );
}

export function Addresses({ run }: { run: RunView }) {
  return (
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
  );
}
