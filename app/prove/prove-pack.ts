import { setImmediate } from "node:timers/promises";
import type { Pack } from "../../rig/model/pack.ts";
import type { Proof } from "../../rig/model/proof.ts";
import { coverageOf } from "../../rig/prove/coverage.ts";
import { masked } from "../../rig/secrets/records.ts";
import { secretsIn } from "../../rig/secrets/secrets.ts";
import { settingOf } from "../../simulators/specimens/setting.ts";
import type { Specimen } from "../../simulators/specimens/specimen.ts";
import { Examiner, type Helpers } from "./examiner.ts";
import { gapsOfScenario, gapsOfSurvivors, proofOfRequirement, survivorsIn } from "./gaps.ts";
import { type Ledger, type Trial, tryScenario } from "./trial.ts";

export interface ProveOptions extends Helpers {
  /** A scenario's stored calls that passed and still match it, the best first. */
  stored?(scenario: string): Specimen[];
  signal?: AbortSignal;
}

/** Proves a parsed pack in memory. With no options it needs no agent, store, model or speech. Secret facts come out masked. */
export async function provePack(pack: Pack, options: ProveOptions = {}): Promise<Proof> {
  const secrets = secretsIn(pack);
  const examiner = new Examiner(options, secrets.mask);
  const ledger: Ledger = { trips: new Map(), tried: new Map(), settled: new Set(), survivals: [] };
  const trials: Trial[] = [];
  for (const scenario of pack.scenarios) {
    // The checks never wait, so without this a service would answer nothing until the end.
    await setImmediate(undefined, { signal: options.signal });
    const setting = settingOf(pack, scenario);
    trials.push(await tryScenario(setting, options.stored?.(scenario.id) ?? [], examiner, ledger));
  }
  const requirements = pack.requirements.map((each) => proofOfRequirement(each, pack, ledger, trials, examiner));
  const survivors = survivorsIn(ledger);
  const gaps = [
    ...trials.flatMap(gapsOfScenario),
    ...gapsOfSurvivors(survivors, pack, examiner.hasJudge),
    ...requirements.flatMap(({ gap }) => gap ?? []),
  ];
  const errors = gaps.filter(({ severity }) => severity === "error");
  const isUndecided = requirements.some(
    ({ proof }, index) => proof.status === "untried" && !pack.requirements[index]?.feedback,
  );
  const proof: Proof = {
    pack: pack.name,
    verdict: errors.length > 0 ? "failed" : isUndecided ? "incomplete" : "proved",
    scenarios: trials.map(({ proof: own }) => ({
      ...own,
      damages: own.damages + survivors.filter(({ of, scenario }) => of === "voice" && scenario === own.id).length,
    })),
    requirements: requirements.map((each) => each.proof),
    gaps: [...errors, ...gaps.filter(({ severity }) => severity === "warning")],
    coverage: coverageOf(pack),
  };
  return secrets.any ? masked(proof, secrets) : proof;
}
