import type { NetworkRule } from "../../model/network.ts";
import type { Check } from "../check.ts";
import { jitterUnder, lossUnder, mosAtLeast, roundTripUnder } from "./quality.ts";
import { codec, encrypted, firstAudioWithin, picksUpWithin, ringsWithin } from "./set-up.ts";
import { twoWayAudio } from "./two-way-audio.ts";

export const NETWORK_CHECKS: { [K in NetworkRule["kind"]]: Check<K> } = {
  ringsWithin,
  picksUpWithin,
  firstAudioWithin,
  codec,
  encrypted,
  lossUnder,
  jitterUnder,
  roundTripUnder,
  twoWayAudio,
  mosAtLeast,
};
