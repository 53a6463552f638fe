import { count, percent } from "../../../../rig/model/wording.ts";
import type { ApiRecurringFailures } from "../../../api/real-calls.ts";
import { callPath } from "../../../views/desk-paths.ts";
import { Card, Icon, Tag } from "../../parts.tsx";
import { hrefOf, type Route } from "../../use-route.ts";
import { type Asked, Loaded } from "../api.tsx";

type Failure = ApiRecurringFailures["items"][number];

interface Props {
  asked: Asked<ApiRecurringFailures>;
  route: Route;
  chosen?: Failure;
}

export function Failures({ asked, route, chosen }: Props) {
  return (
    <Card title="Recurring failures" note="Critical first, then the most widespread">
      <Loaded asked={asked}>
        {({ items }) =>
          items.length === 0 ? (
            <p class="empty">No check failed in these calls. An inconclusive call says what could not be decided.</p>
          ) : (
            <ul class="rows real-failures">
              {items.map((failure) => {
                const { pack, requirement, title, critical, calls, ofCalls, decidedCalls, example } = failure;
                const href = hrefOf({ ...route, pack, requirement, verdict: "", page: "" });
                return (
                  <li key={`${pack} ${requirement}`} class={failure === chosen ? "chosen" : undefined}>
                    <Icon mark="failed" />
                    <div>
                      <a class="title" href={href} aria-current={failure === chosen}>
                        {title}
                      </a>{" "}
                      {critical && <Tag tone="critical">critical</Tag>}
                      <p>
                        <b>{calls.toLocaleString("en")}</b> of {count(decidedCalls, "call")}{" "}
                        <span class="quiet">
                          ({percent(calls / decidedCalls)})
                          {ofCalls > decidedCalls && ` · not decided in ${ofCalls - decidedCalls} more`} · {pack}
                        </span>
                      </p>
                      <svg class="real-share failed" aria-hidden="true">
                        <rect width={percent(calls / decidedCalls)} height="100%" />
                      </svg>
                      <p class="quiet">{example.reason}</p>
                      <a href={callPath(example.callId, example.turn ?? undefined)}>Open {example.source}</a>
                    </div>
                  </li>
                );
              })}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
