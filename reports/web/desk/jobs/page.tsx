import type { Page } from "../../../../rig/model/paging.ts";
import { count } from "../../../../rig/model/wording.ts";
import type { ApiJob, ApiSchedule } from "../../../api/jobs.ts";
import { JOB_NAMES } from "../../../views/job-words.ts";
import { dateTime } from "../../../views/phrases.ts";
import { Card } from "../../parts.tsx";
import { useRoute } from "../../use-route.ts";
import { Loaded } from "../api.tsx";
import { Pager, pagingOf } from "../pager.tsx";
import { useTitle } from "../use-title.ts";
import { JobRow } from "./job-row.tsx";
import { usePolled } from "./use-polled.ts";

const EXAMPLE = `schedules:
  nightly: { run: qualify, cron: "0 2 * * *", timeZone: Europe/London }`;

export function JobsPage() {
  useTitle("Jobs");
  const [route] = useRoute();
  const schedules = usePolled<Page<ApiSchedule>>("/schedules", { limit: 500 });
  const jobs = usePolled<Page<ApiJob>>("/jobs", pagingOf(route));
  return (
    <>
      <div class="page-head">
        <h1>Jobs</h1>
        <span class="quiet">What the service runs, one at a time</span>
      </div>
      <Card title="Schedules">
        <Loaded asked={schedules}>
          {({ items }) =>
            items.length > 0 ? (
              <ul class="rows">
                {items.map((schedule) => (
                  <ScheduleRow key={schedule.name} {...schedule} />
                ))}
              </ul>
            ) : (
              <div class="empty">
                Nothing runs by itself. To qualify each night, add this to the project file and start the service again:
                <pre class="snippet">{EXAMPLE}</pre>
              </div>
            )
          }
        </Loaded>
      </Card>
      <Card title="All jobs" note="Newest first">
        <Loaded asked={jobs}>
          {({ items, total }) => (
            <>
              <ul class="rows">
                {items.map((job) => (
                  <li key={job.id}>
                    <JobRow job={job} />
                  </li>
                ))}
              </ul>
              {total === 0 && (
                <p class="empty">
                  The service has run nothing yet. Start a check from <a href="/scenarios">Scenarios</a>.
                </p>
              )}
              <Pager route={route} total={total} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}

function ScheduleRow({
  name,
  kind,
  cron,
  timeZone,
  description,
  nextAt,
  current,
  last,
  skipped,
  lastSkippedAt,
}: ApiSchedule) {
  const inZone = (iso: string) =>
    new Date(iso).toLocaleString("en-GB", { timeZone, dateStyle: "full", timeStyle: "short" });
  return (
    <li class="schedule">
      <div>
        <h3>{name}</h3>
        <p class="quiet">
          {JOB_NAMES[kind]} · <span title={cron}>{description}</span>
        </p>
        <p>Next: {nextAt ? `${inZone(nextAt)}, ${timeZone}` : "never"}</p>
        {lastSkippedAt && (
          <p class="notice">
            {count(skipped, "turn")} skipped, as the one before had not ended. The last was due{" "}
            {dateTime(lastSkippedAt)}.
          </p>
        )}
      </div>
      <div>
        {current && <JobRow key={current.id} job={current} />}
        {last ? <JobRow job={last} /> : <p class="quiet">It has no result yet.</p>}
      </div>
    </li>
  );
}
