import { useEffect } from "preact/hooks";
import type { Page } from "../../../../rig/model/paging.ts";
import { count } from "../../../../rig/model/wording.ts";
import type { ApiFileProblem, ApiPack, ApiPackListing, ApiProof } from "../../../api/packs.ts";
import { runPath } from "../../../views/desk-paths.ts";
import { Card } from "../../parts.tsx";
import { hrefOf, type Route, useRoute } from "../../use-route.ts";
import { type Asked, Loaded, useApi } from "../api.tsx";
import { useTitle } from "../use-title.ts";
import { Checks } from "./checks.tsx";
import { ContractCard } from "./contract.tsx";
import { fitting, ScenarioList } from "./list.tsx";
import { ProofCards } from "./proof.tsx";

interface Routed {
  route: Route;
  setRoute(route: Route): void;
}

/** Someone who edits a pack comes back from the editor to the file as it now stands. */
function useFresh<T>(asked: Asked<T>): Asked<T> {
  useEffect(() => {
    addEventListener("focus", asked.reload);
    return () => removeEventListener("focus", asked.reload);
  }, []);
  return asked;
}

export function ScenariosPage() {
  useTitle("Scenarios");
  const [route, setRoute] = useRoute();
  const packs = useFresh(useApi<Page<ApiPackListing>>("/packs", { limit: 500 }));
  const items = packs.data?.items ?? [];
  // Other pages know a pack by its name.
  const named = items.find(({ id }) => id === route.pack) ?? items.find(({ name }) => name === route.pack);
  const pack = named ?? items[0];
  return (
    <>
      <div class="page-head">
        <h1>Scenarios</h1>
        {items.length > 1 && (
          <nav class="sections packs" aria-label="Packs">
            {items.map(({ id, name, problems }) => (
              <a key={id} href={hrefOf({ pack: id })} aria-current={id === pack?.id ? "true" : undefined}>
                {name ?? id} {problems.length > 0 && `(${count(problems.length, "problem")})`}
              </a>
            ))}
          </nav>
        )}
      </div>
      <Loaded asked={packs}>
        {() => (
          <>
            {route.pack && !named && <p class="notice flush">There is no pack “{route.pack}” here.</p>}
            {!pack?.file && <NoProject runId={pack?.runId} />}
            {pack && <PackSection key={pack.id} id={pack.id} {...{ route, setRoute }} />}
          </>
        )}
      </Loaded>
    </>
  );
}

function NoProject({ runId }: { runId?: string }) {
  return (
    <Card title="Checks cannot be started from here yet">
      <div class="inset">
        <p>
          {runId ? (
            <>
              This is the pack as <a href={runPath(runId)}>its last run</a> had it.
            </>
          ) : (
            "No run is stored, so there is no pack to show."
          )}{" "}
          To read your pack files and run them, save this as <code>sidetone.yaml</code>, and start{" "}
          <code>sidetone serve</code> in its folder. <code>sidetone init</code> writes a starter pack and agent file.
        </p>
        <pre class="snippet">{"agents: agent.yaml\npacks: pack.yaml"}</pre>
      </div>
    </Card>
  );
}

function PackSection({ id, route, setRoute }: { id: string } & Routed) {
  const asked = useFresh(useApi<ApiPack>(`/packs/${encodeURIComponent(id)}`));
  return (
    <Loaded asked={asked}>
      {(pack) => {
        if (pack.problems.length > 0) {
          return (
            <Card
              title={`${pack.file} has ${count(pack.problems.length, "problem")}`}
              note="Nothing in it can run until they are mended"
            >
              <FileProblems problems={pack.problems} />
            </Card>
          );
        }
        const isProof = route.view === "proof";
        const named = pack.scenarios.find(({ id }) => id === route.scenario);
        const scenario = named ?? fitting(pack.scenarios, route)[0];
        return (
          <>
            <section class="card" aria-label="Pack">
              <header>
                <h2>{pack.name}</h2>
                <span class="quiet">{pack.description}</span>
                {pack.file && <code class="quiet end">{pack.file}</code>}
              </header>
              {pack.file && <Checks pack={pack} scenario={scenario} />}
              {pack.warnings.length > 0 && (
                <details class="warnings">
                  <summary>{count(pack.warnings.length, "warning")}</summary>
                  <FileProblems problems={pack.warnings} />
                </details>
              )}
            </section>
            {route.scenario && !named && <p class="notice flush">The pack has no scenario “{route.scenario}”.</p>}
            <nav class="sections packs pack-views" aria-label="Views of this pack">
              <a href={hrefOf({ pack: id })} aria-current={isProof ? undefined : "true"}>
                {count(pack.scenarios.length, "scenario")}
              </a>
              <a href={hrefOf({ pack: id, view: "proof" })} aria-current={isProof ? "true" : undefined}>
                Proof and coverage
              </a>
            </nav>
            {isProof ? (
              <Proof id={id} />
            ) : (
              <div class="scenarios">
                <ScenarioList scenarios={pack.scenarios} chosen={scenario?.id} {...{ route, setRoute }} />
                {scenario && <ContractCard scenario={scenario} file={pack.file} />}
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Proof({ id }: { id: string }) {
  return <ProofCards pack={id} asked={useFresh(useApi<ApiProof>(`/packs/${encodeURIComponent(id)}/proof`))} />;
}

function FileProblems({ problems }: { problems: ApiFileProblem[] }) {
  return (
    <ul class="rows">
      {problems.map(({ file, line, column, cause, cure }) => (
        <li key={`${line} ${column} ${cause}`}>
          <code>
            {file}:{line}:{column}
          </code>{" "}
          {cause}
          <p class="quiet">{cure}</p>
        </li>
      ))}
    </ul>
  );
}
