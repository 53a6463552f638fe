// A general requirement on tools makes every real call inconclusive, so the reason must tell one call from another.
import { NO_TOOLS_SHOWN } from "../checks/observable.ts";
import type { Assessment } from "../model/assessment.ts";
import { type Form, NOBODY_KNOWN, PASSED_ALL_SHOWN } from "../model/imported.ts";
import { count } from "../model/wording.ts";

export function reasonOf({ verdict, reason, checks }: Assessment, form: Form, agentSpoke: boolean): string {
  if (verdict !== "inconclusive") return reason;
  if (form === "mono") return NOBODY_KNOWN;
  const required = checks.filter(({ feedback }) => !feedback);
  const open = required.filter(({ outcome }) => outcome === "inconclusive");
  const passes = required.filter(({ outcome }) => outcome === "passed").length;
  const own = open.filter((check) => check.reason !== NO_TOOLS_SHOWN);
  const doubt = own.find(({ critical }) => critical) ?? own[0];
  if (doubt) return `${passes} of ${count(passes + open.length, "requirement")} passed. ${doubt.reason}`;
  return open.length > 0 && passes > 0 && agentSpoke ? PASSED_ALL_SHOWN : reason;
}
