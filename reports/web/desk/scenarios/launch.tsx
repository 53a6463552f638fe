// From a check's forecast to its run's page. Nothing can be started before its calls and time have been shown.
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../rig/model/errors.ts";
import { isActive } from "../../../../rig/model/job.ts";
import { count, list, roughly } from "../../../../rig/model/wording.ts";
import type { ApiCheck, ApiForecast, ApiJob } from "../../../api/jobs.ts";
import type { ApiPack } from "../../../api/packs.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { apiUrl, Failure, post } from "../api.tsx";
import { JobRow } from "../jobs/job-row.tsx";

export function Launch({ check, pack }: { check: ApiCheck; pack: ApiPack }) {
  const [{ forecast, error }, setPlan] = useState<{ forecast?: ApiForecast; error?: string }>({});
  const [job, setJob] = useState<ApiJob | "asked">();
  const fail = (error: unknown) => {
    setJob(undefined);
    setPlan({ error: messageOf(error) });
  };
  // Again whenever the pack has been read again.
  useEffect(() => void post<ApiForecast>("/forecasts", check).then((forecast) => setPlan({ forecast }), fail), [pack]);

  const jobId = typeof job === "object" && job.id;
  useEffect(() => {
    if (!jobId) return;
    const events = new EventSource(apiUrl(`/jobs/${jobId}/events`));
    events.addEventListener("job", ({ data }) => {
      const latest: ApiJob = JSON.parse(data);
      const [runId] = latest.runIds;
      if (runId || !isActive(latest)) events.close();
      // So that Back does not come to a job that seems to be running for ever.
      setJob(runId ? undefined : latest);
      if (runId) location.assign(runPath(runId));
    });
    return () => events.close();
  }, [jobId]);

  const isBusy = job === "asked" || (job !== undefined && isActive(job));
  function start() {
    if (isBusy) return;
    setJob("asked");
    post<ApiJob>("/jobs", check).then(setJob, fail);
  }

  return (
    <div aria-live="polite">
      {error && <Failure message={error} />}
      {!forecast && !error && <p class="quiet">Counting the calls…</p>}
      {forecast && (
        <div class="forecast">
          <Forecast {...forecast} />
          <button type="button" class="primary" aria-disabled={isBusy} onClick={start}>
            Start {count(forecast.calls, "call")}
          </button>
        </div>
      )}
      {typeof job === "object" && <JobRow key={job.id} job={job} />}
    </div>
  );
}

function Forecast({ calls, lengthMs, isGuess, channels, baseline, baselineRunId = "", notes, chosen }: ApiForecast) {
  const remote = channels.filter(({ local }) => !local).map(({ name }) => name);
  const comparison = {
    stored: [
      "It will be compared with the baseline, ",
      <a key="run" href={runPath(baselineRunId)}>
        run {baselineRunId}
      </a>,
      ".",
    ],
    live: "It will be compared with a live baseline, called alongside.",
    missing: "No baseline has been accepted yet, so it will be compared with nothing.",
    none: "The project asks for no comparison.",
  };
  return (
    <div>
      <h3>
        {count(calls, "call")}, {isGuess ? "perhaps" : "about"} {roughly(lengthMs)}
      </h3>
      <p>
        {list(channels.map(({ name, calls }) => `${calls} on ${name}`))}. {comparison[baseline]}
      </p>
      <ul class="forecast-notes quiet">
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
      {remote.length > 0 && (
        <p class="notice">The calls on {list(remote)} leave this machine, and may be charged for.</p>
      )}
      {chosen && (
        <details>
          <summary>Why these {count(chosen.length, "scenario")}</summary>
          <ul>
            {chosen.map(({ scenario, why }) => (
              <li key={scenario}>
                <code>{scenario}</code> <span class="quiet">{why}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
