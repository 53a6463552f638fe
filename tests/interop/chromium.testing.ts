import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { pitchOf, serveOffers, until } from "../../adapters/channels/offer/offer.testing.ts";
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

export async function newPage() {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  return page;
}

/** Runs in the page: answers with a tone of 1 kHz, listens, and returns each data channel message in capitals. */
async function answerInPage({ sdp, trickles }) {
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
  connection.ondatachannel = ({ channel }) => {
    channel.onmessage = ({ data }) => channel.send(`${channel.label}: ${data.toUpperCase()}`);
  };
  Object.assign(window, { connection, heardHertz });
  await connection.setRemoteDescription({ type: "offer", sdp });
  connection.addTrack(out.stream.getTracks()[0]);
  window.firstCandidate = new Promise((resolve) => (connection.onicecandidate = ({ candidate }) => resolve(candidate)));
  const answer = await connection.createAnswer();
  await connection.setLocalDescription(answer);
  if (!trickles) await window.firstCandidate;
  return { sdp: (trickles ? answer : connection.localDescription).sdp, type: "answer", pc_id: "page" };
}

/** Runs in the page. */
async function exchangeCandidates(candidates) {
  for (const { candidate, sdp_mid: sdpMid } of candidates) await connection.addIceCandidate({ candidate, sdpMid });
  return { candidates: [(await firstCandidate).toJSON()] };
}

/** A page that answers at `url`. To an offer with no candidates, it gives its own only in answer to a PATCH. */
export async function chromiumAgent() {
  const page = await newPage();
  const bodies = [];
  const url = await serveOffers(async (request) => {
    if (request.method === "GET") return new Response("A page to answer from.");
    bodies.push(await request.json());
    const { sdp, candidates } = bodies.at(-1);
    if (candidates) return Response.json(await page.evaluate(exchangeCandidates, candidates));
    return Response.json(await page.evaluate(answerInPage, { sdp, trickles: !sdp.includes("a=candidate") }));
  });
  await page.goto(url);
  const stats = () => page.evaluate(async () => [...(await connection.getStats()).values()]);
  return { page, url, bodies, stats };
}

/** Resolves once each has heard the other's tone. The caller's goes on until the test ends. */
export async function hearEachOther(caller, page) {
  const sending = setInterval(() => caller.sendTone(440), 20);
  onTestFinished(() => clearInterval(sending));
  await until(() => pitchOf(caller.heard()) === 1000);
  await page.waitForFunction("Math.abs(heardHertz() - 440) < 10");
}
