import type { LineSpec } from "../../rig/model/line.ts";
import { duration } from "../../rig/model/wording.ts";

const percent = (share: number) => `${Number((100 * share).toPrecision(3))}%`;

const PACKETS = { always: "", "speech-only": "no packets in silence", none: "no packets" };

/** "street noise at 20 dB SNR, 100 ms delay". The caller's habits are left out, since the transcript shows them. */
export function lineInWords(line: LineSpec): string {
  const { noise, echo, band, overdriveDb, gainDb, delayMs, loss, jitterMs, reorderShare, packets } = line;
  return [
    noise && `${noise.file?.replace(/.*[\\/]/, "") ?? `${noise.kind ?? "white"} noise`} at ${noise.snrDb} dB SNR`,
    echo && `echo at ${echo.gainDb} dB after ${duration(echo.delayMs)}`,
    band && `${band} band`,
    overdriveDb && `${overdriveDb} dB of overdrive`,
    gainDb && `level ${gainDb} dB`,
    delayMs && `${duration(delayMs)} delay`,
    loss && `${percent(loss.share)} loss${loss.burstMs ? ` in bursts of ${duration(loss.burstMs)}` : ""}`,
    jitterMs && `${duration(jitterMs)} jitter`,
    reorderShare && `${percent(reorderShare)} reordered`,
    packets && PACKETS[packets],
  ]
    .filter(Boolean)
    .join(", ");
}
