import type { RunModule } from "../checks/module.ts";
import { agentSpoke } from "../checks/turns.ts";
import { hear } from "../hear/hear.ts";
import type { Judge } from "../judge/judge.ts";
import type { ChannelSummary } from "../model/agent.ts";
import type { CallJob, CallRecord } from "../model/call.ts";
import type { Form, RealCall, Source } from "../model/imported.ts";
import { CLEAN_LINE } from "../model/line.ts";
import type { Pack } from "../model/pack.ts";
import type { Recogniser } from "../ports/speech.ts";
import { type Assessed, assessCall } from "../runs/assess-call.ts";
import { withoutMedia } from "../secrets/packets.ts";
import { personalIn } from "../secrets/personal-call.ts";
import { blottedSip, masked } from "../secrets/records.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { eventsOf } from "./events.ts";
import { reasonOf } from "./undecided.ts";

export interface Assessing {
  /** With no scenarios, so that only its general requirements apply. */
  pack: Pack;
  /** The whole pack's. */
  secrets: Secrets;
  /** The agent placed the calls. */
  outbound?: boolean;
  recogniser: Recogniser;
  judge?: Judge;
  runModule?: RunModule;
}

const NOTHING_SEEN = { worldReached: false, wholeTurns: [] };

export function channelOf(form: Form): ChannelSummary {
  const rung = form === "transcript" ? "text" : form === "pcap" ? "sip" : "audio";
  return { name: form, rung, protocol: "import", address: "imported", local: false };
}

/** Hears and checks a real call with its real words, and gives what may be stored. Its name is masked already. */
export async function assessReal(
  call: RealCall,
  { id, name, digest, importedAt }: Pick<Source, "name" | "digest"> & { id: string; importedAt: string },
  { pack, secrets, outbound, recogniser, judge, runModule }: Assessing,
): Promise<Assessed & { record: CallRecord }> {
  const { form, precisionMs, unheard, tracks, network, pcap, startedAt = importedAt } = call;
  const callee = outbound ? ({ as: "person", greeting: "", ringMs: 0 } as const) : undefined;
  const job: CallJob = {
    id,
    key: { scenario: name, channel: form, style: "calm", line: CLEAN_LINE, repeat: 1 },
    channel: channelOf(form),
    caller: { kind: "script", steps: [], facts: {}, callee },
    ...{ seed: 0, from: "", line: {}, seesCauses: form === "pcap", language: pack.language, limits: pack.limits },
    today: startedAt.slice(0, 10),
  };
  const detail = call.ending.by ? `The ${call.ending.by} hung up.` : "The import does not show who hung up.";
  const record: CallRecord = {
    ...{ origin: "imported", source: { name, digest, form, precisionMs, unheard }, job, attempt: 1, startedAt },
    events: await eventsOf(call, recogniser, pack.language),
    health: { maxLateMs: 0, stalls: [] },
    ending: { ...call.ending, reason: "completed", detail },
    ...{ network, tracks, pcap },
  };
  const heard = form === "mono" ? { engine: recogniser.name, turns: [], noises: [] } : await hear(record, recogniser);
  const personal = personalIn(record, heard, secrets);
  const judging = { judge, runModule, mask: personal.mask };
  const { hearing, assessment } = await assessCall(record, heard, pack, NOTHING_SEEN, recogniser, judging);
  const reason = reasonOf(assessment, form, agentSpoke(hearing));
  const sip = network?.sip.map((message) => ({ ...message, text: blottedSip(message.text, secrets) })) ?? [];
  return {
    record: {
      ...record,
      events: masked(record.events, personal),
      ending: masked(record.ending, personal),
      network: network && { ...network, sip },
      pcap: pcap && secrets.any ? withoutMedia(pcap, secrets) : pcap,
    },
    hearing: masked(hearing, personal),
    assessment: masked({ ...assessment, reason }, personal),
  };
}
