import { reassessmentMarkdown, reassessmentReport } from "../../reports/files/reassessment.ts";
import { createProgress } from "../../reports/terminal/progress.ts";
import { renderReassessments } from "../../reports/terminal/reassessment.ts";
import { reassessmentView } from "../../reports/views/reassessment.ts";
import { type ReassessOptions, reassess } from "../reassess.ts";
import { assertWritable, writeFindings } from "../report-files.ts";
import { appearance, dataFlag, EXIT, type Host } from "./host.ts";

type Flags = ReassessOptions & { json?: string; markdown?: string };

export async function reassessRuns(ids: string[], flags: Flags, host: Host): Promise<number> {
  const { stdout, stderr, env, signal } = host;
  await assertWritable(flags);
  const progress = createProgress(stderr, { ...appearance(stderr, env), total: 0 });
  const done = await reassess(ids, flags, host, progress.note)
    .finally(progress.stop)
    .catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
  if (!done) {
    stderr.write("The reassessment was stopped, and nothing was stored.\n");
    return EXIT.undecided;
  }
  const [views, isStored] = [done.map(reassessmentView), !flags.dryRun];
  stdout.write(renderReassessments(views, isStored, { ...appearance(stdout, env), dataFlag: dataFlag(flags.data) }));
  const report = {
    json: () => reassessmentReport(done, isStored),
    markdown: () => reassessmentMarkdown(views, isStored),
  };
  await writeFindings(flags, report, isStored ? "The new assessments are stored." : "Then run the command again.");
  const has = (mark: string) => views.some((view) => view.mark === mark);
  return has("failed") ? EXIT.failed : has("inconclusive") ? EXIT.undecided : EXIT.passed;
}
