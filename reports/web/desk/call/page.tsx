import type { ApiCall } from "../../../api/call.ts";
import { attemptNamed, turnsIn } from "../../../views/attempt-parts.ts";
import { placeIn } from "../../../views/call-order.ts";
import type { CallPageView } from "../../../views/call-page.ts";
import type { AttemptView } from "../../../views/call-view.ts";
import { callPath } from "../../../views/desk-paths.ts";
import { AttemptPanel } from "../../attempt-panel.tsx";
import { CallHead, CallNav } from "../../call-head.tsx";
import { type Download, PCAP_NOTE } from "../../downloads.tsx";
import { hrefOf, type Route, useRoute } from "../../use-route.ts";
import { apiUrl, Loaded, useApi } from "../api.tsx";
import { useTitle } from "../use-title.ts";
import { ACTION_KEYS, CallActions } from "./actions.tsx";
import { Beside } from "./beside.tsx";
import { orderHolding } from "./order.ts";
import { homeOf, Partners, RunLink } from "./partners.tsx";
import { useRecording } from "./use-recording.ts";

export function DeskCallPage({ id }: { id: string }) {
  const asked = useApi<ApiCall>(`/calls/${encodeURIComponent(id)}`);
  useTitle(asked.data?.view.call.label ?? "Call");
  return <Loaded asked={asked}>{({ view }) => <Call view={view} reload={asked.reload} />}</Loaded>;
}

function Call({ view, reload }: Pick<AttemptProps, "view" | "reload">) {
  const [route, setRoute] = useRoute();
  const { call, run, partners } = view;
  const attempt = attemptNamed(call, route.attempt);
  const order = orderHolding(call.id);
  const isBeside = Boolean(attempt && route.beside);
  const alone = { name: "This call alone", href: hrefOf({ ...route, beside: "" }) };
  const own = homeOf(run);
  return (
    <div class="call-page">
      <CallNav
        back={isBeside ? alone : (order ?? own)}
        place={order ? placeIn(order.ids, call.id) : view.place}
        hrefOfCall={callPath}
      >
        {attempt && <Partners partners={partners} route={route} />}
      </CallNav>
      {attempt && route.beside ? (
        <Beside
          key={`${route.beside} ${attempt.attempt}`}
          id={route.beside}
          left={{ view, attempt }}
          turn={route.turn}
        />
      ) : (
        <>
          <CallHead {...{ call, attempt }} agent={run.agent} hrefOfAttempt={(attempt) => hrefOf({ attempt })}>
            <RunLink run={run} />
          </CallHead>
          {attempt && (
            <Attempt key={attempt.attempt} {...{ view, attempt, route, setRoute, reload }} isListed={Boolean(order)} />
          )}
          {!attempt && <p class="empty">There is nothing to hear or read: no attempt of this call left a record.</p>}
        </>
      )}
    </div>
  );
}

interface AttemptProps {
  view: CallPageView;
  attempt: AttemptView;
  route: Route;
  setRoute(route: Route): void;
  reload(): void;
  /** The call is being followed along a list, which the run's next failure would lead out of. */
  isListed: boolean;
}

function Attempt({ view: { call, run, nextFailed }, attempt, route, setRoute, reload, isListed }: AttemptProps) {
  const turn = route.turn ? turnsIn(attempt)[Number(route.turn)] : undefined;
  const recording = useRecording(call.id, attempt, turn?.startMs);
  return (
    <AttemptPanel
      {...{ attempt, recording, route, setRoute }}
      downloads={downloadsOf(call.id, attempt)}
      actions={<CallActions {...{ call, run, attempt, turn, reload }} />}
      keys={{ "Stand it beside the first call offered": "b", ...ACTION_KEYS }}
      openNextFailed={nextFailed && !isListed ? () => location.assign(callPath(nextFailed)) : undefined}
    />
  );
}

function downloadsOf(callId: string, { audio, network, isMono }: AttemptView): Download[] {
  const ofCall = (name: string) => apiUrl(`/calls/${encodeURIComponent(callId)}/${name}`);
  return [
    {
      name: "Recording (WAV)",
      note: isMono ? "Both sides, in each channel." : "Caller left, agent right.",
      from: audio?.recording,
    },
    { name: "As the agent heard it (WAV)", note: "The same, with the caller after the line.", from: audio?.sent },
    { name: "Packets (pcap)", note: PCAP_NOTE, from: network?.pcap },
    { name: "Transcript (text)", note: "Every attempt, with its checks.", from: ofCall("transcript") },
    { name: "Call (JSON)", note: "The attempt that counts.", from: ofCall("report"), fileName: `${callId}.json` },
  ].filter(({ from }) => from);
}
