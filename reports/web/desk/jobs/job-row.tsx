import { isActive } from "../../../../rig/model/job.ts";
import type { ApiJob } from "../../../api/jobs.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { JOB_NAMES, jobState } from "../../../views/job-words.ts";
import { dateTime, timeAgo } from "../../../views/phrases.ts";
import { Icon, Tag } from "../../parts.tsx";
import { CancelJob } from "./controls.tsx";

export function JobRow({ job }: { job: ApiJob }) {
  const { kind, status, schedule, pack, agent, runIds, message, createdAt, endedAt = createdAt } = job;
  const { mark, state } = jobState(job);
  return (
    <div class="job">
      {status === "running" ? <span class="pulse" aria-hidden="true" /> : <Icon mark={mark} />}
      <div>
        <strong>{JOB_NAMES[kind]}</strong> {pack && `of ${pack} on ${agent}`} {schedule && <Tag>{schedule}</Tag>}
        <p>
          <span class={`state ${mark}`}>{state}</span> {status !== "failed" && <span class="quiet">{message}</span>}
        </p>
        {status === "failed" && <pre class="notice error">{message}</pre>}
        <p class="job-runs">
          {kind === "import"
            ? runIds.length > 0 && <a href="/real-calls">Real calls</a>
            : runIds.map((id) => (
                <a key={id} href={runPath(id)}>
                  Run {id}
                </a>
              ))}
        </p>
      </div>
      <div>
        {isActive(job) ? (
          <CancelJob job={job} />
        ) : (
          <time class="quiet" dateTime={endedAt} title={dateTime(endedAt)}>
            {timeAgo(endedAt, new Date())}
          </time>
        )}
      </div>
    </div>
  );
}
