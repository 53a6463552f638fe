// The rig's error in reply and yield time, with human speech on both sides. See docs/calibration.md. Build first.
//   node bench/timing.mjs [--yields 25] [--protocols twilio,pcm,sip,offer] [--noises clean,white,pink] [--seed 1] [--sounds DIR]
import { parseArgs } from "node:util";
import { CALIBRATED_PROTOCOLS, calibrate } from "../dist/app/calibration/calibrate.js";
import { errorTable } from "../dist/app/calibration/table.js";
import { openSpeech } from "../dist/app/speech.js";
import { summarise } from "../dist/simulators/responder/errors.js";
import { promptsIn, SOUNDS } from "./prompts.mjs";

const SNR_DB = 15;
const TARGET_MS = { clean: 10, noisy: 30 };
const DEFAULTS = {
  yields: "25",
  protocols: CALIBRATED_PROTOCOLS.join(),
  noises: "clean,white,pink",
  seed: "1",
  sounds: SOUNDS,
};

const options = Object.entries(DEFAULTS).map(([name, value]) => [name, { type: "string", default: value }]);
const { values } = parseArgs({ options: Object.fromEntries(options) });
const prompts = promptsIn(values.sounds);
const conditions = values.protocols.split(",").flatMap((protocol) =>
  values.noises.split(",").map((colour) => ({
    protocol,
    noise: colour === "clean" ? undefined : { colour, snrDb: SNR_DB },
  })),
);

const speech = openSpeech();
try {
  await speech.prepare();
  const results = await calibrate({
    conditions,
    clips: { caller: prompts, responder: prompts },
    yields: Number(values.yields),
    seed: Number(values.seed),
    speech,
    signal: new AbortController().signal,
  });
  const met = results.flatMap(({ errors, noise }) =>
    [errors.reply, errors.yield].map((each) => summarise(each).p95Ms <= TARGET_MS[noise ? "noisy" : "clean"]),
  );
  console.log(
    `${errorTable(results)}${met.filter(Boolean).length} of ${met.length} reply and yield rows meet their target.`,
  );
  process.exitCode = met.every(Boolean) ? 0 : 1;
} finally {
  await speech.close();
}
