import { type LineSpec, type LossSpec, NOISE_KINDS, type NoiseSpec, PACKET_MODES } from "../../model/line.ts";
import { quote } from "../../model/wording.ts";
import { either, fields, given, refuse } from "../schema/shapes.ts";
import { choice, duration, scalar, text } from "../schema/values.ts";
import { HABITS, habitsOf } from "./habits.ts";

/** A bare number will do, unless the key leaves open what it measures. */
function decibels(
  what: string,
  least: number,
  most: number,
  example: number,
  unit: "needed" | "optional" = "optional",
) {
  const cure = `Write ${what} from ${least}dB to ${most}dB, such as ${example}dB.`;
  return scalar(
    cure,
    (typed, context) => {
      const [, amount, written] = /^([-+]?\d+(?:\.\d+)?)\s?(dB)?$/i.exec(typed.replace(/^[−–]/, "-")) ?? [];
      const fits = Number(amount) >= least && Number(amount) <= most && (written || unit === "optional");
      return fits ? Number(amount) : refuse(context, `${quote(typed)} does not fit here.`, cure);
    },
    { type: unit === "needed" ? "string" : ["string", "number"], pattern: "^[-+]?[0-9.]+ ?([dD][bB])?$" },
  );
}

const SHARE_CURE = "Write a percentage from 0% to 100%, such as 3%.";

export const share = scalar(
  SHARE_CURE,
  (typed, context) => {
    const percent = Number(/^(\d+(?:\.\d+)?|\.\d+)\s?%$/.exec(typed === "0" ? "0%" : typed)?.[1]);
    return percent <= 100 ? percent / 100 : refuse(context, `${quote(typed)} is not a percentage.`, SHARE_CURE);
  },
  { type: "string", pattern: "^[0-9.]+ ?%$" },
);

const SNR = ["a signal-to-noise ratio", -20, 60, 10] as const;
const NOISE_CURE = "Write a signal-to-noise ratio, such as 10dB, or { kind: street, snr: 10dB }.";

const noise = either(
  [
    decibels(...SNR, "needed").transform((snrDb): NoiseSpec => ({ snrDb })),
    fields(
      {
        kind: choice(NOISE_KINDS, "a kind of noise")
          .describe("One of the noises that ship. The default is white.")
          .optional(),
        file: text.describe("A WAV file of your own, from the pack's folder.").optional(),
        snr: decibels(...SNR).describe("The caller's active speech level over the noise's RMS."),
      },
      NOISE_CURE,
    ).transform(
      ({ kind, file, snr }, context): NoiseSpec =>
        kind && file
          ? refuse(context, "Noise has either a kind or a file.", "Remove one of them.", ["file"])
          : given({ kind, file, snrDb: snr }),
    ),
  ],
  NOISE_CURE,
);

const LOSS_CURE = "Write a percentage, such as 3%, or { rate: 3%, burst: 100ms }.";

const loss = either(
  [
    share.transform((rate): LossSpec => ({ share: rate })),
    fields(
      {
        rate: share.describe("Of all packets, in the long run."),
        burst: duration("20ms", "10s").describe("The mean length of a run of lost packets.").optional(),
      },
      LOSS_CURE,
    ).transform(({ rate, burst }): LossSpec => given({ share: rate, burstMs: burst })),
  ],
  LOSS_CURE,
);

const reorder = share.transform((value, context) =>
  value <= 0.5 ? value : refuse(context, "Each overtaken packet needs another to overtake it.", "Write at most 50%."),
);

const echo = fields(
  {
    // What the caller hears is not settled any sooner.
    delay: duration("150ms", "2s").describe("From the caller's ear back onto the line."),
    level: decibels("a gain", -60, 0, -15).describe("Against what the caller heard."),
  },
  "Write an echo, such as { delay: 200ms, level: -15dB }.",
).transform(({ delay, level }) => ({ delayMs: delay, gainDb: level }));

/** One row for each condition of a line. */
const CONDITIONS = {
  noise: noise.describe("Noise added to what the agent hears.").optional(),
  echo: echo.describe("The agent's own voice, sent back to it.").optional(),
  band: choice(["telephone"], "a band").describe("Keeps 300 to 3400 Hz.").optional(),
  clipping: decibels("an overdrive", 0, 40, 12).describe("Gain before a hard limit at full scale.").optional(),
  level: decibels("a gain", -60, 20, -20).describe("Gain on all that is sent.").optional(),
  delay: duration("0ms", "2s").describe("How much later the agent hears the caller.").optional(),
  loss: loss.describe("Packets that never arrive.").optional(),
  jitter: duration("0ms", "1s").describe("Each packet is held for up to this long.").optional(),
  reorder: reorder.describe("Packets that the next one overtakes.").optional(),
  packets: choice(PACKET_MODES, "a way to send packets").describe("When packets are sent at all.").optional(),
};

export const line = fields(
  { ...CONDITIONS, ...HABITS },
  "Write the line's conditions, such as { noise: 10dB }.",
).transform(
  (written): LineSpec =>
    given({
      noise: written.noise,
      echo: written.echo,
      band: written.band,
      overdriveDb: written.clipping,
      gainDb: written.level,
      delayMs: written.delay,
      loss: written.loss,
      jitterMs: written.jitter,
      reorderShare: written.reorder,
      packets: written.packets,
      ...habitsOf(written),
    }),
);
