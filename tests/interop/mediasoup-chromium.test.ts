import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { pitchOf, serveOffers, until } from "../../adapters/channels/offer/offer.testing.ts";
import { packageRoot } from "../../app/package-root.ts";
import { newPage } from "./chromium.testing.ts";
import { dialRoom, useWorker } from "./mediasoup.testing.ts";

beforeAll(useWorker);

/** The manual's joining code, as a script that defines `manual`. */
function manualsCode() {
  const [, contents] = /```js\n(.+?)```/s.exec(readFileSync(join(packageRoot, "docs/channels/room.md"), "utf8"));
  const options = { stdin: { contents, resolveDir: packageRoot }, bundle: true, write: false, globalName: "manual" };
  return buildSync(options).outputFiles[0].text;
}

/** Runs in the page: joins, then greets with a tone of 1 kHz, and listens. */
async function joinInPage(url) {
  // Chromium uses its real addresses only for a page that may use the microphone.
  await navigator.mediaDevices.getUserMedia({ audio: true });
  const audio = new AudioContext();
  const voice = audio.createMediaStreamDestination();
  window.keys = "";
  window.call = await manual.joinRoom(url, voice.stream.getTracks()[0], (key) => (window.keys += key));
  const tone = new OscillatorNode(audio, { frequency: 1000 });
  tone.connect(new GainNode(audio, { gain: 0.3 })).connect(voice);
  tone.start();
  // A remote track is decoded only while an element plays it.
  const heard = new MediaStream([call.caller]);
  Object.assign(new Audio(), { srcObject: heard }).play();
  const ear = audio.createMediaStreamSource(heard).connect(new AnalyserNode(audio, { fftSize: 8192 }));
  window.decibelsAt = (hertz) => {
    const levels = new Float32Array(ear.frequencyBinCount);
    ear.getFloatFrequencyData(levels);
    return levels[Math.round((hertz * ear.fftSize) / audio.sampleRate)];
  };
}

async function callChromium() {
  const page = await newPage();
  let joined;
  const url = await serveOffers(async (request) => {
    if (request.method === "GET") return new Response("A page to join from.");
    joined = page.evaluate(joinInPage, (await request.json()).room);
    await joined;
    return new Response();
  });
  await page.goto(url);
  await page.addScriptTag({ content: manualsCode() });
  const caller = await dialRoom({ url });
  await joined;
  return { page, caller };
}

test("Chromium joins by the manual's code, each hears only the other, and it sees the rig hang up", async () => {
  const { page, caller } = await callChromium();
  const sending = setInterval(() => caller.sendTone(440), 20);
  onTestFinished(() => clearInterval(sending));
  await until(() => pitchOf(caller.heard()) === 1000);
  await page.waitForFunction("decibelsAt(440) > -45 && decibelsAt(1000) < -60");
  expect(caller.of("ended")).toEqual([]);

  await caller.wire.hangUp();
  expect(await page.evaluate("call.closed.then(({ code }) => code)")).toBe(1000);
});

test("Chromium gets the caller's keys, and the rig sees it hang up", async () => {
  const { page, caller } = await callChromium();
  for (const key of "77#") caller.wire.pressKey(key, 100);
  await page.waitForFunction("keys === '77#'");
  await page.evaluate("call.hangUp()");
  expect(await caller.ended()).toMatchObject({ how: "hung-up" });
});
