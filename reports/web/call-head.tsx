import type { ComponentChildren } from "preact";
import { turnsIn } from "../views/attempt-parts.ts";
import type { Place } from "../views/call-order.ts";
import type { AttemptView, CallView } from "../views/call-view.ts";
import { besideWords, markName, workerLabel } from "../views/phrases.ts";
import { Address, Icon, Tag } from "./parts.tsx";
import { useKeys } from "./use-keys.ts";

interface NavProps {
  back: { name: string; href: string };
  place: Place;
  hrefOfCall(id: string): string;
  children?: ComponentChildren;
}

/** The way back to a list of calls, and along it. */
export function CallNav({ back, place: { position, total, previous, next }, hrefOfCall, children }: NavProps) {
  const open = (id?: string) => id && location.assign(hrefOfCall(id));
  useKeys({ n: () => open(next), p: () => open(previous), Escape: () => location.assign(back.href) });
  const step = (name: string, id?: string) =>
    id ? <a href={hrefOfCall(id)}>{name}</a> : <span class="quiet">{name}</span>;
  return (
    <nav class="call-nav" aria-label="Calls">
      <a href={back.href}>← {back.name}</a>
      {step("Previous", previous)}
      <span class="quiet">
        {position.toLocaleString("en")} of {total.toLocaleString("en")}
      </span>
      {step("Next", next)}
      {children}
    </nav>
  );
}

export function CallTags({ call: { key, critical }, attempt }: { call: CallView; attempt?: AttemptView }) {
  return (
    <>
      {critical && <Tag tone="critical">critical</Tag>}{" "}
      {attempt?.isImported ? (
        <>
          <Tag tone="channel">real call</Tag> <Tag>{key.channel}</Tag>
        </>
      ) : (
        <>
          <Tag tone="channel">{key.channel}</Tag> <Tag>{key.style}</Tag> <Tag>{key.line}</Tag>{" "}
          {key.repeat > 1 && <Tag>repeat {key.repeat}</Tag>}{" "}
          {attempt?.worker && <Tag>worker {workerLabel(attempt.worker)}</Tag>}
        </>
      )}
    </>
  );
}

export function Outcome({ call, attempt }: { call: CallView; attempt?: AttemptView }) {
  const status = attempt?.verdict ?? call.status;
  // The transcript is beneath it, so it need not quote a whole turn.
  const reason = attempt && turnsIn(attempt).reduce((left, { text }) => besideWords(left, text), attempt.reason);
  return (
    <p class={`outcome ${status}`}>
      <strong>{markName(status)}</strong> {reason ?? call.reason} {attempt?.cause && <Tag>cause: {attempt.cause}</Tag>}
    </p>
  );
}

interface HeadProps {
  call: CallView;
  attempt?: AttemptView;
  agent: { name: string; version: string };
  hrefOfAttempt(attempt: string): string;
  /** It follows the agent's address. */
  children?: ComponentChildren;
}

export function CallHead({ call, attempt, agent, hrefOfAttempt, children }: HeadProps) {
  const about = [call.situation, call.ideal && `Ideal: ${call.ideal}`].filter(Boolean).join(" · ");
  return (
    <section class="call-head">
      <h1>
        <Icon mark={call.status} /> {call.key.scenario}
      </h1>
      <p>
        <CallTags call={call} attempt={attempt} />
      </p>
      <p class="end called">
        <b>
          {agent.name} {agent.version}
        </b>{" "}
        {!attempt?.isImported && <Address {...call.channel} />} {children}
      </p>
      {about && <p class="quiet about">{about}</p>}
      {call.attempts.length > 1 && (
        <nav class="tabs" aria-label="Attempts">
          {call.attempts.map((each) => (
            <a key={each.attempt} aria-current={each === attempt} href={hrefOfAttempt(String(each.attempt))}>
              <Icon mark={each.verdict} /> Attempt {each.attempt}{" "}
              <small>
                {each === call.attempts.at(-1) ? "counts" : each.ending.reason === "interrupted" && "interrupted"}
              </small>
            </a>
          ))}
        </nav>
      )}
      <Outcome call={call} attempt={attempt} />
      {call.interruptions.map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}
    </section>
  );
}
