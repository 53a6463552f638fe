import { CODECS, type Codec } from "../../model/telephony.ts";
import { list, quote } from "../../model/wording.ts";
import { refuse } from "../schema/shapes.ts";
import { scalar } from "../schema/values.ts";

const OTHER_NAMES = new Map<string, Codec>([
  ["ulaw", "PCMU"],
  ["mulaw", "PCMU"],
  ["g711u", "PCMU"],
  ["alaw", "PCMA"],
  ["g711a", "PCMA"],
]);
const CURE = `Write ${list(CODECS, "or")}.`;

/** In any letter case and punctuation, or by another name that phone systems give it. */
export function codecNamed(typed: string): Codec | undefined {
  const folded = typed.toLowerCase().replace(/[\s._-]/g, "");
  return OTHER_NAMES.get(folded) ?? CODECS.find((codec) => codec.toLowerCase() === folded);
}

export const codec = scalar(
  CURE,
  (typed, context) => codecNamed(typed) ?? refuse(context, `${quote(typed)} is not a codec.`, CURE),
  { enum: [...CODECS] },
);
