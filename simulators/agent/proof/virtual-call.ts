import { conduct } from "../../../rig/conduct/conduct.ts";
import { hear } from "../../../rig/hear/hear.ts";
import type { Assessment } from "../../../rig/model/assessment.ts";
import type { CallJob, CallRecord } from "../../../rig/model/call.ts";
import type { Turn } from "../../../rig/model/hearing.ts";
import type { Pack } from "../../../rig/model/pack.ts";
import { deriveSeed, type Random, seededRandom } from "../../../rig/model/random.ts";
import { stepsIn } from "../../../rig/model/steps.ts";
import { isJsonObject } from "../../../rig/model/values.ts";
import type { Capabilities } from "../../../rig/ports/channel.ts";
import { sleep } from "../../../rig/ports/clock.ts";
import type { Recogniser, Synthesiser } from "../../../rig/ports/speech.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { assessCall } from "../../../rig/runs/assess-call.ts";
import { planCalls } from "../../../rig/runs/plan.ts";
import { select } from "../../../rig/runs/selection.ts";
import { createCaller } from "../../caller/caller.ts";
import { VirtualClock } from "../../clock/virtual-clock.ts";
import { SimulatedWorldHost } from "../../world/host.ts";
import { Agent } from "../agent.ts";
import { BUSINESSES } from "../businesses.ts";
import type { Tools } from "../dialogue/dialogue.ts";
import type { LogEntry } from "../log.ts";
import { Phrasebook } from "../voice/phrasebook.ts";
import { businessOf, type Prediction } from "./predictions.ts";
import { capabilitiesOf, virtualChannel } from "./virtual-channel.ts";

/** What a seed draws from, besides the noise, sounds and wording that it picks in any call. */
const VARIED_MS = {
  lineDelay: [0, 100],
  interruption: [-200, 200],
  agentRecognition: [100, 400],
  rigRecognition: [100, 400],
  tool: [0, 160],
} as const;
const GAINS_DB = [0, -3, -6];

export interface VirtualSpeech {
  recogniser: Recogniser;
  synthesiser: Synthesiser;
  /** The seed picks one. */
  callerVoices: string[];
  agentVoice: string;
}

export interface VirtualCall extends Assessment {
  turns: Turn[];
  log: LogEntry[];
}

/** The whole rig against the whole agent, in virtual time. Words travel only as sound. */
export async function virtualCall(
  prediction: Prediction,
  pack: Pack,
  seed: number,
  speech: VirtualSpeech,
): Promise<VirtualCall> {
  const { defect, rung, scenario } = prediction;
  const defects = defect ? [defect] : [];
  const random = seededRandom(deriveSeed(seed, scenario));
  const picksUp = pack.scenarios.some(({ id, caller }) => id === scenario && caller.callee);
  const capabilities = capabilitiesOf(rung, picksUp);
  const job = varied(jobOf(prediction, pack, capabilities, seed), random);
  const clock = new VirtualClock();
  const worlds = new SimulatedWorldHost({ clock, identifiesCalls: true });
  const synthesiser: Synthesiser = {
    name: speech.synthesiser.name,
    synthesise: (...request) => clock.hold(speech.synthesiser.synthesise(...request)),
  };
  const recogniserTaking = (ms: number): Recogniser => ({
    name: speech.recogniser.name,
    recognise: (...request) => sleep(clock, ms).then(() => clock.hold(speech.recogniser.recognise(...request))),
  });
  const toolMs = draw(VARIED_MS.tool, random);
  const tools: Tools = async (tool, args) => {
    await sleep(clock, toolMs);
    const { status, result } = await worlds.request({ tool, body: JSON.stringify(args), callId: job.id });
    return status < 400 && isJsonObject(result) ? result : undefined;
  };

  const log: LogEntry[] = [];
  const agent = new Agent({
    business: BUSINESSES[businessOf(prediction)],
    defects,
    clock,
    toolsFor: () => tools,
    speech: {
      recogniser: recogniserTaking(draw(VARIED_MS.agentRecognition, random)),
      phrasebook: new Phrasebook(synthesiser, { voice: speech.agentVoice, rate: 1 }),
    },
    log: (entry) => log.push(entry),
  });
  const channel = virtualChannel({ rung, capabilities, agent, defects, clock, seed: job.seed });
  const conducted = await clock.run(
    conduct(job, {
      channel,
      caller: createCaller(job, speech.callerVoices[seed % speech.callerVoices.length] ?? ""),
      world: job.world && worlds.open(job, job.id),
      recogniser: recogniserTaking(draw(VARIED_MS.rigRecognition, random)),
      synthesiser,
      clock,
      callId: job.id,
      signal: new AbortController().signal,
    }),
  );
  const record: CallRecord = { origin: "simulated", job, attempt: 1, startedAt: "", ...conducted };
  // As in a run of the whole pack, where other calls would have shown that the agent can reach its tools.
  const facts = { worldReached: true, wholeTurns: [] };
  const { hearing, assessment } = await assessCall(
    record,
    await hear(record, speech.recogniser),
    pack,
    facts,
    speech.recogniser,
  );
  return { ...assessment, turns: hearing.turns, log };
}

function jobOf({ scenario, rung }: Prediction, pack: Pack, capabilities: Capabilities, seed: number): CallJob {
  const [job] = planCalls({
    pack,
    selected: select(pack, { scenarios: [scenario] }),
    channels: [{ summary: { name: rung, rung, protocol: "memory", address: "memory", local: true }, capabilities }],
    numbers: [],
    servesWorld: true,
    seed,
    newCallId: () => `call-${seed}`,
  }).jobs;
  if (!job) throw new Error(`${scenario} cannot run on ${rung}.`);
  return structuredClone(job);
}

function varied(job: CallJob, random: Random): CallJob {
  const shiftMs = draw(VARIED_MS.interruption, random);
  for (const step of [...stepsIn(job.caller), ...(job.caller.interjections ?? [])]) {
    if ("interrupt" in step && step.interrupt)
      step.interrupt = { ...step.interrupt, afterMs: Math.max(0, step.interrupt.afterMs + shiftMs) };
  }
  const gainDb = GAINS_DB[Math.floor(random() * GAINS_DB.length)];
  return { ...job, line: { ...job.line, delayMs: draw(VARIED_MS.lineDelay, random), gainDb } };
}

/** In whole frames, so that the same words are cut the same way and need recognising only once. */
function draw([fromMs, toMs]: readonly [number, number], random: Random): number {
  return fromMs + FRAME_MS * Math.floor(random() * ((toMs - fromMs) / FRAME_MS + 1));
}
