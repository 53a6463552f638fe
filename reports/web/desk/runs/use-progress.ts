import { useEffect, useRef, useState } from "preact/hooks";
import type { ApiRunProgress } from "../../../api/runs.ts";
import { apiUrl } from "../api.tsx";

/** Follows a run, if one is given. `onNews` is called when there is more of it to ask for. */
export function useProgress(runId: string | undefined, onNews: () => void): ApiRunProgress | undefined {
  const [progress, setProgress] = useState<ApiRunProgress>();
  const latest = useRef(onNews);
  latest.current = onNews;
  useEffect(() => {
    if (!runId) return;
    let seen = "";
    let events: EventSource | undefined;
    const open = () => {
      events = new EventSource(apiUrl(`/runs/${encodeURIComponent(runId)}/events`));
      events.addEventListener("progress", ({ data }) => {
        const now: ApiRunProgress = JSON.parse(data);
        if (now.status !== "running") events?.close();
        setProgress(now);
        if (seen !== now.status + now.revision) latest.current();
        seen = now.status + now.revision;
      });
    };
    // A browser keeps only six connections to a host, so a tab that is out of sight gives up its own.
    const follow = () => (document.hidden ? events?.close() : open());
    follow();
    document.addEventListener("visibilitychange", follow);
    return () => {
      document.removeEventListener("visibilitychange", follow);
      events?.close();
    };
  }, [runId]);
  return progress;
}
