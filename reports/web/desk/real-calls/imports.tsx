import type { ApiImports } from "../../../api/real-calls.ts";
import { dateTime } from "../../../views/phrases.ts";
import { Card, Tag } from "../../parts.tsx";
import { hrefOf, type Route } from "../../use-route.ts";

export function Imports({ items, total, route }: ApiImports & { route: Route }) {
  return (
    <Card title="Imports" note={total > items.length ? `The last ${items.length} of ${total}` : undefined}>
      <ul class="rows real-imports">
        {items.map(({ id, startedAt, status, pack, agent, verdicts, refused }) => (
          <li key={id} class={id === route.run ? "chosen" : undefined}>
            <a class="title" href={hrefOf({ run: id })} aria-current={id === route.run}>
              {dateTime(startedAt)} · {pack}
            </a>{" "}
            {status !== "finished" && <Tag>unfinished</Tag>}
            <p class="quiet">
              {[
                ...Object.entries(verdicts).flatMap(([verdict, calls]) => (calls ? `${calls} ${verdict}` : [])),
                `${agent.name} ${agent.version}`,
              ].join(" · ")}
            </p>
            {refused.length > 0 && (
              <details>
                <summary>{refused.length} could not be imported</summary>
                {refused.map(({ source, reason }, at) => (
                  <p key={at} class="quiet">
                    <b>{source}</b>: {reason}
                  </p>
                ))}
              </details>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
