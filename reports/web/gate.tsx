import type { GateView } from "../views/gate.ts";
import { callFragment } from "../views/phrases.ts";
import { Banner, Reason } from "./decision.tsx";
import { Card, Icon } from "./parts.tsx";

/** The whole qualification. Each of its runs has a page, and `runId` is this one's. */
export function GateSection({ gate, runId }: { gate: GateView; runId: string }) {
  return (
    <>
      <Banner {...gate} title="Verdict" note={gate.subject}>
        {gate.alerts.map((alert) => (
          <p key={alert} class="notice">
            {alert}
          </p>
        ))}
        {gate.reasons.map((reason) => (
          <Reason
            key={`${reason.runId} ${reason.title} ${reason.detail}`}
            {...reason}
            href={reason.callId && reason.runId === runId ? callFragment(reason.callId) : reason.href}
          />
        ))}
      </Banner>
      <Card title="The gate">
        {gate.runs.map(({ label, page, rules, notes, ...run }) => (
          <div key={label} class="gated">
            {gate.runs.length > 1 && (
              <h3>
                {page && run.runId !== runId ? <a href={page}>{label}</a> : label}
                {run.runId === runId && <span class="quiet"> · this page</span>}
              </h3>
            )}
            <ul>
              {rules.map(({ mark, name, found }, index) => (
                <li key={index}>
                  <Icon mark={mark} /> {name}
                  {found && <span class="quiet">: {found}</span>}
                </li>
              ))}
              {notes.map((note) => (
                <li key={note} class="quiet">
                  <Icon mark="not-applicable" /> {note}
                </li>
              ))}
            </ul>
          </div>
        ))}
      </Card>
    </>
  );
}
