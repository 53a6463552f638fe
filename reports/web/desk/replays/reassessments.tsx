import { count } from "../../../../rig/model/wording.ts";
import type { ApiReassessments } from "../../../api/replays.ts";
import { callPath, runPath } from "../../../views/desk-paths.ts";
import { dateTime } from "../../../views/phrases.ts";
import type { MoveGroup, ReassessmentView } from "../../../views/reassessment.ts";
import { Card, Icon } from "../../parts.tsx";
import { hrefOf } from "../../use-route.ts";
import { useApi } from "../api.tsx";

const MAX_LISTED = 10;

/** Those of one run, or the newest of all. With none, it shows nothing. */
export function Reassessments({ runId }: { runId?: string }) {
  const { items = [], total = 0 } =
    useApi<ApiReassessments>("/reassessments", { run: runId, limit: MAX_LISTED }).data ?? {};
  if (total === 0) return null;
  return (
    <div class="reassessments">
      <Card title="Reassessed" note={total > items.length ? `The newest ${items.length} of ${total}` : undefined}>
        {items.map((view, index) => (
          <details key={`${view.runId} ${view.at}`} open={index === 0}>
            <summary>
              <Icon mark={view.mark} /> <strong>{view.headline}</strong>{" "}
              <time class="quiet" dateTime={view.at}>
                {dateTime(view.at)}
              </time>
            </summary>
            <Body {...view} isOnItsPage={runId !== undefined} />
          </details>
        ))}
      </Card>
    </div>
  );
}

function Body({ runId, isImport, facts, groups, kept, isOnItsPage }: ReassessmentView & { isOnItsPage: boolean }) {
  const home = isImport ? `/real-calls${hrefOf({ run: runId })}` : runPath(runId);
  return (
    <>
      {facts.map(({ label, text }, index) => (
        <p key={label}>
          <span class="quiet">{label}:</span> {index === 0 && !isOnItsPage ? <a href={home}>{text}</a> : text}
        </p>
      ))}
      {kept.map((line) => (
        <p key={line}>
          <span class="quiet">Not reassessed:</span> {line}
        </p>
      ))}
      {groups.map((group) => (
        <Group key={group.title} {...group} />
      ))}
    </>
  );
}

function Group({ mark, title, total, calls }: MoveGroup) {
  return (
    <details class="moved">
      <summary>
        <Icon mark={mark} /> {title} <span class="quiet">{count(total, "call")}</span>
      </summary>
      {calls.map(({ callId, label, verdict, reason, turn, heard }) => (
        <a key={callId} class="moved-call" href={callPath(callId, turn)}>
          <strong>{label}</strong> <span class="quiet">{verdict}</span>
          <small>{reason}</small>
          {heard && (
            <small class="quiet">
              Heard then: “{heard.was}” Heard now: “{heard.is}”
            </small>
          )}
        </a>
      ))}
      {total > calls.length && <p class="quiet">And {total - calls.length} more.</p>}
    </details>
  );
}
