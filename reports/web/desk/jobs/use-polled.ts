import { useEffect } from "preact/hooks";
import { type Asked, useApi } from "../api.tsx";

const POLL_MS = 2000;

/** Not an event stream: a browser has only six connections to a host, and each open tab would hold one. */
export function usePolled<T>(...request: Parameters<typeof useApi>): Asked<T> {
  const asked = useApi<T>(...request);
  // Each answer arms the next question, so a slow service is never asked twice at once.
  useEffect(() => {
    if (asked.data === undefined && asked.error === undefined) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      if (asked.error === undefined) clearInterval(timer);
      asked.reload();
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [asked.data, asked.error]);
  return asked;
}
