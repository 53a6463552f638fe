import type { ComponentChildren } from "preact";
import { list } from "../../../../rig/model/wording.ts";
import type { ApiResult, ApiScenario } from "../../../api/packs.ts";
import type { CustomerView } from "../../../views/caller-words.ts";
import type { Term } from "../../../views/contract.ts";
import { callPath } from "../../../views/desk-paths.ts";
import { timeAgo } from "../../../views/phrases.ts";
import { Icon, Tag } from "../../parts.tsx";
import { Marks } from "./list.tsx";

export function ContractCard({ scenario, file }: { scenario: ApiScenario; file?: string }) {
  const { id, tags, line, results, view } = scenario;
  return (
    <article class="card contract" aria-labelledby="contract">
      <Clause title="Situation">
        <h2 id="contract" tabIndex={-1}>
          {view.situation}
        </h2>
        <p>
          <code class="quiet">
            {id}
            {file && ` · ${file}:${line}`}
          </code>{" "}
          <Marks scenario={scenario} />
          {tags.map((tag) => [" ", <Tag key={tag}>{tag}</Tag>])}
        </p>
      </Clause>
      <Clause title="Last result">
        <Results results={results} />
      </Clause>
      <Clause title="Customer behaviour">
        <Customer {...view.customer} />
      </Clause>
      <Clause title="Service conditions">
        {!view.conditions.some(({ isSpecial }) => isSpecial) && <p>Nothing unusual.</p>}
        <dl>
          {view.conditions.map(({ subject, text, isSpecial }) => (
            <div key={subject} class={isSpecial ? "special" : "quiet"}>
              <dt>{subject}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      </Clause>
      <Clause title="Success">
        {view.ideal && <p class="ideal">{view.ideal}</p>}
        <Terms terms={view.success} none="No requirement says what must happen." />
      </Clause>
      <Clause title="Must not happen">
        <Terms terms={view.mustNot} none="No requirement forbids anything." />
      </Clause>
      <Clause title="Variations">
        <dl>
          {view.variations.map(({ subject, text }) => (
            <div key={subject}>
              <dt>{subject}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      </Clause>
    </article>
  );
}

function Clause({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="clause">
      <h3>{title}</h3>
      <div>{children}</div>
    </section>
  );
}

function Results({ results }: { results: ApiResult[] }) {
  if (results.length === 0) return <p class="quiet">It has never been run.</p>;
  const isOneAgent = results.every(({ agent }) => agent === results[0]?.agent);
  return (
    <div class="last-results">
      {results.map(({ agent, channel, verdict, callId, calls, passed, startedAt, isOutdated }) => (
        <a key={callId} class={isOutdated ? "unchecked" : verdict} href={callPath(callId)}>
          <strong>
            <Icon mark={verdict} /> {isOneAgent ? channel : `${agent}, ${channel}`}
          </strong>
          <small>{calls > 1 ? `${passed} of ${calls} passed` : verdict}</small>
          <small>{isOutdated ? "before an edit" : timeAgo(startedAt, new Date())}</small>
        </a>
      ))}
    </div>
  );
}

function Customer({ lead, facts, moves, isInOrder }: CustomerView) {
  const List = isInOrder ? "ol" : "ul";
  return (
    <>
      <p>{lead}</p>
      {facts.length > 0 && <p>They have {list(facts.map(({ name, value }) => `the ${name} “${value}”`))}.</p>}
      <List>
        {moves.map(({ cue, does }, index) => (
          <li key={index}>
            {cue && <small class="quiet">{cue}</small>}
            {does}
          </li>
        ))}
      </List>
    </>
  );
}

function Terms({ terms, none }: { terms: Term[]; none: string }) {
  if (terms.length === 0) return <p class="quiet">{none}</p>;
  return (
    <ul>
      {terms.map(({ requirement, text, rule, critical, general, feedback, judged }) => (
        <li key={requirement} title={requirement}>
          {text} {critical && <Tag tone="critical">critical</Tag>} {general && <Tag>every scenario</Tag>}{" "}
          {feedback && <Tag>feedback only</Tag>} {judged && <Tag tone="judged">judged by a model</Tag>}
          {rule && <small class="quiet">Rule: {rule}</small>}
        </li>
      ))}
    </ul>
  );
}
