import type { ApiCall } from "../../../api/call.ts";
import type { CallPageView } from "../../../views/call-page.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { markName } from "../../../views/phrases.ts";
import { AttemptPanel } from "../../attempt-panel.tsx";
import { Icon } from "../../parts.tsx";
import { useRoute } from "../../use-route.ts";
import { Loaded, useApi } from "../api.tsx";
import { useTitle } from "../use-title.ts";
import { CallActions } from "./actions.tsx";

export function DeskCallPage({ id }: { id: string }) {
  const asked = useApi<ApiCall>(`/calls/${encodeURIComponent(id)}`);
  useTitle(asked.data?.view.call.label ?? "Call");
  return <Loaded asked={asked}>{({ view }) => <Call {...view} />}</Loaded>;
}

function Call({ call, run }: CallPageView) {
  const [route, setRoute] = useRoute();
  const attempt = call.attempts.find((each) => String(each.attempt) === route.attempt) ?? call.attempts.at(-1);
  const turn = attempt?.moments.filter((each) => each.type === "turn").find(({ index }) => `${index}` === route.turn);
  return (
    <>
      <section class="call-head">
        <h1>
          <Icon mark={call.status} /> {call.label}
        </h1>
        <a href={runPath(run.id)}>Run {run.id}</a>
        <p class={`outcome ${call.status}`}>
          <strong>{markName(call.status)}</strong> {call.reason}
        </p>
      </section>
      {attempt && (
        <AttemptPanel
          attempt={attempt}
          pcapId=""
          actions={<CallActions {...{ call, run, attempt, turn }} />}
          turn={turn?.index}
          onTurn={(index) => setRoute({ ...route, turn: index?.toString() })}
          onPastLastFailure={() => {}}
        />
      )}
    </>
  );
}
