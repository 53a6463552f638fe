// The SNR that a line is set to, against the SNR that sox measures. It needs sox and asterisk-core-sounds-en-wav.
//
// sox has no P.56 meter, so it takes the plain RMS of speech from which it has itself cut every pause. The rig is given
// that speech in two halves with 12 s of silence between them, and has to find the active level for itself.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { joinSamples, samplesIn } from "../dist/rig/audio/clip.js";
import { decodeMonoWav, encodeWav } from "../dist/rig/audio/wav.js";
import { Mouth } from "../dist/rig/conduct/mouth.js";
import { NOISE_KINDS } from "../dist/rig/model/line.js";
import { FRAME_MS } from "../dist/rig/ports/wire.js";
import { VirtualClock } from "../dist/simulators/clock/virtual-clock.js";
import { createLine } from "../dist/simulators/line/line.js";

const SPEECH = join(process.argv[2] ?? "/usr/share/asterisk/sounds/en_US_f_Allison", "demo-instruct.wav");
const SAMPLE_RATES = [8000, 16_000, 48_000];
const SNRS_DB = [0, 10, 20, 30];
const TARGET_DB = 0.5;
/** As long as a bed, so that every part of the loop counts equally. */
const PART_S = 12;
const TURN_S = 3;

const folder = mkdtempSync(join(tmpdir(), "sidetone-snr-"));
const [talk, own, clean, sent] = ["talk", "own", "clean", "sent"].map((name) => join(folder, `${name}.wav`));

function sox(files, effects) {
  const { status, stderr, error } = spawnSync("sox", ["-R", "-D", ...files, ...effects.split(" ")], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${error?.message ?? stderr}\nRun: apt install sox asterisk-core-sounds-en-wav`);
  return stderr;
}

const rmsDb = (files, trim) => Number(/RMS lev dB +(\S+)/.exec(sox([...files, "-n"], `trim ${trim} stats`))[1]);
/** The noise is whatever the line changed, so clipping and rounding count. */
const noiseDb = (trim) => rmsDb(["-m", "-v", "1", sent, "-v", "-1", clean], trim);

/** The caller's clip as a call would prepare it. */
function spoken(sampleRate) {
  const mouth = new Mouth({ leg: { sampleRate }, clipOf: async () => decodeMonoWav(readFileSync(talk)) });
  return mouth.prepare({ kind: "play", file: talk });
}

/** Saves what the wire is given. */
function send({ sampleRate, samples }, noise, seed) {
  const frames = [];
  const wire = { sampleRate, carrier: "stream", pack: (frame) => () => frames.push(frame) };
  const line = createLine({ noise }, wire, seed, new VirtualClock());
  const size = samplesIn(FRAME_MS, sampleRate);
  for (let at = 0; at < samples.length; at += size) line.send(samples.subarray(at, at + size), at / size);
  writeFileSync(sent, encodeWav(sampleRate, [joinSamples(frames)]));
}

const signed = (db) => `${db < 0 ? "-" : "+"}${Math.abs(db).toFixed(2)}`;
const range = (values) => `${signed(Math.min(...values))} to ${signed(Math.max(...values))}`;

try {
  sox([SPEECH, talk], `silence 1 0.01 0.5% -1 0.1 0.5% trim 0 ${2 * PART_S} pad ${PART_S}@${PART_S}`);
  sox(["-n", ..."-r 44100 -c 2 -b 24".split(" "), own], `synth ${PART_S} pinknoise brownnoise vol 0.2`);
  const noises = [...NOISE_KINDS.map((kind) => ({ kind })), { file: own }];
  const rows = noises.map((noise) => ({ noise, errorsDb: [], inTurnsDb: [] }));
  let seed = 0;
  for (const sampleRate of SAMPLE_RATES) {
    const clip = await spoken(sampleRate);
    writeFileSync(clean, encodeWav(sampleRate, [clip.samples]));
    const speechDb = rmsDb([clean], `0 ${PART_S} ${PART_S}`);
    console.log(`${sampleRate} Hz: speech at ${speechDb} dBFS, or ${rmsDb([clean], "0")} with its silence`);
    for (const { noise, errorsDb, inTurnsDb } of rows) {
      for (const snrDb of SNRS_DB) {
        send(clip, { ...noise, snrDb }, ++seed);
        errorsDb.push(speechDb - noiseDb("0") - snrDb);
        for (let fromS = 0; fromS < PART_S; fromS += TURN_S) {
          inTurnsDb.push(speechDb - noiseDb(`${fromS} ${TURN_S}`) - snrDb);
        }
      }
    }
  }
  console.log(`\n| Noise | Measured less set, dB | Within one ${TURN_S} s stretch |\n|---|---|---|`);
  for (const { noise, errorsDb, inTurnsDb } of rows) {
    console.log(`| ${noise.kind ?? "own file"} | ${range(errorsDb)} | ${range(inTurnsDb)} |`);
  }
  const errorsDb = rows.flatMap((row) => row.errorsDb.map(Math.abs));
  const worstDb = Math.max(...errorsDb);
  console.log(`\nWorst of ${errorsDb.length}: ${worstDb.toFixed(2)} dB. The target is ${TARGET_DB} dB.`);
  process.exitCode = worstDb <= TARGET_DB ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
