// How often a synthesised code is heard exactly. Build first. Each option is a list, and every combination is tried:
//   node bench/codes.mjs --voices af_heart,am_michael --rates 0.9,1,1.15 --codes 739204,582916 --writings threes --pads 0,200
import { parseArgs } from "node:util";
import { eachDigit } from "../dist/adapters/speech/text/number-words.js";
import { DEFAULT_CALLER_VOICE } from "../dist/adapters/speech/voices.js";
import { openSpeech } from "../dist/app/speech.js";
import { joinSamples, silence } from "../dist/rig/audio/clip.js";
import { numbersIn } from "../dist/rig/words/dialogue.js";
import { LINES } from "./lines.mjs";

const WRITINGS = {
  threes: (code) => code,
  pairs: (code) => code.match(/\d\d?/g).map(eachDigit).join(", "),
  commas: (code) => [...code].map(eachDigit).join(", "),
  unbroken: eachDigit,
};
const DEFAULTS = {
  voices: DEFAULT_CALLER_VOICE,
  rates: "0.9,1,1.15",
  codes: "739204,582916,461837,925063,318572,647129,853491,276358",
  writings: "threes",
  pads: "50",
  lines: Object.keys(LINES).join(),
};

const options = Object.entries(DEFAULTS).map(([name, value]) => [name, { type: "string", default: value }]);
const { values } = parseArgs({ options: Object.fromEntries(options) });
const trials = Object.entries(values).reduce(
  (partial, [name, list]) => partial.flatMap((trial) => list.split(",").map((value) => ({ ...trial, [name]: value }))),
  [{}],
);

const speech = openSpeech();
for (const trial of trials) {
  const text = `My code is ${WRITINGS[trial.writings](trial.codes)}.`;
  const voice = { voice: trial.voices, rate: Number(trial.rates) };
  const { sampleRate, samples } = await speech.synthesiser.synthesise(text, voice, "live");
  const pad = silence(Number(trial.pads), sampleRate).samples;
  const clip = LINES[trial.lines]({ sampleRate, samples: joinSamples([pad, samples, pad]) });
  const heard = await speech.recogniser.recognise(clip, "live");
  trial.exact = numbersIn(heard).join("") === trial.codes;
  if (!trial.exact) console.log(`missed ${Object.values(trial).slice(0, -1).join(" ")}: "${heard}"`);
}
await speech.close();

for (const [name, list] of Object.entries(values)) {
  const scores = list.split(",").map((value) => {
    const own = trials.filter((trial) => trial[name] === value);
    return `${value} ${own.filter((trial) => trial.exact).length}/${own.length}`;
  });
  console.log(`${name}: ${scores.join(", ")}`);
}
