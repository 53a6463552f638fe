import type { CallView } from "../views/call-view.ts";
import { type PageData, pcapId, recordingId } from "../views/page-data.ts";
import { callFragment, markName } from "../views/phrases.ts";
import { AttemptPanel } from "./attempt-panel.tsx";
import { Address, Icon, Tag } from "./parts.tsx";
import type { LoadSound } from "./sound.ts";
import { useKeys } from "./use-keys.ts";
import { hrefOf, type Route } from "./use-route.ts";

interface Props {
  data: PageData;
  call: CallView;
  route: Route;
  back: Route;
  setRoute(route: Route): void;
  loadSound: LoadSound;
}

export function CallPage({ data: { calls, waveforms }, call, route, back, setRoute, loadSound }: Props) {
  const at = calls.indexOf(call);
  const [previous, next] = [calls[at - 1], calls[at + 1]];
  const open = (other?: CallView) => other && location.assign(callFragment(other.id));
  useKeys({ n: () => open(next), p: () => open(previous), Escape: () => location.assign(hrefOf(back)) });

  const attempt = call.attempts.find((each) => String(each.attempt) === route.attempt) ?? call.attempts.at(-1);
  const id = attempt ? recordingId(call.id, attempt.attempt) : "";
  const format = waveforms[id]?.embedded;
  const status = attempt?.verdict ?? call.status;
  return (
    <>
      <nav class="call-nav">
        <a href={hrefOf(back)}>← All calls</a>
        <span class="quiet end">
          {at + 1} of {calls.length}
        </span>
        {previous && <a href={callFragment(previous.id)}>Previous</a>}
        {next && <a href={callFragment(next.id)}>Next</a>}
      </nav>
      <section class="call-head">
        <h1>
          <Icon mark={status} /> {call.key.scenario}
        </h1>
        <p>
          {call.critical && <Tag tone="critical">critical</Tag>} <Tag tone="channel">{call.key.channel}</Tag>{" "}
          <Tag>{call.key.style}</Tag> <Tag>{call.key.line}</Tag>{" "}
          {call.key.repeat > 1 && <Tag>repeat {call.key.repeat}</Tag>} <Address {...call.channel} />
        </p>
        <p class="quiet">{[call.situation, call.ideal && `Ideal: ${call.ideal}`].filter(Boolean).join(" · ")}</p>
        <p class={`outcome ${status}`}>
          <strong>{markName(status)}</strong> {attempt?.reason ?? call.reason}{" "}
          {attempt?.cause && <Tag>cause: {attempt.cause}</Tag>}
        </p>
        {[...call.interruptions, ...(attempt?.removal ? [attempt.removal] : [])].map((note) => (
          <p key={note} class="notice">
            {note}
          </p>
        ))}
      </section>
      {call.attempts.length > 1 && (
        <nav class="tabs" aria-label="Attempts">
          {call.attempts.map((each) => (
            <a
              key={each.attempt}
              aria-current={each === attempt}
              href={hrefOf({ call: call.id, attempt: String(each.attempt) })}
            >
              <Icon mark={each.verdict} /> Attempt {each.attempt}{" "}
              {each === call.attempts.at(-1) && <small>counts</small>}
            </a>
          ))}
        </nav>
      )}
      {attempt && (
        <AttemptPanel
          key={id}
          attempt={attempt}
          waveform={waveforms[id]}
          load={format && (() => loadSound(id, format))}
          pcapId={pcapId(call.id, attempt.attempt)}
          turn={route.turn ? Number(route.turn) : undefined}
          onTurn={(turn) => setRoute({ ...route, turn: turn?.toString() })}
          onPastLastFailure={() =>
            open([...calls.slice(at + 1), ...calls.slice(0, at)].find((other) => other.status === "failed"))
          }
        />
      )}
    </>
  );
}
