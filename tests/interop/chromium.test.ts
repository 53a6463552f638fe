import { expect, test } from "vitest";
import { dialOffer, keptTap, until } from "../../adapters/channels/offer/offer.testing.ts";
import { parseRtcp } from "../../adapters/wire/rtcp/packet.ts";
import { parseRtp } from "../../adapters/wire/rtp/packet.ts";
import { chromiumAgent, hearEachOther } from "./chromium.testing.ts";

async function callChromium(settings = {}, context = {}) {
  const agent = await chromiumAgent();
  return { ...agent, caller: await dialOffer({ url: agent.url, ...settings }, context) };
}

test("Chromium and the rig hear each other, and Chromium sees the rig hang up", async () => {
  const { page, caller } = await callChromium();
  await hearEachOther(caller, page);
  expect(caller.of("ended")).toEqual([]);

  await caller.wire.hangUp();
  // Only close_notify closes the transport; a far end that vanishes makes it fail.
  await page.waitForFunction("connection.getSenders()[0].transport.state === 'closed'");
});

test("the rig gets Chromium's keys, and sees it hang up", async () => {
  const { page, caller } = await callChromium();
  await page.waitForFunction("connection.getSenders()[0].dtmf.canInsertDTMF");
  await page.evaluate("connection.getSenders()[0].dtmf.insertDTMF('77#')");
  await until(() => caller.of("key").length >= 3);
  await page.evaluate("connection.close()");
  expect(await caller.ended()).toMatchObject({ how: "hung-up" });
  expect(caller.of("key").map(({ key }) => key)).toEqual(["7", "7", "#"]);
});

test("with candidates trickled both ways, Chromium takes audio, keys and data channel messages", async () => {
  const dataChannel = { label: "events", send: ["hello"] };
  const { page, caller, bodies, stats } = await callChromium({ trickle: true, dataChannel });
  await hearEachOther(caller, page);
  expect(bodies[0].sdp).not.toContain("a=candidate");
  const timeline = () => caller.of("signal").map(({ summary }) => summary);
  expect(timeline()).toContain("SDP answer, candidates at no IP address");
  expect(timeline()).toContainEqual(expect.stringMatching(/^1 ICE candidate, now at/));
  await until(() => timeline().includes("Data channel “events”: “events: HELLO”"));
  // One that it had only learnt from our checks would be prflx.
  expect((await stats()).filter(({ type }) => type === "remote-candidate")).toMatchObject([{ candidateType: "host" }]);

  // A page is not told of keys, but Chromium plays each as its pair of tones. That of 3 is 697 and 1477 Hz.
  const pressing = setInterval(() => caller.wire.pressKey("3", 600), 700);
  await page
    .waitForFunction("[697, 1477].some((hertz) => Math.abs(heardHertz() - hertz) < 10)")
    .finally(() => clearInterval(pressing));
});

test("Chromium and the rig each read the other's reports of loss and round trip", async () => {
  const seen = keptTap();
  const { page, caller, stats } = await callChromium({}, { tap: seen });
  await hearEachOther(caller, page);
  for (let lost = 0; lost < 3; lost++) caller.loseFrame();
  const { ssrc } = parseRtp(seen.of("rtp", "sent")[0].bytes);
  const blocks = () =>
    seen.of("rtcp", "received").flatMap(({ bytes }) => parseRtcp(bytes).flatMap((one) => one.blocks ?? []));
  await until(() => blocks().some((block) => block.ssrc === ssrc && block.lost === 3 && block.lastReport !== 0));

  const ours = await until(async () =>
    (await stats()).find(({ type, roundTripTime }) => type === "remote-inbound-rtp" && roundTripTime !== undefined),
  );
  expect(ours.packetsLost).toBe(0);
  expect(ours.roundTripTime).toBeLessThan(1);
});
