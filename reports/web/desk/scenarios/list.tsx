import type { ApiScenario } from "../../../api/packs.ts";
import { matchesSearch } from "../../../views/call-rows.ts";
import { Icon, SearchBox, Tag } from "../../parts.tsx";
import { hrefOf, type Route } from "../../use-route.ts";

const KINDS: Record<string, (scenario: ApiScenario) => boolean> = {
  failing: ({ results }) => results.some(({ verdict }) => verdict === "failed"),
  "never run": ({ results }) => results.length === 0,
  critical: ({ critical }) => critical,
  holdout: ({ holdout }) => holdout,
  exploratory: ({ exploratory }) => exploratory,
};

/** What all scenarios share is left out, since it would match them all. */
function wordsOf({ id, tags, view: { situation, ideal = "", customer, conditions, success, mustNot } }: ApiScenario) {
  const terms = [...success, ...mustNot].flatMap(({ general, requirement, text }) =>
    general ? [] : [requirement, text],
  );
  const special = conditions.flatMap(({ isSpecial, subject, text }) => (isSpecial ? [subject, text] : []));
  return [id, ...tags, situation, ideal, ...terms, ...special, ...customer.moves.map(({ does }) => does)];
}

export function fitting(scenarios: ApiScenario[], { q = "", only }: Route): ApiScenario[] {
  const isKind = Object.entries(KINDS).find(([name]) => name === only)?.[1] ?? (() => true);
  return scenarios.filter(
    (scenario) => isKind(scenario) && matchesSearch(wordsOf(scenario).join(" ").toLowerCase(), q),
  );
}

export function Marks({ scenario: { critical, holdout, exploratory } }: { scenario: ApiScenario }) {
  return (
    <>
      {critical && <Tag tone="critical">critical</Tag>} {holdout && <Tag tone="judged">holdout</Tag>}{" "}
      {exploratory && <Tag tone="judged">exploratory</Tag>}
    </>
  );
}

/** In a narrow window the contract lies under the list, and the keyboard would have the whole list to pass. */
function goToContract() {
  const heading = document.getElementById("contract");
  heading?.focus({ preventScroll: true });
  heading?.scrollIntoView({ block: "nearest" });
}

export function ScenarioList(props: {
  scenarios: ApiScenario[];
  chosen?: string;
  route: Route;
  setRoute(route: Route): void;
}) {
  const { scenarios, chosen, route, setRoute } = props;
  const shown = fitting(scenarios, route);
  const kinds = Object.entries(KINDS).flatMap(([name, isKind]) => (scenarios.some(isKind) ? name : []));
  return (
    <section class="card scenario-list" aria-label="Scenarios of this pack">
      <div class="filters">
        <SearchBox
          label="Search scenarios"
          hint="Search; -word leaves out"
          text={route.q}
          onType={(text) => setRoute({ ...route, scenario: "", q: text })}
        />
        {["", ...kinds].map((only) => (
          <button
            type="button"
            key={only}
            aria-pressed={(route.only ?? "") === only}
            onClick={() => setRoute({ ...route, scenario: "", only })}
          >
            {only || "All"} <b>{fitting(scenarios, { ...route, only }).length}</b>
          </button>
        ))}
      </div>
      <ul>
        {shown.map((scenario) => {
          const { id, results, view } = scenario;
          return (
            <li key={id}>
              <a
                href={hrefOf({ ...route, scenario: id })}
                aria-current={id === chosen ? "true" : undefined}
                onClick={() => setTimeout(goToContract)}
              >
                <span>{view.situation}</span>
                <span class="by-channel">
                  {results.map(({ agent, channel, verdict, isOutdated }) => (
                    <span
                      key={`${agent} ${channel}`}
                      title={`${channel}: ${verdict}${isOutdated ? ", before an edit" : ""}`}
                    >
                      <Icon mark={isOutdated ? "unchecked" : verdict} />
                    </span>
                  ))}
                  {results.length === 0 && <Icon mark="never-run" />}
                </span>
                <small>
                  <code class="quiet">{id}</code> <Marks scenario={scenario} />
                </small>
              </a>
            </li>
          );
        })}
      </ul>
      {shown.length === 0 && <p class="empty">No scenario fits these filters.</p>}
    </section>
  );
}
