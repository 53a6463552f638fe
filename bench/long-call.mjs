// How soon a long call sounds on the desk, in Chromium, and how long the service is held up meanwhile.
//   node bench/long-call.mjs [--minutes 30] [--hertz 48000] [--repeat 10]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { openStore } from "../dist/adapters/store/sqlite-store.js";
import { resample } from "../dist/rig/audio/resample.js";
import { decodeMonoWav } from "../dist/rig/audio/wav.js";
import { data, phoneReferenceAgent } from "./reference-run.mjs";

const LIMIT_MS = 1000;
const SETTLE_MS = 1500;
const [TURN_MS, GAP_MS] = [2400, 600];
const number = (value) => ({ type: "string", default: String(value) });
const { values } = parseArgs({ options: { minutes: number(30), hertz: number(48_000), repeat: number(10) } });
const [minutes, sampleRate, repeat] = [values.minutes, values.hertz, values.repeat].map(Number);
const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Stores a call that says a short one's turns over and over, with recorded speech for their sound. */
async function storeLongCall(turnCount) {
  const [{ id }] = await phoneReferenceAgent({ textOnly: true }, { channels: ["text"], scenarios: ["order-shipped"] });
  const store = openStore(data);
  const { run, call } = store.listening.loadCall(id);
  const [{ log, hearing, assessment }] = call.attempts;
  const speech = resample(decodeMonoWav(readFileSync(fromRoot("audio-fixtures/beds/talker.wav"))), sampleRate).samples;
  const frames = (ms) => Math.round((ms * sampleRate) / 1000);
  const lengthMs = turnCount * (TURN_MS + GAP_MS);
  const sound = { caller: new Int16Array(frames(lengthMs)), agent: new Int16Array(frames(lengthMs)) };
  const turns = Array.from({ length: turnCount }, (_, index) => {
    const turn = hearing.turns[index % hearing.turns.length];
    const span = { startMs: GAP_MS + index * (TURN_MS + GAP_MS), endMs: (index + 1) * (TURN_MS + GAP_MS) };
    sound[turn.speaker].set(speech.subarray(0, frames(TURN_MS)), frames(span.startMs));
    return { ...turn, ...span, segments: [{ ...span, text: turn.text }], replyMs: turn.replyMs && GAP_MS };
  });
  const replies = turns.flatMap(({ speaker, startMs, endMs }, turn) =>
    speaker === "agent" ? { startMs, endMs, turn } : [],
  );
  const channel = { ...log.job.channel, rung: "audio" };
  store.startRun({ ...run, id: "long", requested: [{ id: "long-call", key: call.key }] });
  await store.addAttempt(
    "long",
    {
      ...{ ...log, job: { ...log.job, id: "long-call", channel }, ending: { ...log.ending, atMs: lengthMs } },
      tracks: { sampleRate, caller: sound.caller, sent: sound.caller, heard: sound.agent },
    },
    { ...hearing, turns },
    {
      ...assessment,
      checks: assessment.checks.map((check) => ({ ...check, evidence: replies })),
      turnVerdicts: turns.map(({ speaker }) => (speaker === "agent" ? "passed" : "unchecked")),
    },
  );
  store.close();
}

/** Runs in the page. It presses Play once there is such a button, and notes when sound first goes to the speakers. */
function playAtOnce() {
  const { connect } = AudioNode.prototype;
  window.heard = new Promise((resolve) => {
    AudioNode.prototype.connect = function (to, ...rest) {
      if (to instanceof AudioDestinationNode) {
        const ear = this.context.createScriptProcessor(1024, 1, 1);
        ear.onaudioprocess = ({ inputBuffer }) =>
          inputBuffer.getChannelData(0).some((level) => level !== 0) && resolve(performance.now());
        connect.call(connect.call(this, ear), to);
      }
      return connect.call(this, to, ...rest);
    };
  });
  const press = () => {
    const button = document.querySelector("button.play");
    if (button) button.click();
    else requestAnimationFrame(press);
  };
  requestAnimationFrame(press);
}

/** In a browser profile with nothing cached. Meanwhile `/healthz` is asked again and again. */
async function open(browser, origin, turn) {
  const page = await browser.newPage();
  await page.addInitScript(playAtOnce);
  // Chromium is still starting the new profile, which a reviewer's open browser is not.
  await sleep(SETTLE_MS);
  const waits = [];
  const asking = (async () => {
    while (!page.isClosed()) {
      const startMs = performance.now();
      await (await fetch(`${origin}/healthz`)).text();
      waits.push(performance.now() - startMs);
      await sleep(10);
    }
  })();
  await page.goto(`${origin}/calls/long-call#turn=${turn}`);
  const soundMs = await page.evaluate("window.heard");
  const outlined = await page.waitForFunction((stretches) => {
    const done = performance.getEntriesByType("resource").filter(({ name }) => name.includes("/waveform"));
    return done.length >= stretches && done.at(-1).responseEnd;
  }, Math.ceil(minutes));
  const waveformMs = await outlined.jsonValue();
  await page.close();
  await asking;
  return { soundMs, waveformMs, heldMs: Math.max(...waits) };
}

const turnCount = Math.floor((minutes * 60_000) / (TURN_MS + GAP_MS));
await storeLongCall(turnCount);
const serve = [fromRoot("dist/app/cli/bin.js"), "serve", "--port", "0", "--data", data];
const service = spawn(process.execPath, serve, { stdio: ["ignore", "pipe", "ignore"] });
const [greeting] = await once(service.stdout, "data");
const { origin } = new URL(String(greeting).match(/http:\/\/\S+/)[0]);
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--autoplay-policy=no-user-gesture-required", "--disable-background-networking", "--disable-component-update"],
});
try {
  console.log(`${minutes} min at ${sampleRate} Hz, ${turnCount} turns, on ${cpus().length} × ${cpus()[0].model}`);
  console.log(`Median and worst of ${repeat}, in ms\n`);
  console.log("| Link to | Until sound | Until the whole waveform | Longest wait for `/healthz` |\n|---|---|---|---|");
  for (const [name, turn] of Object.entries({ "The first turn": 0, "The last turn": turnCount - 1 })) {
    const trials = [];
    for (let round = 0; round < repeat; round++) trials.push(await open(browser, origin, turn));
    const figures = ["soundMs", "waveformMs", "heldMs"].map((key) => {
      const sorted = trials.map((trial) => Math.round(trial[key])).sort((a, b) => a - b);
      return `${sorted[repeat >> 1]}, ${sorted.at(-1)}`;
    });
    console.log(`| ${[name, ...figures].join(" | ")} |`);
    if (trials.some(({ soundMs }) => soundMs > LIMIT_MS)) process.exitCode = 1;
  }
} finally {
  await browser.close();
  service.kill();
  await once(service, "close");
  rmSync(data, { recursive: true });
}
if (process.exitCode) console.log(`\nSome openings took over ${LIMIT_MS} ms to sound.`);
