import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createProgress } from "../../reports/terminal/index.ts";
import type { CallResult } from "../../rig/model/run.ts";
import { callVerdict, lastAttempt } from "../../rig/model/run-verdict.ts";
import { DEFECTS } from "../../simulators/agent/defects.ts";
import { freePort } from "../free-port.ts";
import { shippedPack } from "../packs.ts";
import { spawnReferenceAgent } from "../reference-agent/spawn.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { agentSetUpNote } from "../set-up-notes.ts";
import { appearance, EXIT, type Host } from "./host.ts";
import { runAndReport } from "./run.ts";

/** The fault, and what should catch it. The run itself knows none of this. */
const PLANTED = { defect: "clipped-greeting-on-sip", rung: "sip", requirement: "greets" } as const;
const SCENARIO = "order-shipped";

export async function demo({ data }: { data?: string }, host: Host): Promise<number> {
  const folder = join(data ?? DEFAULT_DATA_FOLDER, "demo");
  await mkdir(folder, { recursive: true });
  const worldListen = `127.0.0.1:${await freePort()}`;
  host.stderr.write(
    "Starting the reference agent. The first time, this fetches 460 MB and synthesises its sentences.\n",
  );
  const setUp = createProgress(host.stderr, { ...appearance(host.stderr, host.env), total: 0 });
  const agent = await spawnReferenceAgent({
    host: "127.0.0.1",
    httpPort: 0,
    sipPort: 0,
    worldUrl: `http://${worldListen}`,
    defects: [PLANTED.defect],
    signal: host.signal,
    onProgress: (progress) => setUp.note(agentSetUpNote(progress)),
  }).finally(() => setUp.stop());
  try {
    const agentFile = join(folder, "agent.yaml");
    await writeFile(agentFile, agent.agentFile(worldListen));
    host.stderr.write("Phoning it on all five channels. It has a fault that only phone callers meet.\n");
    const reports = { html: join(folder, "report.html"), json: join(folder, "report.json") };
    const options = { pack: shippedPack("order-status"), agent: agentFile, scenarios: [SCENARIO], data, ...reports };
    return conclude((await runAndReport(options, host)).calls, host);
  } finally {
    await agent.stop();
  }
}

function conclude(calls: CallResult[], { stdout }: Host): number {
  const surprises = calls.filter((call) => !wentAsPlanted(call));
  if (surprises.length === 0) {
    stdout.write(`\nThe planted fault was found, and nothing else failed. ${DEFECTS[PLANTED.defect].description}\n`);
    stdout.write("To test your own agent, start with `sidetone init`.\n");
    return EXIT.passed;
  }
  stdout.write(
    `\nThe demo did not go as planted: only ${PLANTED.requirement} should have failed, and only on ${PLANTED.rung}.\n`,
  );
  return surprises.some((call) => callVerdict(call) === "failed") ? EXIT.failed : EXIT.undecided;
}

function wentAsPlanted(call: CallResult): boolean {
  const attempt = lastAttempt(call);
  if (attempt?.log.job.channel.rung !== PLANTED.rung) return callVerdict(call) === "passed";
  const failed = attempt.assessment.checks.filter(({ outcome }) => outcome === "failed");
  return (
    attempt.log.ending.reason === "completed" &&
    failed.map(({ requirement }) => requirement).join() === PLANTED.requirement
  );
}
