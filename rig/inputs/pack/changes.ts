// What a step can do to the call itself, before its words.
import { CODECS, type HangUpCause, type StepChange } from "../../model/telephony.ts";
import { list, quote } from "../../model/wording.ts";
import { fold } from "../problems.ts";
import { either, fields, given, oneOrMore, refuse } from "../schema/shapes.ts";
import { choice, duration, scalar, whole } from "../schema/values.ts";
import { codecNamed } from "./codecs.ts";

const HOLD_CURE = "Write how long, such as 5s, or { for: 5s, direction: inactive }.";
const holdLength = duration("100ms", "10min");

const hold = either(
  [
    holdLength.transform((lengthMs): StepChange => ({ kind: "hold", direction: "sendonly", lengthMs })),
    fields(
      {
        for: holdLength.describe("How long the hold lasts."),
        direction: choice(["sendonly", "inactive"], "a way to hold").describe("By default, sendonly.").optional(),
      },
      HOLD_CURE,
    ).transform(({ for: lengthMs, direction = "sendonly" }): StepChange => ({ kind: "hold", direction, lengthMs })),
  ],
  HOLD_CURE,
);

const CODEC_CURE = `Write ${list([...CODECS, "other"], "or")}.`;
const codecOrOther = scalar(CODEC_CURE, (typed, context) =>
  fold(typed) === "other"
    ? ("other" as const)
    : (codecNamed(typed) ?? refuse(context, `${quote(typed)} is not a codec.`, CODEC_CURE)),
);

const CHANGE_CURE = "Write move-port, new-ssrc or timestamp-jump, or a list of them.";

/** In the order in which they are made. */
export const changeKeys = {
  hold: hold.describe("First put the call on hold for this long, and resume it.").optional(),
  codec: codecOrOther
    .transform((codec): StepChange => ({ kind: "codec", codec }))
    .describe("First change to this codec, or to any other that the agent named.")
    .optional(),
  change: oneOrMore(
    choice(["move-port", "new-ssrc", "timestamp-jump"], "a change").transform((kind): StepChange => ({ kind })),
    CHANGE_CURE,
  )
    .describe("First move the media port, or change the SSRC or the timestamp.")
    .optional(),
};

export interface WrittenChanges {
  hold?: StepChange;
  codec?: StepChange;
  change?: StepChange[];
}

export const CHANGE_KEYS = Object.keys(changeKeys) as (keyof WrittenChanges)[];

export function changesOf(written: WrittenChanges): StepChange[] | undefined {
  const changes = CHANGE_KEYS.flatMap((key) => written[key] ?? []);
  return changes.length > 0 ? changes : undefined;
}

const CAUSE_CURE = "Write a Q.850 cause, such as 16, or a SIP status, as in { sip: 486 }.";
const q850 = whole(1, 127);

export const hangUpCause = either(
  [
    whole(1, 699).transform((code, context): HangUpCause => {
      if (code <= 127) return { q850: code };
      return refuse(context, `Q.850 has no cause ${code}.`, `For a SIP status, write { sip: ${code} }.`);
    }),
    fields({ q850: q850.optional(), sip: whole(200, 699).optional() }, CAUSE_CURE).transform(
      (cause, context): HangUpCause =>
        (cause.q850 ?? cause.sip) ? given(cause) : refuse(context, "This names no cause.", CAUSE_CURE),
    ),
  ],
  CAUSE_CURE,
);
