import type { CallRecord } from "../model/call.ts";
import type { Pack } from "../model/pack.ts";
import type { Recalled, Store } from "../ports/store.ts";
import { mayChange } from "../runs/assess-call.ts";
import type { RunObserver } from "../runs/execution.ts";
import { withoutMedia } from "./packets.ts";
import { masked, maskedHearing, maskedLog } from "./records.ts";
import { type Secrets, secretsIn } from "./secrets.ts";
import { silenced } from "./tracks.ts";

/** Such calls cannot wait on disk. The earliest are kept, since they had the least of the run to go by. */
const MAX_UNDECIDED_BYTES = 256 * 2 ** 20;

/**
 * The one place where secret facts are taken out. Calls are held and assessed with the real values, and all that leaves
 * a run goes through its store or its observer. So no report, however it is made, has anything to leak.
 */
export function keepingSecrets<Parts extends { store: Store; observer: RunObserver }>(pack: Pack, parts: Parts): Parts {
  const secrets = secretsIn(pack);
  if (!secrets.any) return parts;
  const { store, observer } = parts;
  const watching: RunObserver = {
    added: (calls) => observer.added?.(calls),
    started: ({ id, key }) => observer.started?.({ id, key }),
    said: (callId, speaker, text) => observer.said?.(callId, speaker, secrets.mask(text)),
    finished: ({ id, key }, assessment) => observer.finished?.({ id, key }, masked(assessment, secrets)),
  };
  return { ...parts, store: masking(store, secrets), observer: watching };
}

function masking(store: Store, secrets: Secrets): Store {
  // A call that is assessed again when the run ends needs its real words and sound.
  const undecided = new Map<string, Recalled>();
  let roomBytes = MAX_UNDECIDED_BYTES;
  return {
    ...store,
    startRun: (run) => store.startRun({ ...run, pack: masked(run.pack, secrets) }),
    addAttempt(runId, { tracks, pcap, ...log }, hearing, assessment) {
      if (mayChange(assessment) && roomBytes > 0) {
        undecided.set(`${log.job.id} ${log.attempt}`, { record: { ...log, tracks }, hearing, assessment });
        roomBytes -= JSON.stringify([log, hearing, assessment]).length + 3 * (tracks?.heard.byteLength ?? 0);
      }
      // A call whose caller knows no secret keeps its sound, unless the agent gave away another's.
      const isTouched = secretsIn(log.job).any || textsIn(hearing.turns).some(secrets.areIn);
      const record: CallRecord = {
        ...maskedLog(log, secrets),
        tracks: tracks && isTouched ? silenced(tracks, log, hearing, secrets) : tracks,
        pcap: pcap && withoutMedia(pcap, secrets),
      };
      return store.addAttempt(runId, record, maskedHearing(hearing, secrets), masked(assessment, secrets));
    },
    addAssessment(callId, attempt, hearing, assessment) {
      Object.assign(undecided.get(`${callId} ${attempt}`) ?? {}, { hearing, assessment });
      store.addAssessment(callId, attempt, maskedHearing(hearing, secrets), masked(assessment, secrets));
    },
    recall: async (callId, attempt) => undecided.get(`${callId} ${attempt}`),
  };
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
