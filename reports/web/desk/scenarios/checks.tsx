import { useState } from "preact/hooks";
import type { CheckKind } from "../../../../rig/model/job.ts";
import type { Page } from "../../../../rig/model/paging.ts";
import type { ApiCheck } from "../../../api/jobs.ts";
import type { ApiAgent, ApiPack, ApiScenario } from "../../../api/packs.ts";
import { Loaded, useApi } from "../api.tsx";
import { Launch } from "./launch.tsx";

const CHECKS: { kind: CheckKind; name: string; what: string }[] = [
  { kind: "quick", name: "Check my changes", what: "What is critical, last failed, or was changed" },
  { kind: "full", name: "Run full check", what: "Every scenario and style, with the holdout" },
  { kind: "consistency", name: "Check consistency", what: "The same calls, several times over" },
];
const REPEATS = [3, 5, 10, 20];

interface Subject {
  pack: ApiPack;
  scenario?: ApiScenario;
}

export function Checks(subject: Subject) {
  const [open, setOpen] = useState<CheckKind>();
  return (
    <>
      <div class="check-kinds">
        {CHECKS.map(({ kind, name, what }) => (
          <button
            type="button"
            key={kind}
            aria-expanded={open === kind}
            onClick={() => setOpen(open === kind ? undefined : kind)}
          >
            <strong>{name}</strong> <small class="quiet">{what}</small>
          </button>
        ))}
      </div>
      {open && <Agents kind={open} {...subject} />}
    </>
  );
}

function Agents(props: Subject & { kind: CheckKind }) {
  const agents = useApi<Page<ApiAgent>>("/agents", { limit: 500 });
  return (
    <div class="check-plan">
      <Loaded asked={agents}>{({ items }) => <Choices agents={items} {...props} />}</Loaded>
    </div>
  );
}

function Choices({ kind, pack, scenario, agents }: Subject & { kind: CheckKind; agents: ApiAgent[] }) {
  const [chosen, choose] = useState({ agent: agents[0]?.id ?? "", without: [] as string[], repeat: 5, isOne: false });
  const { without, repeat, isOne } = chosen;
  const all = agents.find(({ id }) => id === chosen.agent)?.channels ?? [];
  const channels = all.filter((name) => !without.includes(name));
  // The holdout runs only in a full check.
  const one = scenario?.holdout ? undefined : scenario?.id;
  const check: ApiCheck = {
    ...{ kind, pack: pack.id, agent: chosen.agent, channels: without.length > 0 ? channels : undefined },
    ...(kind === "consistency" && { repeat, scenario: isOne ? one : undefined }),
  };
  const toggled = (name: string) =>
    without.includes(name) ? without.filter((each) => each !== name) : [...without, name];
  return (
    <>
      <div class="check-choices">
        <label>
          Agent
          <select
            value={chosen.agent}
            onChange={(event) => choose({ ...chosen, agent: event.currentTarget.value, without: [] })}
          >
            {agents.map(({ id, name = id, version = "" }) => (
              <option key={id} value={id}>
                {name} {version}
              </option>
            ))}
          </select>
        </label>
        {all.length > 1 && (
          <fieldset aria-label="Channels">
            {all.map((name) => (
              <label key={name}>
                <input
                  type="checkbox"
                  checked={channels.includes(name)}
                  onChange={() => choose({ ...chosen, without: toggled(name) })}
                />
                {name}
              </label>
            ))}
          </fieldset>
        )}
        {kind === "consistency" && (
          <label>
            Times
            <select
              value={repeat}
              onChange={(event) => choose({ ...chosen, repeat: Number(event.currentTarget.value) })}
            >
              {REPEATS.map((times) => (
                <option key={times} value={times}>
                  {times}
                </option>
              ))}
            </select>
          </label>
        )}
        {kind === "consistency" && one && (
          <label>
            <input type="checkbox" checked={isOne} onChange={() => choose({ ...chosen, isOne: !isOne })} />
            Only {one}
          </label>
        )}
      </div>
      {check.channels?.length === 0 ? (
        <p class="quiet">Choose a channel.</p>
      ) : (
        <Launch key={JSON.stringify(check)} check={check} pack={pack} />
      )}
    </>
  );
}
