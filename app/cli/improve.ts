import { mkdirSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { openStore } from "../../adapters/store/sqlite-store.ts";
import { improvementMarkdown } from "../../reports/files/improve-markdown.ts";
import { renderImprovement } from "../../reports/terminal/improvement.ts";
import { printable } from "../../reports/terminal/screen.ts";
import { type ImprovementReport, OUTCOMES } from "../../reports/views/improvement.ts";
import { RigError } from "../../rig/model/errors.ts";
import { type Improvement, type ImprovementVerdict, stands } from "../../rig/model/improvement.ts";
import { count, list, roughly, shortList } from "../../rig/model/wording.ts";
import { improve as runLoop } from "../../rig/workflows/improve/loop.ts";
import { cellsIn, finalCalls } from "../../rig/workflows/improve/sizes.ts";
import { newRunId } from "../ids.ts";
import { OwnAgent } from "../improve/own-agent.ts";
import { type ImproveOptions, type PreparedLoop, prepareLoop } from "../improve/prepare.ts";
import { LocalWorkshop } from "../improve/workshop.ts";
import { assertWritable, writeFindings } from "../report-files.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { writeWhole } from "../write-whole.ts";
import { appearance, dataFlag, EXIT, type Host, shellWord } from "./host.ts";
import { printWarnings } from "./warnings.ts";

type Flags = Omit<ImproveOptions, "pack"> & { dryRun?: boolean } & Partial<
    Record<"channel" | "style" | "line", string[]>
  >;

const STORED = "The loop's runs are stored.";
const ERASE_LINE = "\r\u001b[K";
const EXITS: Record<ImprovementVerdict, number> = {
  ...{ fixed: EXIT.passed, passing: EXIT.passed, undecided: EXIT.undecided },
  ...{ improved: EXIT.failed, "not-improved": EXIT.failed, overfitted: EXIT.failed, regressed: EXIT.failed },
};

export async function improve(pack: string, flags: Flags, host: Host): Promise<number> {
  const { channel: channels, style: styles, line: lines, dryRun, ...rest } = flags;
  const { env, signal, stdout, stderr } = host;
  const loop = await prepareLoop({ ...rest, pack, channels, styles, lines }, env, signal);
  printWarnings(loop.inputs.warnings, host);
  if (loop.quoting.length > 0) {
    const files = printable(shortList(loop.quoting));
    stderr.write(`Warning: the proposer can read words of the holdout in ${files}. Use --withhold to keep that out.\n`);
  }
  const plan = describePlan(loop) + describeCopy(loop);
  if (dryRun) {
    stdout.write(plan);
    return EXIT.passed;
  }
  const taken = await new OwnAgent(loop.dialled, env).whyTaken();
  const hint = "Stop it, or give the candidate a port of its own in another agent file.";
  if (taken) throw new RigError({ code: "bad-input", message: taken, hint });
  await assertWritable(flags);
  // Each store makes its folder, and has git ignore it.
  for (const data of [flags.data ?? DEFAULT_DATA_FOLDER, loop.data]) openStore(data).close();
  const id = newRunId(new Date());
  const folder = join(loop.data, id);
  mkdirSync(folder);
  stderr.write(plan);

  const note = (text: string) => stderr.write(`${stderr.isTTY ? ERASE_LINE : ""}${printable(text)}\n`);
  const tick = (text: string) => stderr.isTTY && stderr.write(`${ERASE_LINE}    ${printable(text)}`);
  const write = (soFar: Improvement) => writeOutputs(soFar, { loop, id, folder, workshop });
  const workshop: LocalWorkshop = new LocalWorkshop(loop, {
    ...{ id, folder, env, note, tick },
    async progress(soFar) {
      const last = soFar.candidates.at(-1);
      if (last) note(`  ${OUTCOMES[last.outcome][1]}. ${last.reason}`);
      await write(soFar);
    },
  });
  try {
    const report = await write(await runLoop(loop.plan, workshop, systemClock, signal));
    const { source, patch } = report;
    const isHere = source === process.cwd();
    const apply = isHere
      ? `git apply ${shellWord(join(folder, "chosen.patch"))}`
      : `git -C ${shellWord(relative(".", source))} apply ${shellWord(patch ?? "")}`;
    note("");
    stdout.write(
      renderImprovement(report, { apply, folder }, { ...appearance(stdout, env), dataFlag: dataFlag(loop.data) }),
    );
    await writeReports(report, flags);
    return EXITS[report.verdict];
  } finally {
    workshop.close();
  }
}

function describePlan({ plan }: PreparedLoop): string {
  const { budget, cells, repeat } = plan;
  return [
    `At most ${count(budget.rounds, "round")}, ${count(budget.calls, "call")} and ${roughly(budget.lengthMs)}.`,
    `A survey of ${count(cells.size, "scenario")} makes ${cellsIn(plan) * repeat} calls,`,
    `and ${finalCalls(plan)} are set aside for the full checks.\n`,
  ].join(" ");
}

function describeCopy({ listing: { root, entries, withheld } }: PreparedLoop): string {
  const files = [...entries.values()].filter(({ kind }) => kind === "file");
  const installed = files.filter(({ part }) => part === "dependencies").length;
  const without = withheld.length > 0 ? ` Kept out of it: ${list(withheld)}.` : "";
  const more = installed > 0 ? `, and ${installed} of dependencies` : "";
  const text = `The copy of ${root} has ${count(files.length - installed, "file")}${more}.`;
  return `${printable(text + without)}\n`;
}

/** It is written after each round too, so that even a kill leaves the report so far. */
async function writeOutputs(
  improvement: Improvement,
  { loop, id, folder, workshop }: { loop: PreparedLoop; id: string; folder: string; workshop: LocalWorkshop },
): Promise<ImprovementReport> {
  const { chosen, verdict } = improvement;
  const { pack, agent } = loop.inputs;
  const doubtful = resolve(folder, "doubtful.patch");
  const patch = stands(verdict) ? resolve(folder, "chosen.patch") : doubtful;
  if (chosen !== null) await writeWhole(patch, workshop.patch(chosen), STORED);
  if (stands(verdict)) rmSync(doubtful, { force: true });
  const report: ImprovementReport = {
    ...{ format: 1, id, pack: pack.name, seed: loop.plan.seed },
    agent: { name: agent.name, version: agent.version, addresses: loop.dialled.map(({ address }) => address) },
    ...{ source: loop.listing.root, data: resolve(loop.data), folder: resolve(folder) },
    patch: chosen === null ? null : patch,
    withheld: loop.listing.withheld,
    quotingHoldout: loop.quoting,
    holdoutScenarios: pack.scenarios.filter(({ holdout, exploratory }) => holdout && !exploratory).length,
    ...improvement,
  };
  await writeReports(report, { json: join(folder, "report.json"), markdown: join(folder, "report.md") });
  return report;
}

async function writeReports(report: ImprovementReport, files: Pick<Flags, "json" | "markdown">) {
  await writeFindings(files, { json: () => report, markdown: () => improvementMarkdown(report) }, STORED);
}
