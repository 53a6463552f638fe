import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { dialOffer, pitchOf, serveOffers, until } from "../../adapters/channels/offer/offer.testing.ts";
import { installPeers } from "./peers.testing.ts";

let browser;

beforeAll(async () => {
  installPeers(["chromium"]);
  browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--allow-loopback-in-peer-connection",
      "--autoplay-policy=no-user-gesture-required",
      "--use-fake-device-for-media-stream",
      "--use-fake-ui-for-media-stream",
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });
});
afterAll(() => browser?.close());

/** Runs in the page: answers with a tone of 1 kHz, and listens. */
async function answerInPage(sdp) {
  // Chromium offers its real addresses only to a page that may use the microphone.
  await navigator.mediaDevices.getUserMedia({ audio: true });
  const audio = new AudioContext();
  const [tone, out] = [new OscillatorNode(audio, { frequency: 1000 }), audio.createMediaStreamDestination()];
  tone.connect(new GainNode(audio, { gain: 0.3 })).connect(out);
  tone.start();
  const analyser = new AnalyserNode(audio, { fftSize: 8192 });
  const connection = new RTCPeerConnection();
  connection.ontrack = ({ track }) => {
    const stream = new MediaStream([track]);
    // A remote track is decoded only while an element plays it.
    Object.assign(new Audio(), { srcObject: stream }).play();
    audio.createMediaStreamSource(stream).connect(analyser);
  };
  const heardHertz = () => {
    const levels = new Float32Array(analyser.frequencyBinCount);
    analyser.getFloatFrequencyData(levels);
    const peak = Math.max(...levels);
    return peak < -45 ? 0 : (levels.indexOf(peak) * audio.sampleRate) / analyser.fftSize;
  };
  Object.assign(window, { connection, heardHertz });
  await connection.setRemoteDescription({ type: "offer", sdp });
  connection.addTrack(out.stream.getTracks()[0]);
  const hasCandidate = new Promise((resolve) => (connection.onicecandidate = resolve));
  await connection.setLocalDescription();
  await hasCandidate;
  return connection.localDescription.toJSON();
}

async function callChromium() {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const url = await serveOffers(async (request) => {
    if (request.method === "GET") return new Response("A page to answer from.");
    return Response.json(await page.evaluate(answerInPage, (await request.json()).sdp));
  });
  await page.goto(url);
  return { page, caller: await dialOffer({ url }) };
}

test("Chromium and the rig hear each other, and Chromium sees the rig hang up", async () => {
  const { page, caller } = await callChromium();
  const sending = setInterval(() => caller.sendTone(440), 20);
  onTestFinished(() => clearInterval(sending));
  await until(() => pitchOf(caller.heard()) === 1000);
  await page.waitForFunction("Math.abs(heardHertz() - 440) < 10");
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
