// How a model drafts the example brief, and whether its pack tells the reference agent from faulty ones. Build first:
//   node bench/draft.mjs --out DIR [--answers FILE] [--stress N] [--url http://127.0.0.1:8080/v1] [--model NAME]
// With no --url it starts llama-server. A key is read from SIDETONE_DRAFT_KEY. With --answers the replies are kept, so a
// trial that was stopped goes on from there. DIR must be new.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { draftPack } from "../dist/app/draft/draft-pack.js";
import { DraftFolder } from "../dist/app/draft/folder.js";
import { freePort } from "../dist/app/free-port.js";
import { openDraftModel } from "../dist/app/models.js";
import { spawnReferenceAgent } from "../dist/app/reference-agent/spawn.js";
import { parseBrief } from "../dist/rig/draft/inputs/brief.js";
import { parseTools } from "../dist/rig/draft/inputs/tools.js";
import { modelSettings } from "../dist/rig/inputs/agent/models.js";
import { startLlama } from "../tests/interop/llama/peer.mjs";

/** Each breaks a rule of the brief. */
const DEFECTS = ["greeting-omits-name", "lookup-before-verification"];

const text = { type: "string" };
const flags = parseArgs({ options: { out: text, answers: text, stress: text, url: text, model: text } }).values;
const { out, answers, url, model = "SmolLM2-1.7B-Instruct", stress = "6" } = flags;
if (!out || existsSync(out)) throw new Error("Give --out a folder that does not exist yet.");
mkdirSync(out, { recursive: true });
const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const example = (name) => readFileSync(inPackage(`examples/draft/${name}`), "utf8");

const llama = url ? undefined : await startLlama({ model });
const endpoint = llama?.settings ?? { url, model, apiKey: process.env.SIDETONE_DRAFT_KEY };
let spent;
const count = ({ inputTokens = 0, outputTokens = 0 }) => (spent = { inputTokens, outputTokens });
const real = openDraftModel(modelSettings.parse({ ...endpoint, timeout: "10min" }), { count, conceal: String });

const kept = answers && existsSync(answers) ? JSON.parse(readFileSync(answers, "utf8")) : {};
const usage = { requests: 0, inputTokens: 0, outputTokens: 0 };
const steps = {};
let step;
async function ask(question, signal) {
  const asked = JSON.stringify([model, question.messages, question.seed]);
  const key = createHash("sha256").update(asked).digest("hex");
  kept[key] ??= { reply: await real.ask(question, signal), ...spent };
  if (answers) writeFileSync(answers, JSON.stringify(kept, null, 1));
  const { reply, inputTokens, outputTokens } = kept[key];
  usage.requests++;
  usage.inputTokens += inputTokens;
  usage.outputTokens += outputTokens;
  step.requests++;
  if ("unusable" in reply) step["cut or malformed"]++;
  return reply;
}
function tell(news) {
  console.error(news);
  const name = news.split(" ").slice(0, 3).join(" ").replace(/ \d+$/, "");
  step = steps[name] ??= { tasks: 0, requests: 0, "cut or malformed": 0 };
  step.tasks++;
}

const order = {
  brief: parseBrief(example("brief.md"), "brief.md"),
  tools: parseTools(example("tools.json"), "tools.json"),
  prompt: example("prompt.txt"),
  stress: Number(stress),
};
const options = { model: { chat: { name: model, ask }, usage }, signal: new AbortController().signal, tell };
const outcome = await draftPack(new DraftFolder(out), order, options).finally(() => llama?.stop());
console.table(steps);
console.log(readFileSync(join(out, "draft.md"), "utf8"), `\nIts proof: ${outcome.proof.verdict}`);

const verdicts = {};
for (const defect of [undefined, ...DEFECTS]) {
  const world = `127.0.0.1:${await freePort()}`;
  const where = { host: "127.0.0.1", httpPort: 0, sipPort: 0, worldUrl: `http://${world}` };
  const agent = await spawnReferenceAgent({ ...where, defects: defect ? [defect] : [], textOnly: true });
  const report = `${defect ?? "healthy"}.json`;
  writeFileSync(join(out, "agent.yaml"), agent.agentFile(world));
  const command = [
    inPackage("dist/app/cli/bin.js"),
    "run",
    ".",
    "--agent",
    "agent.yaml",
    "--channel",
    "text",
    "--json",
    report,
  ];
  spawnSync(process.execPath, command, { cwd: out, stdio: ["ignore", "ignore", "inherit"] });
  await agent.stop();
  for (const { scenario, verdict, checks } of JSON.parse(readFileSync(join(out, report), "utf8")).calls) {
    const failed = checks.filter(({ outcome }) => outcome === "failed").map(({ requirement }) => requirement);
    verdicts[scenario] = { ...verdicts[scenario], [defect ?? "healthy"]: [verdict, ...failed].join(" ") };
  }
}
console.table(verdicts);
