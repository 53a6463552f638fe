import { useState } from "preact/hooks";
import { messageOf } from "../../../../rig/model/errors.ts";
import type { Page } from "../../../../rig/model/paging.ts";
import type { ApiJob } from "../../../api/jobs.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { JOB_NAMES, jobState } from "../../../views/job-words.ts";
import { Failure, post } from "../api.tsx";
import { usePolled } from "./use-polled.ts";

/** Oldest first, so the one that is running leads. */
function useActiveJobs(): ApiJob[] {
  return usePolled<Page<ApiJob>>("/jobs", { status: "active" }).data?.items.toReversed() ?? [];
}

/** For the desk's header. */
export function RunningNow() {
  const [job, ...behind] = useActiveJobs();
  if (!job) return null;
  const [runId] = job.kind === "qualify" || job.kind === "import" ? [] : job.runIds;
  return (
    <a class="running-now end" href={runId ? runPath(runId) : "/jobs"}>
      <span class="pulse" aria-hidden="true" />
      {job.status === "running" ? "Running now" : "In line"}: {JOB_NAMES[job.kind].toLowerCase()}
      <span class="quiet">
        {job.status === "running" && jobState(job).state}
        {behind.length > 0 && ` · ${behind.length} waiting`}
      </span>
    </a>
  );
}

export function CancelJob({ job, label = "Cancel" }: { job: ApiJob; label?: string }) {
  const [{ isAsked, error }, setState] = useState<{ isAsked?: boolean; error?: string }>({});
  const isCancelling = Boolean(isAsked || job.cancelRequested);
  function cancel() {
    if (isCancelling) return;
    setState({ isAsked: true });
    post(`/jobs/${job.id}/cancel`).catch((error) => setState({ error: messageOf(error) }));
  }
  return (
    <>
      {/* A disabled button would drop the keyboard's focus. */}
      <button type="button" aria-disabled={isCancelling} title="Calls that have finished are kept" onClick={cancel}>
        {isCancelling ? "Cancelling…" : label}
      </button>
      {error && <Failure message={error} />}
    </>
  );
}

/** Nothing, unless a service is making this run. */
export function CancelRun({ runId }: { runId: string }) {
  const job = useActiveJobs().find(({ runIds }) => runIds.includes(runId));
  return job ? <CancelJob job={job} label={job.kind === "qualify" ? "Cancel qualification" : "Cancel run"} /> : null;
}
