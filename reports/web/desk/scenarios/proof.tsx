import type { ApiProof } from "../../../api/packs.ts";
import { callPath } from "../../../views/desk-paths.ts";
import type { GapView, ProofView } from "../../../views/proof.ts";
import { Card, Icon } from "../../parts.tsx";
import { hrefOf } from "../../use-route.ts";
import { type Asked, Loaded } from "../api.tsx";

/** `pack` is its id. */
export function ProofCards({ pack, asked }: { pack: string; asked: Asked<ApiProof> }) {
  return (
    <Loaded asked={asked}>
      {({ view }) => (
        <div class="proof">
          <section class={`card inset ${view.mark}`} aria-label="Proof">
            <h2>
              <Icon mark={view.mark} /> <span class="state">{view.label}</span> {view.headline}
            </h2>
            <p class="quiet">{view.facts.join(" · ")}</p>
          </section>
          {view.sections.map(({ title, gaps }) => (
            <Card key={title} title={title}>
              <ul class="rows">
                {gaps.map((gap) => (
                  <Gap key={`${gap.message} ${gap.where}`} {...{ gap, pack }} />
                ))}
              </ul>
            </Card>
          ))}
          <Coverage view={view} />
          <Detail {...{ view, pack }} />
          {view.harmless.length > 0 && (
            <Card title="Unnoticed, and harmless" note="These are not counted">
              <ul class="rows">
                {view.harmless.map((text) => (
                  <li key={text}>{text}</li>
                ))}
              </ul>
            </Card>
          )}
        </div>
      )}
    </Loaded>
  );
}

function Gap({ gap: { mark, message, scenarios, cure, yaml }, pack }: { gap: GapView; pack: string }) {
  return (
    <li class="marked">
      <Icon mark={mark} />
      <div>
        <strong>{message}</strong>
        <p class="values">
          {scenarios.map((scenario) => (
            <a key={scenario} href={hrefOf({ pack, scenario })}>
              <code>{scenario}</code>
            </a>
          ))}
        </p>
        <p class="quiet">{cure}</p>
        {yaml && <pre class="snippet">{yaml}</pre>}
      </div>
    </li>
  );
}

function Coverage({ view: { axes, situations } }: { view: ProofView }) {
  return (
    <div class="columns">
      <Card title="Coverage" note="Each value, with how many scenarios reach it">
        {axes.map(({ title, share, reached, missing }) => (
          <div key={title} class="clause">
            <h3>
              {title} <small>{share}</small>
            </h3>
            <p class="values">
              {reached.map(({ value, scenarios }) => (
                <span key={value} class="tag channel" title={scenarios.join(", ")}>
                  {value} <b>{scenarios.length}</b>
                </span>
              ))}
              {missing.map((value) => (
                <span key={value} class="tag judged">
                  {value} 0
                </span>
              ))}
            </p>
          </div>
        ))}
      </Card>
      {situations && (
        <Card title="Situations that every agent should face" note={`${situations.share} faced`}>
          <div class="inset">
            {situations.missing.map((title) => (
              <p key={title}>
                <Icon mark="never-run" /> {title}
              </p>
            ))}
            <p class="quiet cure">{situations.cure?.text ?? "None is missing."}</p>
            {situations.cure && <pre class="snippet">{situations.cure.yaml}</pre>}
          </div>
        </Card>
      )}
    </div>
  );
}

function Detail({ view: { requirements, scenarios }, pack }: { view: ProofView; pack: string }) {
  return (
    <div class="columns">
      <Card title="Requirements" note="What made each one fail">
        <ul class="rows">
          {requirements.map(({ id, mark, detail }) => (
            <li key={id} class="marked">
              <Icon mark={mark} />
              <p>
                <code>{id}</code> <span class="quiet">{detail}</span>
              </p>
            </li>
          ))}
        </ul>
      </Card>
      <Card title="Passing calls" note="With the damaged calls that were noticed">
        <ul class="rows">
          {scenarios.map(({ id, mark, source, callId, noticed }) => (
            <li key={id} class="marked">
              <Icon mark={mark} />
              <p>
                <a href={hrefOf({ pack, scenario: id })}>
                  <code>{id}</code>
                </a>{" "}
                <span class="quiet">
                  {callId ? <a href={callPath(callId)}>{source}</a> : source}: {noticed}
                </span>
              </p>
            </li>
          ))}
        </ul>
      </Card>
    </div>
  );
}
