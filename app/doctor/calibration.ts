import { summarise } from "../../simulators/responder/errors.ts";
import type { Calibrated } from "../calibration/calibrate.ts";
import type { Finding } from "./finding.ts";

const TARGET_MS = 10;

/** What one calibration call says about the figures that this machine will give. */
export function judgeCalibration({ record, errors }: Pick<Calibrated, "record" | "errors">): Finding {
  const subject = `Timing on ${record.job.channel.name}`;
  const { turns, untimed, p95Ms } = summarise([...errors.reply, ...errors.yield]);
  if (record.ending.reason !== "completed" || untimed === turns) {
    const cure = "Let this user's programs reach each other over TCP and UDP, close busy ones, and calibrate again.";
    return { state: "problem", subject, detail: `The call could not be timed. ${record.ending.detail}`, cure };
  }
  const detail = untimed > 0 ? `${untimed} of ${turns} figures are missing.` : `p95 error ${p95Ms.toFixed(1)} ms.`;
  if (untimed === 0 && p95Ms <= TARGET_MS) return { state: "ok", subject, detail };
  const cure = `A quiet machine stays within ${TARGET_MS} ms. Close busy programs, or allow this much in timing limits.`;
  return { state: "warning", subject, detail, cure };
}
