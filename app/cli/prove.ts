import { openStore } from "../../adapters/store/sqlite-store.ts";
import { proofMarkdown } from "../../reports/files/proof-markdown.ts";
import { renderProof } from "../../reports/terminal/proof.ts";
import { checkModules } from "../modules/checks.ts";
import { vetModules } from "../modules/vet.ts";
import { openPack } from "../packs.ts";
import type { Helpers } from "../prove/examiner.ts";
import { provePack } from "../prove/prove-pack.ts";
import { storedCallsOf } from "../prove/stored-calls.ts";
import { assertWritable, writeFindings } from "../report-files.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { appearance, EXIT, type Host, INTERRUPTED } from "./host.ts";
import { printWarnings } from "./warnings.ts";

interface Flags {
  agent?: string;
  built?: boolean;
  verbose?: boolean;
  json?: string;
  markdown?: string;
  data?: string;
}

const AGAIN = "Then run the command again.";
const EXIT_BY_VERDICT = { proved: EXIT.passed, failed: EXIT.failed, incomplete: EXIT.undecided };

export async function prove(reference: string, flags: Flags, host: Host): Promise<number> {
  const { env, signal, stdout } = host;
  const loaded = await openPack(reference);
  printWarnings(loaded.warnings, host);
  await vetModules(loaded, { file: "", channels: [] }, env);
  await assertWritable(flags);
  const helpers = flags.agent ? await helpersOf(flags.agent, host) : { runModule: checkModules(host, String) };
  const store = flags.built ? undefined : openStore(flags.data ?? DEFAULT_DATA_FOLDER, { create: false });
  try {
    const proof = await provePack(loaded.pack, {
      ...helpers,
      signal,
      stored: store && storedCallsOf(loaded.pack, store),
    });
    // A judge or module that was stopped has noticed nothing, and that is no finding.
    signal.throwIfAborted();
    stdout.write(renderProof(proof, { ...appearance(stdout, env), verbose: flags.verbose }));
    await writeFindings(flags, { json: () => ({ format: 1, ...proof }), markdown: () => proofMarkdown(proof) }, AGAIN);
    return EXIT_BY_VERDICT[proof.verdict];
  } catch (error) {
    if (signal.aborted) return INTERRUPTED;
    throw error;
  } finally {
    store?.close();
  }
}

async function helpersOf(agentFile: string, host: Host): Promise<Helpers> {
  const { loadIdleAgent, openAssessors } = await import("../assessors.ts");
  const { judgeModel, judge, runModule } = openAssessors(await loadIdleAgent(agentFile, host.env), host);
  if (judgeModel) await (await import("../models.ts")).tryModel(judgeModel, host.signal);
  else host.stderr.write("Warning: the agent file names no model, so there is no judge.\n");
  return { judge, runModule };
}
