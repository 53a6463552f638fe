import pico from "picocolors";
import { roomProtocol } from "../../adapters/channels/room/protocol.ts";
import { createProgress, printable } from "../../reports/terminal/index.ts";
import { concealer } from "../../rig/inputs/environment.ts";
import { loadAgent } from "../../rig/inputs/load-agent.ts";
import { count } from "../../rig/model/wording.ts";
import { CALIBRATED_PROTOCOLS, calibrate } from "../calibration/calibrate.ts";
import { ownClips } from "../calibration/own-clips.ts";
import { errorTable } from "../calibration/table.ts";
import { checkAddress } from "../doctor/addresses.ts";
import { judgeCalibration } from "../doctor/calibration.ts";
import { checkChatModels } from "../doctor/chat-models.ts";
import { checkFfmpeg } from "../doctor/ffmpeg.ts";
import { type Finding, problemFrom } from "../doctor/finding.ts";
import { checkDataFolder } from "../doctor/folders.ts";
import { checkSpeech } from "../doctor/models.ts";
import { checkPorts, checkWorldPort } from "../doctor/ports.ts";
import { checkRoomWorker } from "../doctor/room.ts";
import { PROTOCOLS } from "../protocols.ts";
import { DEFAULT_DATA_FOLDER } from "../run-options.ts";
import { fetchingNote } from "../set-up-notes.ts";
import { openSpeech } from "../speech.ts";
import { appearance, EXIT, type Host } from "./host.ts";

const CALIBRATION_YIELDS = 5;

interface Flags {
  agent?: string;
  calibrate?: boolean;
  data?: string;
}

export async function doctor(flags: Flags, host: Host): Promise<number> {
  const { env, signal, stdout } = host;
  const agent = flags.agent === undefined ? undefined : await loadAgent(flags.agent, { protocols: PROTOCOLS, env });
  const conceal = agent ? concealer(agent, env) : (text: string) => text;
  const { green, yellow, red } = pico.createColors(appearance(stdout, env).colour);
  const marks = { ok: green("✓"), warning: yellow("!"), problem: red("✗") };
  const findings: Finding[] = [];
  const show = (finding: Finding) => {
    if (signal.aborted) return;
    findings.push(finding);
    stdout.write(`${marks[finding.state]} ${printable(`${finding.subject}: ${finding.detail}`)}\n`);
    if (finding.state !== "ok") stdout.write(`  ${printable(finding.cure)}\n`);
  };

  const ofAgent = (agent?.channels ?? []).map((channel) => checkAddress(channel, env));
  if (agent?.world) ofAgent.push(checkWorldPort(agent.world, env));
  if (agent?.channels.some(({ protocol }) => protocol === roomProtocol.name)) ofAgent.push(checkRoomWorker());
  for (const finding of await Promise.all(ofAgent)) show({ ...finding, detail: conceal(finding.detail) });
  show(checkDataFolder(flags.data ?? DEFAULT_DATA_FOLDER));
  show(await checkPorts());
  show(await checkFfmpeg(env));
  const calibration = flags.calibrate && !signal.aborted ? await runCalibration(host) : undefined;
  // After the calibration, which fetches the models if need be.
  (await checkSpeech(env, signal, agent)).forEach(show);
  if (agent) (await checkChatModels(agent, env, signal)).forEach(show);
  calibration?.findings.forEach(show);
  if (signal.aborted) return EXIT.undecided;

  const countOf = (state: Finding["state"]) => findings.filter((finding) => finding.state === state).length;
  if (calibration?.table) stdout.write(`\n${calibration.table}`);
  stdout.write(`\n${count(countOf("problem"), "problem")}, ${count(countOf("warning"), "warning")}.\n`);
  stdout.write(
    agent
      ? "No call was placed to the agent, so its paths and credentials are untried.\n"
      : "Add --agent to check an agent's addresses.\n",
  );
  return countOf("problem") > 0 ? EXIT.failed : EXIT.passed;
}

async function runCalibration({ env, signal, stderr }: Host): Promise<{ findings: Finding[]; table?: string }> {
  const progress = createProgress(stderr, { ...appearance(stderr, env), total: 0 });
  const speech = openSpeech({ env, onProgress: (fetched) => progress.note(fetchingNote(fetched)) });
  signal.addEventListener("abort", () => void speech.close());
  try {
    await speech.prepare();
    const clips = await ownClips(speech.synthesiser);
    progress.note("Calling the responder on each audio channel. This takes about half a minute");
    const conditions = CALIBRATED_PROTOCOLS.map((protocol) => ({ protocol }));
    const results = await calibrate({ conditions, clips, yields: CALIBRATION_YIELDS, seed: 1, speech, signal });
    return { findings: results.map(judgeCalibration), table: errorTable(results) };
  } catch (error) {
    return { findings: [problemFrom("Calibration", error, "Cure the other problems, and calibrate again.")] };
  } finally {
    progress.stop();
    await speech.close();
  }
}
