import type { Outage } from "../../../rig/model/network.ts";
import { quantile } from "../../../rig/model/statistics.ts";
import { DELAY_UNITS_PER_MS, ntpMiddle, type ReportBlock } from "../rtcp/packet.ts";
import { sequenceStep } from "../rtcp/reception.ts";
import { type Figures, hundredths, jitterOf, type Report, type Rtp, type Way } from "./streams.ts";

/** Long enough that packets which are merely on their way are not taken for an outage. */
const MIN_OUTAGE_MS = 3000;
/** A count of losses falls a little when a late packet comes, and by more when the far end starts it again. */
const MAX_LATE_PACKETS = 3;
/** A far end that rounds the time for which it held a report can make a short round trip a little negative. */
const MIN_ROUND_TRIP_MS = -10;

/** A packet of ours. `place` counts sequence numbers from the stream's first packet, and never wraps. */
type Sent = Pick<Rtp, "ssrc" | "sequence" | "atMs" | "agreed"> & { place: number };

interface Reading {
  report: Report;
  block: ReportBlock;
  /** The furthest packet that the far end had. */
  highest: Sent;
}

/** What reached the far end, by its own RTCP. A number that was used and never sent is a packet that the line dropped. */
export function toAgent(sent: Way, reports: Report[]): { figures?: Figures; droppedByLine: number; outages: Outage[] } {
  const streams = streamsOf(sent.rtp).map((packets) => ({ packets, readings: readingsOf(packets, reports) }));
  const [counts, readings] = [streams.map(countLoss), streams.flatMap((stream) => stream.readings)];
  const expected = counts.reduce((sum, count) => sum + count.expected, 0);
  const lost = counts.reduce((sum, count) => sum + count.lost, 0);
  const jittersMs = readings.flatMap(({ block, highest: { agreed } }) => {
    const clockRate = agreed?.types.find(({ name }) => name === agreed.codec)?.clockRate;
    return clockRate ? [(1000 * block.jitterTicks) / clockRate] : [];
  });
  const last = streams.at(-1);
  return {
    figures: expected > 0 ? { expected, lost, ...jitterOf(jittersMs) } : undefined,
    droppedByLine: streams.reduce((sum, { packets }) => sum + droppedIn(packets), 0),
    outages: last ? outagesOf(last.packets, last.readings, reports) : [],
  };
}

/** RFC 3550 §6.4.1: from a sender report of ours to the block that names it, less the time that the far end held it. */
export function roundTripMs(ours: Report[], theirs: Report[]): number | undefined {
  const sentAtMs = new Map(ours.flatMap(({ sender, atMs }) => (sender ? [[ntpMiddle(sender), atMs]] : [])));
  const tripsMs = theirs.flatMap(({ blocks, atMs }) =>
    blocks.flatMap(({ lastReport, sinceLastReport }) => {
      const fromMs = lastReport === 0 ? undefined : sentAtMs.get(lastReport);
      return fromMs === undefined ? [] : [atMs - fromMs - sinceLastReport / DELAY_UNITS_PER_MS];
    }),
  );
  const sane = tripsMs.filter((ms) => ms >= MIN_ROUND_TRIP_MS);
  const medianMs = quantile(sane, 0.5);
  return medianMs && hundredths(Math.max(0, medianMs));
}

function streamsOf(rtp: Rtp[]): Sent[][] {
  const streams = new Map<number, Sent[]>();
  for (const { ssrc, sequence, atMs, agreed } of rtp) {
    const stream = streams.get(ssrc) ?? [];
    streams.set(ssrc, stream);
    const last = stream.at(-1);
    stream.push({ ssrc, sequence, atMs, agreed, place: last ? last.place + sequenceStep(last.sequence, sequence) : 0 });
  }
  return [...streams.values()];
}

/** A block that names no packet of ours is about a stream that a relay renumbered, and is left out. */
function readingsOf(packets: Sent[], reports: Report[]): Reading[] {
  const bySequence = new Map<number, Sent>();
  let next = 0;
  return reports.flatMap((report) => {
    for (let packet = packets[next]; packet && packet.atMs <= report.atMs; packet = packets[++next]) {
      bySequence.set(packet.sequence, packet);
    }
    return report.blocks.flatMap((block) => {
      const highest = bySequence.get(block.highestSequence & 0xffff);
      return highest?.ssrc === block.ssrc ? [{ report, block, highest }] : [];
    });
  });
}

function droppedIn(packets: Sent[]): number {
  const places = [...new Set(packets.map(({ place }) => place))].sort((a, b) => a - b);
  return (places.at(-1) ?? 0) - (places[0] ?? 0) + 1 - places.length;
}

/** Report by report, so that a far end which starts its counts again spoils only one interval. */
function countLoss({ packets, readings }: { packets: Sent[]; readings: Reading[] }) {
  const places = new Set(packets.map(({ place }) => place));
  let before = { reporter: readings[0]?.report.ssrc, place: -1, lost: 0 };
  let [expected, lost] = [0, 0];
  for (const { report, block, highest } of readings) {
    if (highest.place < before.place) continue;
    if (report.ssrc === before.reporter && block.lost >= before.lost - MAX_LATE_PACKETS) {
      lost += block.lost - before.lost;
      for (let place = before.place + 1; place <= highest.place; place++) {
        if (places.has(place)) expected++;
        else lost--;
      }
    }
    before = { reporter: report.ssrc, place: highest.place, lost: block.lost };
  }
  return { expected, lost: Math.min(expected, Math.max(0, lost)) };
}

/** The far end once reported this stream, and its later reports of the same kind show nothing new. */
function outagesOf(packets: Sent[], readings: Reading[], reports: Report[]): Outage[] {
  const reading = readings.at(-1);
  if (!reading) return [];
  const alike = ({ ssrc, sender }: Report) => ssrc === reading.report.ssrc && !sender === !reading.report.sender;
  const last = reports.findLast(alike) ?? reading.report;
  // A block that could not be read says nothing either way.
  if (last !== reading.report && last.blocks.length > 0) return [];
  const unheard = packets.filter(
    ({ place, atMs, agreed }) => place > reading.highest.place && atMs < last.atMs && agreed?.receiving,
  );
  const lengthMs = unheard.reduce((sum, { agreed }) => sum + (agreed?.packetMs ?? 0), 0);
  return unheard[0] && lengthMs >= MIN_OUTAGE_MS ? [{ startMs: unheard[0].atMs, endMs: last.atMs, sent: true }] : [];
}
