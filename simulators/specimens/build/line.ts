// What the packets and the route of a built call show: a line with nothing wrong with it.
import { ROUTE_CHECKS } from "../../../rig/checks/route/table.ts";
import { checksIn } from "../../../rig/model/conditions.ts";
import type { NetworkEvidence } from "../../../rig/model/network.ts";
import type { Passage, RouteHearing } from "../../../rig/model/route.ts";
import { rulesOf, type Setting } from "../setting.ts";
import { callersIn, type Specimen } from "../specimen.ts";

const PACKET_MS = 20;
/** The most that the E-model gives a narrowband call. */
const BEST_MOS = 4.41;

export function networkOf(setting: Setting, lengthMs: number): NetworkEvidence {
  const packets = Math.round(lengthMs / PACKET_MS);
  const quality = { expected: packets, lost: 0, jitterMs: 0, estimatedMos: BEST_MOS };
  const codec = rulesOf(setting, "codec")[0]?.codecs[0] ?? "PCMU";
  return {
    placedBy: setting.caller.callee ? "agent" : "caller",
    dialledAtMs: -20,
    postDialMs: 10,
    answerMs: 20,
    dialStallMs: 0,
    firstPacketMs: PACKET_MS,
    media: [{ atMs: 0, codec, packetMs: PACKET_MS, encryption: "sdes", sending: true, receiving: true }],
    fromAgent: { packets, quality, outages: [] },
    toAgent: { packets, droppedByLine: 0, reports: 1, quality: { ...quality }, outages: [] },
    roundTripMs: 1,
    sip: [{ atMs: -20, direction: "sent", peer: "127.0.0.1:5060", title: "INVITE", text: "" }],
  };
}

/** Only where a requirement asks about the route. */
export function routeOf(setting: Setting, specimen: Specimen): RouteHearing | undefined {
  const checks = setting.requirements.flatMap(({ check }) => checksIn(check));
  if (!checks.some(({ kind }) => Object.hasOwn(ROUTE_CHECKS, kind))) return undefined;
  const whole = { gainDb: 0, clippedMs: 0, missingShare: 0, intelligibility: 1 };
  const callers = callersIn(specimen);
  const echoes = callers.flatMap(({ kind, endMs }): Passage[] =>
    kind === "keys" ? [] : [{ way: "round-trip", startMs: endMs, endMs: endMs + 1000, delayMs: 1, ...whole }],
  );
  return {
    passages: [{ way: "back", startMs: 0, endMs: 1000, ...whole }, ...echoes],
    absences: [],
    keys: callers.flatMap(({ kind, text, startMs, endMs }) =>
      kind === "keys" ? { startMs, endMs, pressed: text, read: text } : [],
    ),
  };
}
