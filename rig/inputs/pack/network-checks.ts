import type { z } from "zod";
import type { NetworkRule, WayLimits } from "../../model/network.ts";
import { CODECS } from "../../model/telephony.ts";
import { list, quote } from "../../model/wording.ts";
import { either, fields, given, oneOrMore, refuse } from "../schema/shapes.ts";
import { duration, scalar } from "../schema/values.ts";
import { plain, type Row, row, within } from "./check-rows.ts";
import { share } from "./check-values.ts";
import { codec } from "./codecs.ts";

/** One limit for both ways, or one for each way that is named. */
function eachWay(limit: z.ZodType<number>, example: string) {
  const cure = `Write one limit for both ways, such as ${example}, or { fromAgent: ${example}, toAgent: ${example} }.`;
  const named = fields({ fromAgent: limit.optional(), toAgent: limit.optional() }, cure).transform(
    (limits, context): WayLimits =>
      (limits.fromAgent ?? limits.toAgent) ? given(limits) : refuse(context, "Any value would pass.", cure),
  );
  return either([limit.transform((both): WayLimits => ({ fromAgent: both, toAgent: both })), named], cure);
}

const MOS_CURE = "Write a number above 1 and up to 4.4, which is what a perfect line scores.";
const mos = scalar(
  MOS_CURE,
  (typed, context) =>
    /^\d(?:\.\d+)?$/.test(typed) && Number(typed) > 1 && Number(typed) <= 4.4
      ? Number(typed)
      : refuse(context, `${quote(typed)} does not fit here.`, MOS_CURE),
  { type: "number", exclusiveMinimum: 1, maximum: 4.4 },
);

export const NETWORK_ROWS: Record<NetworkRule["kind"], Row> = {
  ringsWithin: within("ringsWithin", "Ringing, progress or an answer comes in this time after dialling."),
  picksUpWithin: within("picksUpWithin", "The call is answered in this time after dialling."),
  firstAudioWithin: within("firstAudioWithin", "The first packet of audio comes in this time after the answer."),
  codec: row(
    "Every codec that the call used is one of these.",
    oneOrMore(codec, `Write one or more of ${list(CODECS)}.`),
    (codecs) => ({ kind: "codec", codecs }),
  ),
  encrypted: plain("encrypted", "The audio was encrypted for the whole call."),
  lossUnder: row("The share of packets that the route may lose.", eachWay(share, "1%"), (limitShares) => ({
    kind: "lossUnder",
    limitShares,
  })),
  jitterUnder: row("The most that the mean jitter may be.", eachWay(duration("1ms", "1s"), "30ms"), (limitsMs) => ({
    kind: "jitterUnder",
    limitsMs,
  })),
  roundTripUnder: within("roundTripUnder", "The most that the round trip may be, by RTCP."),
  twoWayAudio: plain("twoWayAudio", "Packets got through both ways, except on hold."),
  mosAtLeast: row("The least that the estimated MOS may be.", eachWay(mos, "4"), (least) => ({
    kind: "mosAtLeast",
    least,
  })),
};
