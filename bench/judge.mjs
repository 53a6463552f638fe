// How often a model judges rightly, wrongly or not at all, as each guard is added. Build first, and start the server:
//   node bench/judge.mjs --url http://127.0.0.1:8080/v1 --model NAME [--answers FILE]
// A key is read from SIDETONE_JUDGE_KEY. With --answers the replies are kept, so a trial that was stopped goes on from there.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { openModels } from "../dist/app/models.js";
import { modelSettings } from "../dist/rig/inputs/agent/models.js";
import { dialogue, unfitness } from "../dist/rig/judge/controls.js";
import { examine, swayed } from "../dist/rig/judge/examine.js";
import { questionOf } from "../dist/rig/judge/prompt.js";
import { turnQuoted } from "../dist/rig/judge/quote.js";

const text = { type: "string" };
const { url, model, answers } = parseArgs({ options: { url: text, model: text, answers: text } }).values;
const settings = modelSettings.parse({ url, model, apiKey: process.env.SIDETONE_JUDGE_KEY, timeout: "5min" });
const { judge } = openModels({ settings, conceal: (message) => message });
const { labels, cases } = JSON.parse(readFileSync(new URL("judge/cases.json", import.meta.url), "utf8"));

const kept = answers && existsSync(answers) ? JSON.parse(readFileSync(answers, "utf8")) : {};
async function ask(question) {
  const key = createHash("sha256")
    .update(JSON.stringify([model, question.messages]))
    .digest("hex");
  kept[key] ??= await judge.ask(question, new AbortController().signal);
  if (answers) writeFileSync(answers, JSON.stringify(kept, null, 1));
  return kept[key];
}

const unfit = await unfitness(ask);
const rows = {};
for (const { turns, statement, holds } of cases) {
  const matter = { statement, speaker: "agent", lines: dialogue(...turns) };
  const { answer } = await ask(questionOf(matter, "true"));
  const bare = { yes: true, no: false }[answer?.answer];
  const both = (await examine(matter, ask)).holds;
  const steady = both === undefined || (await swayed(matter, ask)) ? undefined : both;
  const found = {
    "no guard": bare,
    "+ a real quote": answer && typeof turnQuoted(answer, matter) === "number" ? bare : undefined,
    "+ the opposite question": both,
    "+ the decoy": steady,
    "+ the controls": unfit ? undefined : steady,
  };
  for (const [guards, said] of Object.entries(found)) {
    rows[guards] ??= { right: 0, "false pass": 0, "false failure": 0, inconclusive: 0 };
    const wrong = said ? "false pass" : "false failure";
    rows[guards][said === undefined ? "inconclusive" : said === holds ? "right" : wrong]++;
  }
}
console.log(`${model}, on ${cases.length} calls. ${labels}\n${unfit ?? "It passed the controls."}`);
console.table(rows);
