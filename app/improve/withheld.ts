// The files that a proposer's copy goes without: those that decide a verdict, and any that tells of the holdout.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { constants, gunzipSync } from "node:zlib";
import { MANIFEST } from "../../adapters/store/archive-file.ts";
import { DATABASE_FILE } from "../../adapters/store/database.ts";
import type { Withholds } from "../../adapters/workshop/listing.ts";
import { moduleFiles } from "../../rig/inputs/pack/modules.ts";
import type { Pack, Scenario } from "../../rig/model/pack.ts";
import { stepsIn } from "../../rig/model/steps.ts";
import { filesOfPack } from "../named-files.ts";
import type { RunInputs } from "../prepare-run.ts";

/** A shorter line, such as "Yes please", could be anybody's. */
const MIN_TELLING_CHARS = 12;
const OF_THE_RIG = ["holdout", "Holdout", "sidetone", "Sidetone"];
const GZIP_HEAD_BYTES = 1024;

export interface Withholding {
  withholds: Withholds;
  /** Filled as files are looked at: real paths of those that are copied, though they have a held-out caller's words. */
  quoting: string[];
}

/** `more` are the files and folders that this command writes, and those that the user names. */
export function withholding({ pack, file, included, agent }: RunInputs, more: string[]): Withholding {
  const named = [file, included, agent.file ?? [], moduleFiles(pack), filesOfPack(pack), more].flat();
  const paths = new Set(named.filter((path) => existsSync(path)).map((path) => realpathSync(path)));
  const holdout = holdoutOf(pack);
  const quoting: string[] = [];
  const withholds: Withholds = (path, stats) => {
    if (paths.has(path)) return true;
    if (stats.isDirectory()) return existsSync(join(path, DATABASE_FILE));
    if (holdout.length === 0) return false;
    const bytes = readFileSync(path);
    const has = (word: string) => hasWord(bytes, word);
    // Reports and other copies of the pack name a scenario, along with its pack or some of its own words.
    // The agent's prompt could well have two plain words, such as "refund" and "support".
    const namesPack = (id: string) => has(pack.name) && (/[-_\d]/.test(id) || OF_THE_RIG.some(has));
    if (isArchiveOfRuns(bytes) || holdout.some(({ id, words }) => has(id) && (namesPack(id) || words.some(has))))
      return true;
    // This may be a log, or a prompt without which the agent would be another, so the user decides.
    if (holdout.some(({ words }) => words.some(has))) quoting.push(path);
    return false;
  };
  return { withholds, quoting };
}

/** Each held-out scenario, with the words that no other has. */
function holdoutOf({ scenarios }: Pack): { id: string; words: string[] }[] {
  const open = new Set(scenarios.filter(({ holdout }) => !holdout).flatMap(wordsOf));
  const isTelling = (text: string) => text.length >= MIN_TELLING_CHARS && !open.has(text);
  return scenarios
    .filter(({ holdout }) => holdout)
    .map((scenario) => ({ id: scenario.id, words: wordsOf(scenario).filter(isTelling) }));
}

function wordsOf({ situation = "", ideal = "", caller }: Scenario): string[] {
  const steps = [...stepsIn(caller), ...(caller.conversation?.script ?? [])];
  const said = steps.flatMap((step) => (step.kind === "say" ? step.text : []));
  return [situation, ideal, ...said, caller.kind === "improvising" ? caller.situation : ""];
}

function hasWord(bytes: Buffer, word: string): boolean {
  const continues = (at: number) => /[\w-]/.test(String.fromCharCode(bytes[at] ?? 0));
  for (let at = bytes.indexOf(word); at >= 0; at = bytes.indexOf(word, at + 1)) {
    if (!continues(at - 1) && !continues(at + Buffer.byteLength(word))) return true;
  }
  return false;
}

function isArchiveOfRuns(bytes: Buffer): boolean {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return false;
  try {
    return gunzipSync(bytes.subarray(0, GZIP_HEAD_BYTES), { finishFlush: constants.Z_SYNC_FLUSH }).includes(MANIFEST);
  } catch {
    return false;
  }
}
