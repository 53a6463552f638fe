import type { Span } from "../../../rig/model/call.ts";
import type { Outage } from "../../../rig/model/network.ts";
import { type Figures, measure, type Report, type Way } from "./streams.ts";

const MIN_OUTAGE_MS = 2000;

/** What reached the rig, from the packets themselves. `open` holds the spans that were not on hold. */
export function fromAgent(received: Way, open: Span[]): { figures?: Figures; outages: Outage[] } {
  const figures = measure(received.rtp.filter(({ agreed }) => agreed?.receiving !== false));
  const outages = open.flatMap(({ startMs, endMs }) => {
    const lastMs = received.rtp.findLast(({ atMs }) => atMs <= endMs)?.atMs ?? startMs;
    const span = { startMs: Math.max(startMs, lastMs), endMs };
    return endMs - span.startMs >= MIN_OUTAGE_MS ? [{ ...span, sent: sentDuring(span, received.reports) }] : [];
  });
  return { figures: figures.expected > 0 ? figures : undefined, outages };
}

/** Whether two sender reports in the span show that the far end's count of packets went on rising. */
function sentDuring({ startMs, endMs }: Span, reports: Report[]): boolean {
  const inside = reports.filter(({ atMs, sender }) => sender && atMs > startMs && atMs <= endMs);
  const last = inside.at(-1);
  const first = inside.find(({ ssrc }) => ssrc === last?.ssrc);
  return (last?.sender?.packets ?? 0) > (first?.sender?.packets ?? 0);
}
