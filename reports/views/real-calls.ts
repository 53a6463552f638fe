import { type Form, NOBODY_KNOWN, type Source } from "../../rig/model/imported.ts";

export const FORM_NAMES: Record<Form, string> = {
  stereo: "stereo",
  "two-files": "two files",
  mono: "mono",
  pcap: "SIP capture",
  transcript: "transcript",
};

export const MASKING_NOTE = "Phone numbers, card numbers and e-mail addresses are masked in text. Audio is not masked.";

/** What cannot be known of a call from there, where that is more than its tools. */
export function limitOf({ form, unheard, precisionMs }: Source): string | undefined {
  if (form === "mono") return `${NOBODY_KNOWN} Checks that depend on it are inconclusive.`;
  if (unheard) return `The capture holds no audio from the ${unheard}. It may have gone another way.`;
  return precisionMs === undefined ? "The transcript lacks start or end times, so no wait can be measured." : undefined;
}
