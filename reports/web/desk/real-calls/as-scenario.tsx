import { useState } from "preact/hooks";
import type { ApiScenario } from "../../../api/real-calls.ts";
import { Loaded, useApi } from "../api.tsx";

export function AsScenario({ callId }: { callId: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="card as-scenario" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Make it a scenario</summary>
      {isOpen && <Draft callId={callId} />}
    </details>
  );
}

function Draft({ callId }: { callId: string }) {
  const asked = useApi<ApiScenario>(`/calls/${encodeURIComponent(callId)}/scenario`);
  return (
    <Loaded asked={asked}>
      {({ id, yaml }) => (
        <>
          <p class="quiet">A caller who says the same again. It is exploratory, so it is reported and never gates.</p>
          <textarea readOnly aria-label="The scenario, as YAML" rows={12} value={yaml} />
          <p>
            <a download={`${id}.yaml`} href={`data:application/yaml;charset=utf-8,${encodeURIComponent(yaml)}`}>
              Download {id}.yaml
            </a>
            , and then <code>sidetone run {id}.yaml --agent AGENT</code>
          </p>
        </>
      )}
    </Loaded>
  );
}
