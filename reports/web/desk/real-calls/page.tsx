import type { ApiImports, ApiRealCalls, ApiRecurringFailures } from "../../../api/real-calls.ts";
import { MASKING_NOTE } from "../../../views/real-calls.ts";
import { useRoute } from "../../use-route.ts";
import { Loaded, useApi } from "../api.tsx";
import { pagingOf } from "../pager.tsx";
import { Reassessments } from "../replays/reassessments.tsx";
import { useTitle } from "../use-title.ts";
import { Calls } from "./calls.tsx";
import { Failures } from "./failures.tsx";
import { Imports } from "./imports.tsx";

export function RealCallsPage() {
  const [route, setRoute] = useRoute();
  const { run, pack, form, search, verdict, requirement } = route;
  const imports = useApi<ApiImports>("/imports");
  const failures = useApi<ApiRecurringFailures>("/real-calls/failures", { run, form, search, limit: 500 });
  const filters = { run, pack, form, search, verdict, requirement };
  const calls = useApi<ApiRealCalls>("/real-calls", { ...filters, ...pagingOf(route) });
  const chosen = failures.data?.items.find((each) => each.requirement === requirement && each.pack === pack);
  useTitle("Real calls");
  return (
    <>
      <div class="page-head">
        <h1>Real calls</h1>
        <span class="quiet">They are in no figure of simulated calls. {MASKING_NOTE}</span>
      </div>
      <Loaded asked={imports}>
        {(list) =>
          list.total === 0 ? (
            <section class="card empty real-empty" aria-label="No real calls">
              <h2>No real call has been imported</h2>
              <p>Bring in recordings, SIP captures or transcripts. A pack's general requirements will assess them.</p>
              <code>sidetone import FOLDER --pack PACK</code>
            </section>
          ) : (
            <div class="real-calls">
              <Failures asked={failures} route={route} chosen={chosen} />
              <Calls asked={calls} title={chosen?.title ?? requirement} {...{ route, setRoute }} />
              <Imports {...list} route={route} />
            </div>
          )
        }
      </Loaded>
      {run && <Reassessments runId={run} />}
    </>
  );
}
