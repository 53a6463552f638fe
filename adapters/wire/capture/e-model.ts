/** G.113's robustness to loss for G.711 with concealment. The other codecs are scored as if they were that. */
const LOSS_ROBUSTNESS = 25.1;

/** ITU-T G.107's narrowband scale, with random loss, and with Cole and Rosenbluth's fit for the one-way delay. */
export function estimateMos(lossShare: number, delayMs: number): number {
  const percent = 100 * lossShare;
  const forDelay = 0.024 * delayMs + 0.11 * Math.max(0, delayMs - 177.3);
  const rating = 93.2 - forDelay - (95 * percent) / (percent + LOSS_ROBUSTNESS);
  return rating < 0 ? 1 : Math.max(1, 1 + 0.035 * rating + 7e-6 * rating * (rating - 60) * (100 - rating));
}

/** Mouth to ear: half the round trip where it is known, one packet, and a playout buffer of twice the jitter. */
export function oneWayDelayMs(packetMs: number, jitterMs = 0, roundTripMs = 0): number {
  return roundTripMs / 2 + packetMs + 2 * jitterMs;
}
