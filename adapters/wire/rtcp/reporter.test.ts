import { expect, test } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { ntpMiddle, parseRtcp, writeRtcp } from "./packet.ts";
import { RtcpReporter } from "./reporter.ts";

function setUp() {
  const clock = new VirtualClock();
  const sent = [];
  const reporter = new RtcpReporter({
    clock,
    ssrc: 7,
    random: () => 0.5,
    send: (bytes) => sent.push(parseRtcp(bytes)),
  });
  return { clock, sent, reporter };
}
const rtp = (ssrc, n) => ({ ssrc, sequence: n, timestamp: n * 160, marker: false, payload: new Uint8Array(160) });

test("a report gives what was sent, what was lost, and how long the far end's report was held", async () => {
  const { clock, sent, reporter } = setUp();
  const sender = { ntpSeconds: 0x12345678, ntpFraction: 0x9abcdef0, timestamp: 0, packets: 1, octets: 160 };
  reporter.start();
  reporter.receivedRtcp(writeRtcp([{ type: "report", ssrc: 9, sender, blocks: [] }]));
  for (let n = 0; n < 20; n++) {
    reporter.sent(rtp(7, n), 8000);
    if (n % 4 !== 1) reporter.received(rtp(9, n), 8000);
    await clock.advance(20);
  }
  await clock.advance(100);

  const [[report, name]] = sent;
  expect(report.sender).toMatchObject({ packets: 20, octets: 3200, timestamp: 4000 });
  expect(report.blocks).toEqual([
    {
      ssrc: 9,
      fractionLost: 64,
      lost: 5,
      highestSequence: 19,
      jitterTicks: 0,
      lastReport: ntpMiddle(sender),
      sinceLastReport: 32_768,
    },
  ]);
  expect(name).toMatchObject({ type: "name", ssrc: 7 });
});

test("it follows a new SSRC, drops a source that has gone quiet, and ends with one BYE", async () => {
  const { clock, sent, reporter } = setUp();
  reporter.start();
  reporter.start();
  reporter.received(rtp(9, 0), 8000);
  await clock.advance(1000);
  reporter.sent(rtp(8, 0), 8000);
  await clock.advance(2000);
  reporter.close();
  reporter.close();
  await clock.advance(60_000);

  expect(sent.map(([{ ssrc, sender, blocks }]) => [ssrc, sender?.packets, blocks.length])).toEqual([
    [7, undefined, 1],
    [8, 1, 0],
    [8, 1, 0],
  ]);
  expect(sent.at(-1).at(-1)).toEqual({ type: "bye", ssrcs: [8] });
});
