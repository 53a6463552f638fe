// The packs that the desk shows: the project's, read afresh from their files, or else the copies in stored runs.
import { dirname, relative, sep } from "node:path";
import type { ApiFileProblem, ApiPack, ApiPackListing, ApiProof, ApiScenario } from "../../reports/api/packs.ts";
import { contractOf } from "../../reports/views/contract.ts";
import { proofView } from "../../reports/views/proof.ts";
import { requirementsFor } from "../../rig/checks/assess.ts";
import { isSame, scopeOf } from "../../rig/compare/scope.ts";
import type { Project } from "../../rig/inputs/load-project.ts";
import { InputError, type Problem } from "../../rig/inputs/problems.ts";
import { readInput } from "../../rig/inputs/read-file.ts";
import { distinct, groupBy } from "../../rig/model/collections.ts";
import { fieldsOf } from "../../rig/model/errors.ts";
import type { Pack } from "../../rig/model/pack.ts";
import { masked } from "../../rig/secrets/records.ts";
import { secretsIn } from "../../rig/secrets/secrets.ts";
import { openPack, packPath, shippedPack } from "../packs.ts";
import { provePack } from "../prove/prove-pack.ts";
import { storedCallsOf } from "../prove/stored-calls.ts";
import { type Entry, packsOf } from "./catalogue.ts";
import type { ServiceContext } from "./context.ts";
import { stampOf } from "./digests/files.ts";
import { withoutPaths } from "./problems.ts";

export interface ShelvedPack {
  id: string;
  listing(): Promise<ApiPackListing>;
  whole(): Promise<ApiPack>;
  /** Nothing, if its file has problems. */
  proof(): Promise<ApiProof | undefined>;
}

interface Reading extends ApiPackListing {
  /** Masked, as a stored run has it. */
  pack?: () => Pack | undefined;
  /** With its secret facts, where there is a file. */
  unmasked?: Pack;
  warnings: ApiFileProblem[];
  lines?: Record<string, number>;
}

export function packShelf(context: ServiceContext): ShelvedPack[] {
  const { project, store } = context;
  const shelved = (id: string, read: () => Promise<Reading>): ShelvedPack => ({
    id,
    listing: () => read().then(({ pack, unmasked, warnings, lines, ...listing }) => listing),
    async whole() {
      const { pack: open, unmasked, lines, ...listing } = await read();
      const pack = open?.();
      return {
        ...listing,
        description: pack?.description,
        scenarios: pack ? await scenariosOf(pack, lines, context) : [],
      };
    },
    async proof() {
      const { pack: open, unmasked: pack = open?.() } = await read();
      return pack && proofOf(id, pack, context);
    },
  });
  if (project) return packsOf(project).map((entry) => shelved(entry.id, () => readFile(entry, project, context)));
  return store.latest.packs().map(({ name, runId }) =>
    shelved(name, async () => ({
      id: name,
      name,
      runId,
      problems: [],
      warnings: [],
      pack: () => store.latest.packOf(runId),
    })),
  );
}

async function readFile({ id, index, reference }: Entry, project: Project, context: ServiceContext): Promise<Reading> {
  const nameOf = (file: string) => {
    const isShipped = file.startsWith(shippedPack(""));
    const path = relative(isShipped ? shippedPack("..") : dirname(project.source.file), file).replaceAll(sep, "/");
    return isShipped ? `sidetone/${path}` : path.replace(/^(?:\.\.\/){3,}.*\//, "…/");
  };
  const shown = (problems: Problem[], mask = (text: string) => text) =>
    problems.map(({ file, line, column, cause, cure }) => {
      const safe = (text: string) => withoutPaths(mask(text), context);
      return { file: nameOf(file), line, column, cause: safe(cause), cure: safe(cure) };
    });
  try {
    // Parsing takes far longer than reading. The hour is there for a pack's `today`.
    const { text } = readInput(packPath(reference), "pack");
    const state = `${context.now().toISOString().slice(0, 13)} ${text}`;
    const opened = (key: string, more = "") => context.digests.remembered(key, state + more, () => openPack(reference));
    const own = await opened(`pack ${id}`);
    const guests = own.included.map((each) => readInput(each, "pack").text).join();
    const { pack, file, warnings, lines } = guests ? await opened(`guests ${id}`, guests) : own;
    const secrets = secretsIn(pack);
    const reading = {
      id,
      name: pack.name,
      file: nameOf(file),
      problems: [],
      warnings: shown(warnings, secrets.mask),
      lines,
    };
    return { ...reading, unmasked: pack, pack: () => (secrets.any ? masked(pack, secrets) : pack) };
  } catch (error) {
    const { code, message: cause, hint: cure = "" } = fieldsOf(error);
    if (code !== "bad-input") throw error;
    const problems =
      error instanceof InputError ? error.problems : [project.source.at(["packs", index], { cause, cure })];
    return { id, file: nameOf(reference), problems: shown(problems), warnings: [] };
  }
}

function proofOf(id: string, pack: Pack, { store, digests }: ServiceContext): Promise<ApiProof> {
  // A run under way changes with every call, and a proof takes seconds.
  const ended = store.catalogue.runs().filter((head) => head.pack === pack.name && head.status !== "running");
  return digests.remembered(`proof ${id}`, stampOf(...ended) + JSON.stringify(pack), async () => {
    const proof = await provePack(pack, { stored: storedCallsOf(pack, store) });
    return { verdict: proof.verdict, gaps: proof.gaps, view: proofView(proof) };
  });
}

async function scenariosOf(
  pack: Pack,
  lines: Reading["lines"],
  { store, digests }: ServiceContext,
): Promise<ApiScenario[]> {
  // Finding them looks at every call of the pack.
  const state = stampOf(...store.catalogue.runs().filter((head) => head.pack === pack.name));
  const results = await digests.remembered(`results ${pack.name}`, state, () => store.latest.results(pack.name));
  const runIds = distinct(results.map(({ runId }) => runId));
  const outdated = new Map(runIds.map((runId) => [runId, editedSince(store.latest.packOf(runId) ?? pack, pack)]));
  const byScenario = groupBy(results, ({ scenario }) => scenario);
  return pack.scenarios.map((scenario) => {
    const { id, tags, requires, holdout = false, exploratory = false } = scenario;
    return {
      ...{ id, tags, holdout, exploratory, line: lines?.[id] },
      critical: pack.requirements.some((each) => each.critical && requires.includes(each.id)),
      results: (byScenario.get(id) ?? []).map(({ scenario, ...result }) => ({
        ...result,
        isOutdated: outdated.get(result.runId)?.(id) ?? false,
      })),
      view: contractOf(pack, scenario),
    };
  });
}

function editedSince(before: Pack, pack: Pack): (scenario: string) => boolean {
  const { scenarios, requirements } = scopeOf(before, pack);
  const isWorldEdited = !isSame(before.world, pack.world);
  const idsIn = (from: Pack, scenario: string) =>
    requirementsFor(from, scenario)
      .map(({ id }) => id)
      .toSorted();
  return (scenario) =>
    isWorldEdited ||
    scenarios.edited.includes(scenario) ||
    idsIn(pack, scenario).join() !== idsIn(before, scenario).join() ||
    idsIn(pack, scenario).some((id) => requirements.edited.includes(id));
}
