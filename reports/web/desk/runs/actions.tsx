// Accepting and comparing, which several pages offer.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../../rig/model/errors.ts";
import type { ApiComparisonSummary } from "../../../api/comparisons.ts";
import { comparisonPath } from "../../../views/desk-paths.ts";
import { Failure, post } from "../api.tsx";

function useAction() {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  function start(work: () => Promise<unknown>): void {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({}),
      (error) => setState({ error: messageOf(error) }),
    );
  }
  return { ...state, start };
}

interface AcceptProps {
  runId: string;
  weaknesses: string[];
  /** The baseline until now. */
  replaces?: string;
  onAccepted(): void;
}

export function Accept({ runId, weaknesses, replaces, onAccepted }: AcceptProps) {
  const { isBusy, error, start } = useAction();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const note = new FormData(event.currentTarget as HTMLFormElement).get("note");
    start(() => post(`/runs/${encodeURIComponent(runId)}/accept`, { note }).then(onAccepted));
  };
  return (
    <details class="accept">
      <summary class="listen">Accept as the baseline</summary>
      <form onSubmit={submit}>
        <p>
          Later runs will be compared with {runId}
          {replaces && `, in place of ${replaces}`}.
        </p>
        {weaknesses.map((weakness) => (
          <p key={weakness} class="notice">
            {weakness}
          </p>
        ))}
        <div class="links">
          <input name="note" aria-label="Note" placeholder="Why this run? (optional)" autocomplete="off" />
          <button type="submit" class="primary" aria-busy={isBusy}>
            Accept
          </button>
        </div>
        {error && <Failure message={error} />}
      </form>
    </details>
  );
}

/** Stores a comparison, and opens it. */
export function Compare(props: { baselineRunId: string; candidateRunId: string; children: ComponentChildren }) {
  const { children, ...sides } = props;
  const { isBusy, error, start } = useAction();
  const compare = async () =>
    location.assign(comparisonPath((await post<ApiComparisonSummary>("/comparisons", sides)).id));
  return (
    <>
      <button type="button" aria-busy={isBusy} onClick={() => start(compare)}>
        {isBusy ? "Comparing…" : children}
      </button>
      {error && <Failure message={error} />}
    </>
  );
}
