import { useLayoutEffect, useRef } from "preact/hooks";
import type { PageData } from "../views/page-data.ts";
import { dateTime } from "../views/phrases.ts";
import { CallPage } from "./call-page.tsx";
import { ComparisonSection } from "./comparison.tsx";
import { RunConclusion } from "./conclusion.tsx";
import { GateSection } from "./gate.tsx";
import { Brand } from "./parts.tsx";
import { ReportCalls } from "./report-calls.tsx";
import { RunReviewsCard } from "./reviews.tsx";
import { RunPage, RunPins } from "./run-page.tsx";
import { useRoute } from "./use-route.ts";

export function App({ data }: { data: PageData }) {
  const [route, setRoute] = useRoute();
  const { run, calls } = data;
  const call = calls.find(({ id }) => id === route.call);
  const overview = useRef({ route, scrollY: 0 });
  if (!route.call) overview.current.route = route;

  // Coming back from a call returns to the same place in the list.
  useLayoutEffect(() => {
    scrollTo(0, call ? 0 : overview.current.scrollY);
    if (call) return;
    const remember = () => (overview.current.scrollY = scrollY);
    addEventListener("click", remember);
    return () => removeEventListener("click", remember);
  }, [call]);

  return (
    <>
      <header class="top">
        <Brand href="#status=" />
        <span>
          <strong>
            {run.agent.name} {run.agent.version}
          </strong>
          <span class="quiet"> · {run.pack}</span>
        </span>
        <span class="quiet end">{dateTime(run.startedAt)}</span>
      </header>
      <main>
        {route.call && !call && <p class="notice">This report holds no call “{route.call}”.</p>}
        {call ? (
          <CallPage {...{ data, call, route, setRoute }} back={{ ...overview.current.route, call: "" }} />
        ) : (
          <>
            {data.gate && <GateSection gate={data.gate} runId={run.id} />}
            {run.comparison && (
              <ComparisonSection
                view={run.comparison}
                holds={(callId) => calls.some(({ id }) => id === callId)}
                isUnderGate={Boolean(data.gate)}
              />
            )}
            <RunConclusion run={run} />
            <RunPage run={run} reviews={data.reviews && <RunReviewsCard {...data.reviews} />}>
              <ReportCalls {...{ data, route, setRoute }} />
            </RunPage>
          </>
        )}
      </main>
      <footer class="quiet">
        <RunPins run={run} />
      </footer>
    </>
  );
}
