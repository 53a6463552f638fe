import { requirementsFor } from "../checks/assess.ts";
import { ROUTE_CHECKS } from "../checks/route/table.ts";
import { hear } from "../hear/hear.ts";
import type { CallRecord } from "../model/call.ts";
import { checksIn } from "../model/conditions.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Pack } from "../model/pack.ts";
import type { Recogniser } from "../ports/speech.ts";
import { hearRoute } from "../route/hear-route.ts";

/** Hears a call, and measures its route where a requirement asks about that. */
export async function hearCall(record: CallRecord, pack: Pack, recogniser: Recogniser): Promise<Hearing> {
  const hearing = await hear(record, recogniser);
  const checks = requirementsFor(pack, record.job.key.scenario).flatMap(({ check }) => checksIn(check));
  const asked = checks.some(({ kind }) => kind in ROUTE_CHECKS);
  return asked && record.tracks ? { ...hearing, route: hearRoute(record.tracks, hearing) } : hearing;
}
