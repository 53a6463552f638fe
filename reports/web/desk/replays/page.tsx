import type { ChannelSummary } from "../../../../rig/model/agent.ts";
import type { ApiReplay } from "../../../api/replays.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { dateTime } from "../../../views/phrases.ts";
import { skipWords, sourceWords } from "../../../views/replay-words.ts";
import { Address, Card, Icon } from "../../parts.tsx";
import { hrefOf } from "../../use-route.ts";
import { Loaded, useApi } from "../api.tsx";
import { useTitle } from "../use-title.ts";
import { Turns } from "./turns.tsx";

export function ReplayPage({ id }: { id: string }) {
  const path = `/replays/${encodeURIComponent(id)}`;
  const asked = useApi<ApiReplay>(path);
  useTitle(`Replay ${id}`);
  return (
    <Loaded asked={asked}>
      {({ view }) => {
        const [lead, ...others] = view.headline.split("; ");
        return (
          <div class="replay">
            <p class="quiet">
              <a href="/replays">Replays</a> · {id} · <time dateTime={view.startedAt}>{dateTime(view.startedAt)}</time>
            </p>
            <h1>
              <Icon mark={view.verdict} /> {lead}
            </h1>
            <p class="quiet">{others.join(" · ")}</p>
            {view.withheld.map((note) => (
              <p key={note} class="notice">
                {note}
              </p>
            ))}
            <div class="replay-columns">
              <Turns path={`${path}/turns`} counts={view.counts} />
              <Facts {...view} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function Facts({ sources, agent, skips, cannotSee }: ApiReplay["view"]) {
  const addresses = (channels: ChannelSummary[]) =>
    channels.map((channel) => (
      <p key={channel.name}>
        <Address {...channel} />
      </p>
    ));
  return (
    <div>
      <Card title="What was replayed">
        <ul class="rows">
          {sources.map((source) => (
            <li key={source.runId}>
              <h3>Source</h3>
              <a
                href={
                  source.origin === "imported" ? `/real-calls${hrefOf({ run: source.runId })}` : runPath(source.runId)
                }
              >
                {sourceWords(source)}
              </a>
              {source.origin === "simulated" && addresses(source.channels)}
            </li>
          ))}
          <li>
            <h3>Today</h3>
            {agent.name} {agent.version}
            {addresses(agent.channels)}
          </li>
        </ul>
      </Card>
      {skips.length > 0 && (
        <Card title="Skipped turns" note="Outside the pass rate">
          <ul class="rows">
            {skips.map((each) => (
              <li key={each.skip}>
                <b>{each.turns}</b> {skipWords(each)}
              </li>
            ))}
          </ul>
        </Card>
      )}
      <Card title="What a replay cannot see">
        <ul class="rows">
          {cannotSee.map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
      </Card>
    </div>
  );
}
