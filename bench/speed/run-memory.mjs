// Whether a run's memory grows with its number of calls.
import { textRun } from "./text-run.mjs";

const [FEW, MANY] = [400, 4000];
/** The collector's own choices move a peak by about this much. */
const FLAT_SHARE = 0.1;

export async function measure() {
  const reports = ["json", "junit", "html"];
  const [few, many] = [await textRun(FEW, { reports }), await textRun(MANY, { reports })];
  const row = (what, key) => ({
    what,
    target: `flat from ${FEW} to ${MANY} calls, taken as within ${100 * FLAT_SHARE}%`,
    reached: `${Math.round(few[key])} MB and ${Math.round(many[key])} MB, or ${Math.round((1024 * (many[key] - few[key])) / (MANY - FEW))} KB a call`,
    met: many[key] <= (1 + FLAT_SHARE) * few[key],
  });
  return [
    row("Peak memory of a text run, up to its last call", "callingPeakMb"),
    row("The same with its summary and its JSON, JUnit and HTML reports", "peakMb"),
  ];
}
