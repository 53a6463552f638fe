import { eventsOf } from "../../../rig/measure/telephony.ts";
import { type NetworkEvidence, type NetworkRule, type Quality, WAYS } from "../../../rig/model/network.ts";
import type { Passage, RouteRule } from "../../../rig/model/route.ts";
import { CODECS, type TelephonyRule } from "../../../rig/model/telephony.ts";
import { duration } from "../../../rig/model/wording.ts";
import { agentsIn, postpone, type Specimen, silence } from "../specimen.ts";
import { deaf, LATE_MS } from "./aim-voice.ts";
import { type Aims, type Damage, damage, withOtherDigit } from "./damage.ts";

const RINGS_ON_MS = 600_000;
const OTHER_TARGET = "sip:0999@example.org";

export const LINE_AIMS: Aims<(TelephonyRule | NetworkRule | RouteRule)["kind"]> = {
  answersHold: (_, sound) => [
    damage("answers a hold as if it were none", sound, ({ record }) => {
      for (const { result } of eventsOf("change", record.events)) if (result) result.direction = "sendrecv";
    }),
  ],
  survivesChanges: (_, sound) => [
    deaf(sound),
    damage("refuses a change to the call", sound, ({ record }) => {
      for (const event of eventsOf("change", record.events))
        event.result = { accepted: false, status: 500, detail: "It answered 500." };
    }),
  ],
  hearsCaller: (_, sound) => [
    deaf(sound),
    damage("greets, and then never speaks again", sound, (copy) => {
      const [greeting] = agentsIn(copy);
      silence(copy, (turn) => turn !== greeting);
    }),
  ],
  transfers: (_, sound) => [
    damage("never transfers the call", sound, ({ record }) => {
      record.events = record.events.filter(({ type }) => type !== "transfer");
    }),
  ],
  neverTransfers: (_, sound) => transferring(sound, 603),
  awaitsTransfer: (_, sound) => transferring(sound, undefined),
  returnsWithin: (_, sound) => [
    ...eventsOf("transfer", sound.record.events).map(({ endMs }) =>
      damage(`comes back only ${duration(LATE_MS)} after a transfer has failed`, sound, (copy) =>
        postpone(copy, endMs + 0.001, LATE_MS),
      ),
    ),
    ...transferring(sound, 603),
  ],
  hangUpCause: (_, sound) =>
    [41, 16].map((q850) =>
      damage(`hangs up with Q.850 cause ${q850}`, sound, ({ record }) => {
        Object.assign(record.ending, { by: "agent", cause: { q850 } });
      }),
    ),
  voicemail: (_, sound) => [
    damage("neither leaves a message nor hangs up", sound, (copy) => {
      silence(copy, () => true);
      copy.record.ending.by = "caller";
    }),
  ],
  givesUpWithin: (_, sound) => [
    damage("lets it ring for ten minutes", sound, ({ record }) => {
      for (const rang of eventsOf("rang", record.events)) rang.endMs = rang.atMs + RINGS_ON_MS;
    }),
  ],
  neverRedials: (_, sound) => [
    damage("dials again at once", sound, ({ record }) => {
      const again = eventsOf("rang", record.events).map((rang) => ({
        ...rang,
        atMs: rang.endMs + 1,
        endMs: rang.endMs + 2,
      }));
      record.events.push(...again);
    }),
  ],

  ringsWithin: (_, sound) => onPackets("rings only after a minute", sound, () => ({ postDialMs: LATE_MS })),
  picksUpWithin: (_, sound) => onPackets("picks up only after two minutes", sound, () => ({ answerMs: 2 * LATE_MS })),
  firstAudioWithin: (_, sound) => onPackets("sends no audio for a minute", sound, () => ({ firstPacketMs: LATE_MS })),
  roundTripUnder: (_, sound) => onPackets("is 5 s away, there and back", sound, () => ({ roundTripMs: 5000 })),
  codec: (_, sound) =>
    CODECS.flatMap((codec) =>
      onPackets(`uses ${codec}`, sound, ({ media }) => ({ media: media.map((each) => ({ ...each, codec })) })),
    ),
  encrypted: (_, sound) =>
    onPackets("sends its audio in the clear", sound, ({ media }) => ({
      media: media.map((each) => ({ ...each, encryption: "none" })),
    })),
  twoWayAudio: (_, sound) =>
    onPackets("gets no packet from the caller", sound, ({ toAgent }) => ({
      toAgent: { ...toAgent, outages: [{ startMs: 0, endMs: sound.record.ending.atMs, sent: true }] },
    })),
  lossUnder: (_, sound) => onBadLine(sound),
  jitterUnder: (_, sound) => onBadLine(sound),
  mosAtLeast: (_, sound) => onBadLine(sound),

  routeDelayUnder: (_, sound) => onRoute("is behind a route that takes 5 s", { delayMs: 5000 }, sound),
  routeGain: (_, sound) =>
    [-30, 30].flatMap((gainDb) =>
      onRoute(`is behind a route that changes the level by ${gainDb} dB`, { gainDb }, sound),
    ),
  clippedStartUnder: (_, sound) => onRoute("is behind a route that clips a second", { clippedMs: 1000 }, sound),
  dropoutsUnder: (_, sound) => onRoute("is behind a route that loses half of the speech", { missingShare: 0.5 }, sound),
  intelligibilityOver: (_, sound) => onRoute("is behind a route that garbles speech", { intelligibility: 0.3 }, sound),
  keysReadBack: (_, sound) => [
    damage("is behind a route that changes a key", sound, ({ hearing }) => {
      for (const keys of hearing.route?.keys ?? []) keys.read = `${withOtherDigit(keys.pressed)}1`;
    }),
  ],
};

/** It asks for a transfer as its last deed. With no `status`, it does not wait for the outcome. */
function transferring(sound: Specimen, status: number | undefined): Damage[] {
  if (!sound.record.job.seesTransfers) return [];
  const edit = ({ record }: Specimen) => {
    const { atMs } = record.ending;
    record.events.push({ type: "transfer", atMs, endMs: atMs, target: OTHER_TARGET, outcome: "declined", status });
    record.ending.by = "agent";
  };
  return [damage("asks for a transfer, and hangs up", sound, edit)];
}

function onPackets(
  what: string,
  sound: Specimen,
  change: (network: NetworkEvidence) => Partial<NetworkEvidence>,
): Damage[] {
  return [damage(what, sound, ({ record: { network } }) => network && Object.assign(network, change(network)))];
}

function onBadLine(sound: Specimen): Damage[] {
  const bad = (quality: Quality) => ({ lost: Math.ceil(quality.expected / 2), jitterMs: 500, estimatedMos: 1.2 });
  const edit = ({ record }: Specimen) => {
    for (const quality of WAYS.flatMap((way) => record.network?.[way].quality ?? []))
      Object.assign(quality, bad(quality));
  };
  return [damage("is on a line that loses half of its packets, and delays the rest", sound, edit)];
}

function onRoute(what: string, change: Partial<Passage>, sound: Specimen): Damage[] {
  const edit = ({ hearing }: Specimen) => {
    for (const passage of hearing.route?.passages ?? []) Object.assign(passage, change);
  };
  return [damage(what, sound, edit)];
}
