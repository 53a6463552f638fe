import { count } from "../../../../rig/model/wording.ts";
import type { ApiReplays } from "../../../api/replays.ts";
import { replayPath } from "../../../views/desk-paths.ts";
import { dateTime } from "../../../views/phrases.ts";
import { Card, Icon, Tag } from "../../parts.tsx";
import { Loaded, useApi } from "../api.tsx";
import { useTitle } from "../use-title.ts";
import { Reassessments } from "./reassessments.tsx";

const MAX_LISTED = 100;

export function ReplayListPage() {
  const asked = useApi<ApiReplays>("/replays", { limit: MAX_LISTED });
  useTitle("Replays");
  return (
    <>
      <div class="page-head">
        <h1>Replays</h1>
        <span class="quiet">
          Stored and real callers, said again to today's agent. They are in no figure of the runs.
        </span>
      </div>
      <Loaded asked={asked}>
        {({ items }) =>
          items.length === 0 ? (
            <section class="card empty real-empty" aria-label="No replays">
              <h2>Nothing has been replayed</h2>
              <p>Replay a run or an import, to see each turn in which the agent's words or tools have changed.</p>
              <code>sidetone replay latest --agent AGENT.yaml</code>
            </section>
          ) : (
            <Card title="Newest first" note={items.length === MAX_LISTED ? `The last ${MAX_LISTED}` : undefined}>
              {items.map(Row)}
            </Card>
          )
        }
      </Loaded>
      <Reassessments />
    </>
  );
}

function Row(replay: ApiReplays["items"][number]) {
  const { id, startedAt, status, verdict, pack, agent, channels, calls, callsThatDiffer, replayedTurns } = replay;
  const differing =
    callsThatDiffer > 0 ? `${callsThatDiffer} of ${count(calls, "call")} changed` : count(calls, "call");
  return (
    <a key={id} class="call-row queue-row" href={replayPath(id)}>
      <Icon mark={verdict} />
      <span>
        <strong>
          {agent.name} {agent.version}
        </strong>{" "}
        {agent.local && <Tag>LOCAL</Tag>} <Tag tone="channel">{channels.join(", ")}</Tag>{" "}
        {status !== "finished" && <Tag>unfinished</Tag>}
        <span class="quiet reason">
          {pack} · {differing} · {count(replayedTurns, "replayed turn")}
        </span>
      </span>
      <small class="quiet">
        <time dateTime={startedAt}>{dateTime(startedAt)}</time>
      </small>
    </a>
  );
}
