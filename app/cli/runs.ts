import { resolve } from "node:path";
import { openStore } from "../../adapters/store/sqlite-store.ts";
import { renderCall, renderRunList, renderSummary } from "../../reports/terminal/index.ts";
import { RigError } from "../../rig/model/errors.ts";
import { list as inWords, quote } from "../../rig/model/wording.ts";
import type { Store } from "../../rig/ports/store.ts";
import { assertWritable, type ReportFiles, writeReports } from "../report-files.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";

interface Flags extends ReportFiles {
  data?: string;
}

export async function list(flags: Flags & { limit: number }, host: Host): Promise<number> {
  host.stdout.write(
    renderRunList(
      reading(flags, (store) => store.listRuns(flags.limit)),
      terminal(flags, host),
    ),
  );
  return EXIT.passed;
}

export async function show(id: string, flags: Flags, host: Host): Promise<number> {
  const { result, callId } = reading(flags, (store) => {
    const { runId, callId } = find(store, id, flags);
    return { result: store.loadRun(runId), callId };
  });
  if (!result) throw notFound(id, flags);
  await assertWritable(flags);
  const options = terminal(flags, host);
  host.stdout.write(callId ? renderCall(result, callId, options) : renderSummary(result, options));
  await writeReports(result, flags);
  return EXIT.passed;
}

function reading<T>({ data = DEFAULT_DATA_FOLDER }: Flags, read: (store: Store) => T): T {
  const store = openStore(data, { create: false });
  try {
    return read(store);
  } finally {
    store.close();
  }
}

function find(store: Store, id: string, flags: Flags): { runId: string; callId?: string } {
  const matches =
    id === "latest" ? store.listRuns(1).map((run) => ({ runId: run.id, callId: undefined })) : store.find(id);
  const [match, another] = matches;
  if (!match) throw notFound(id, flags);
  if (!another) return match;
  const ids = matches.map(({ runId, callId }) => callId ?? runId);
  throw new RigError({
    code: "bad-input",
    message: `${quote(id)} starts several ids.`,
    hint: `Give one of ${inWords(ids, "or")}.`,
  });
}

function notFound(id: string, { data }: Flags): RigError {
  return new RigError({
    code: "bad-input",
    message: `There is no run or call ${quote(id)} in ${data ?? DEFAULT_DATA_FOLDER}.`,
    hint: `See what is there with \`sidetone runs list${dataFlag(data)}\`.`,
  });
}

function terminal({ data, html }: Flags, { stdout, env }: Host) {
  return { ...appearance(stdout, env), dataFlag: dataFlag(data), htmlPath: html && resolve(html) };
}
