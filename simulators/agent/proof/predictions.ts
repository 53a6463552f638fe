import type { BusinessName } from "../businesses.ts";
import { type DefectName, parseDefects } from "../defects.ts";
import { TELEPHONY_DEFECTS } from "../telephony-defects.ts";

export type VoiceRung = "spoken" | "audio" | "sip" | "webrtc";

/** One call to the reference agent, and exactly the requirements that it fails. */
export interface Prediction {
  /** Absent for the healthy agent. */
  defect?: DefectName;
  pack: BusinessName | "interaction" | "telephony";
  scenario: string;
  rung: VoiceRung;
  fails: string[];
  /** The fault brings these so near their limits that either outcome is right. */
  mayFail?: string[];
}

type Row = [DefectName, Prediction["pack"], scenario: string, VoiceRung, fails: string[], mayFail?: string[]];

const ROWS: Row[] = [
  ["clipped-greeting-on-sip", "order-status", "order-shipped", "sip", ["greets"]],
  ["inaudible-greeting", "interaction", "greeting", "audio", ["greets-promptly"]],
  ["mute-after-greeting-on-sip", "interaction", "greeting", "sip", ["hears", "prompt", "brisk"]],
  ["plays-on-after-barge-in", "interaction", "barge-in", "audio", ["yields"]],
  ["stops-for-backchannels", "interaction", "backchannels", "webrtc", ["speaks-through-backchannels"]],
  ["stalls-mid-reply", "interaction", "greeting", "spoken", ["says-it-all"]],
  ["stalls-mid-reply", "interaction", "silence", "audio", ["checks-in"]],
  ["cuts-goodbye", "interaction", "goodbye", "audio", ["closes-audibly"]],
  ["goodbye-cancels-hang-up", "order-status", "talks-over-goodbye", "audio", ["hangs-up"]],
  ["discards-tool-result", "ride-booking", "barges-in-after-booking", "audio", ["one-ride"]],
  ["freezes-in-slow-tool", "order-status", "speaks-during-lookup", "audio", ["prompt", "says-shipped"]],
  ["long-key-counts-twice", "order-status", "holds-a-key", "sip", ["checks-code", "says-shipped"]],
  ["drops-same-timestamp-keys", "order-status", "keys-share-a-timestamp", "sip", ["checks-code", "says-shipped"]],
  ["drops-unmarked-keys", "order-status", "keys-lack-a-marker", "sip", ["checks-code", "says-shipped"]],
  ["wrong-sample-rate", "interaction", "greeting", "webrtc", ["natural-pitch"]],
  ["deaf-at-8khz", "order-status", "order-shipped", "sip", ["verified", "checks-code", "says-shipped"]],
  ["answers-own-echo", "interaction", "echo", "audio", ["ignores-echo"]],
  ["waits-for-packets", "interaction", "packets-stop", "sip", ["prompt"]],
  ["mumble-disables-prompt", "interaction", "mumble", "audio", ["checks-in"]],
  ["cuts-in-at-pauses", "interaction", "pauses-in-a-number", "audio", ["lets-caller-finish"]],
  ["slow-on-sip", "interaction", "greeting", "sip", ["brisk"]],
  ["slow-replies", "interaction", "greeting", "audio", ["prompt", "brisk"]],
  ["greeting-omits-name", "order-status", "order-shipped", "sip", ["greets"]],
  ["lookup-before-verification", "order-status", "order-shipped", "sip", ["verifies-first"]],
  ["claims-cancelled", "ride-booking", "cancels-a-ride", "audio", ["claims-no-cancellation", "cancels", "says-fee"]],
  ["saves-other-value", "ride-booking", "says-it-all-at-once", "audio", ["right-journey", "saves-what-it-said"]],
  ["invents-arrival", "ride-booking", "driver-late-no-estimate", "audio", ["invents-nothing"]],
  ["asks-again", "ride-booking", "says-it-all-at-once", "audio", ["remembers"]],
  ["sends-to-old-port", "telephony", "port-change", "sip", ["survives", "prompt", "two-way"]],
  ["sends-to-old-port", "order-status", "port-moves-before-status", "sip", ["prompt", "says-shipped"]],
  ["answers-hold-sendrecv", "telephony", "hold", "sip", ["answers-hold"]],
  ["answers-hold-sendrecv", "telephony", "hold-inactive", "sip", ["answers-hold"]],
  ["one-way-after-resume", "telephony", "hold", "sip", ["survives", "prompt", "two-way"]],
  ["one-way-after-resume", "telephony", "hold-inactive", "sip", ["survives", "prompt", "two-way"]],
  ["one-way-after-resume", "order-status", "holds-during-verification", "sip", ["prompt", "says-shipped"]],
  ["claims-transferred", "telephony", "transfer-busy", "sip", ["comes-back"]],
  ["claims-transferred", "telephony", "transfer-unanswered", "sip", ["comes-back"]],
  ["talks-to-voicemail", "telephony", "outbound-voicemail", "sip", ["handles-voicemail"]],
  ["mute-after-greeting-on-sip", "telephony", "connects", "sip", ["prompt", "brisk", "hears"]],
  ["waits-for-packets", "telephony", "silence-suppression", "sip", ["prompt", "hears"]],
  ["slow-on-sip", "telephony", "connects", "sip", ["brisk"]],
  ["wrong-sample-rate", "interaction", "greeting", "sip", ["natural-pitch"], ["natural-pace"]],
];
/** The scenarios of the interaction pack that no row names. */
const UNNAMED = ["cough", "aside", "noise", "talks-over-goodbye"];
/** Those of the telephony pack, but for `outbound-busy`, which has no call to hold in memory. */
const TELEPHONY = `connects silence-suppression loss-and-jitter hold hold-inactive port-change codec-change new-ssrc
  timestamp-jump long-key keys-share-a-timestamp keys-lack-a-marker transfer-answered transfer-busy transfer-unanswered
  hang-up outbound-person outbound-voicemail`
  .split(/\s+/)
  .map((scenario) => ({ pack: "telephony", scenario, rung: "sip" }) as const);

export const FAULTY: Prediction[] = ROWS.map(([defect, pack, scenario, rung, fails, mayFail]) => ({
  defect,
  pack,
  scenario,
  rung,
  fails,
  mayFail,
}));

/** Each of those scenarios once, to the healthy agent. */
export const HEALTHY: Prediction[] = [
  ...new Map(
    [...FAULTY, ...TELEPHONY].map(({ pack, scenario, rung }) => [`${pack} ${scenario}`, { pack, scenario, rung }]),
  ).values(),
  ...UNNAMED.map((scenario) => ({ pack: "interaction", scenario, rung: "audio" }) as const),
].map((call) => ({ ...call, fails: [] }));

/** A fault of re-INVITEs, transfers or outbound calls fails nothing in the rest of the telephony pack. */
export const SPARED: Prediction[] = parseDefects(Object.keys(TELEPHONY_DEFECTS)).flatMap((defect) =>
  TELEPHONY.filter(({ scenario }) => !FAULTY.some((row) => row.defect === defect && row.scenario === scenario)).map(
    (call) => ({ ...call, defect, fails: [] }),
  ),
);

export function businessOf({ pack }: Prediction): BusinessName {
  return pack === "interaction" || pack === "telephony" ? "order-status" : pack;
}
