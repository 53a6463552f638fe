import type { LineSpec } from "../../model/line.ts";
import { quote } from "../../model/wording.ts";
import { either, fields, given, refuse } from "../schema/shapes.ts";
import { scalar } from "../schema/values.ts";

const SNR_CURE = "Write a signal-to-noise ratio from -20dB to 60dB, such as 10dB.";

const snr = scalar(
  SNR_CURE,
  (typed, context) => {
    const snrDb = Number(/^([-+]?\d+(?:\.\d+)?)\s?dB$/i.exec(typed)?.[1]);
    return snrDb >= -20 && snrDb <= 60 ? { snrDb } : refuse(context, `${quote(typed)} does not fit here.`, SNR_CURE);
  },
  { type: "string", pattern: "^[-+]?[0-9.]+ ?[dD][bB]$" },
);

/** One row for each condition of a line. */
const CONDITIONS = {
  noise: either([snr, fields({ snr }, SNR_CURE).transform((noise) => noise.snr)], SNR_CURE)
    .describe("Noise added to what the agent hears, as a signal-to-noise ratio.")
    .optional(),
};

export const line = fields(CONDITIONS, "Write the line's conditions, such as { noise: 10dB }.").transform(
  (conditions): LineSpec => given(conditions),
);
