import { createCaller } from "../../simulators/caller/caller.ts";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";
import { createLine } from "../../simulators/line/line.ts";
import { wirePair } from "../../simulators/line/wire-pair.ts";
import { SimulatedWorldHost } from "../../simulators/world/host.ts";
import { hear } from "../hear/hear.ts";
import { parsePack } from "../inputs/load-pack.ts";
import { Ear } from "../media/ear.ts";
import { SoundDetector } from "../media/sound-detector.ts";
import { Speaker } from "../media/speaker.ts";
import { voiceLeg } from "../media/voice-leg.ts";
import { sleep } from "../ports/clock.ts";
import { Mailbox } from "../ports/mailbox.ts";
import { assessCall } from "../runs/assess-call.ts";
import { planCalls } from "../runs/plan.ts";
import { select } from "../runs/selection.ts";
import { secretsIn } from "../secrets/secrets.ts";
import { conduct } from "./conduct.ts";
import { toneSpeech } from "./tone-speech.testing.ts";

const SAMPLE_RATE = 8000;
export const VOICE = { sends: "audio", hears: "audio", keys: true };
export const TRUNK = {
  ...VOICE,
  changes: ["hold", "resume", "move-port", "codec", "new-ssrc", "timestamp-jump"],
  transfers: true,
  causes: true,
};
export const AUDIO_CHANNEL = { name: "audio", rung: "audio", protocol: "memory", address: "memory", local: true };

export function packOf(content) {
  return parsePack(JSON.stringify({ name: "test", ...content }), "pack.json", { now: new Date(0), voices: ["any"] })
    .pack;
}

/** A channel whose far end is worked by `behave`, in virtual time. */
export function puppetChannel(clock, speech, behave, { carrier = "stream", worlds, capabilities = VOICE } = {}) {
  return {
    capabilities,
    async open({ callId, pickUp }, options) {
      const [near, far] = wirePair(clock, { sampleRate: SAMPLE_RATE, carrier });
      const tool = (name, args = {}) => worlds.request({ tool: name, body: JSON.stringify(args), callId });
      void behave({ ...puppet(far, clock, speech), ...signalling(near, clock), tool, pickUp });
      return voiceLeg(near, { clock, capabilities, line: createLine(options.line, near, options.seed, clock) });
    },
  };
}

/** Holds, hears and assesses one call. Every requirement applies. */
export async function phone(
  {
    caller,
    requirements = {},
    style = "calm",
    line,
    carrier,
    signal,
    recognitionMs = 0,
    scenario,
    modelOn,
    capabilities = VOICE,
    stepAside,
    ...rest
  },
  behave,
) {
  const named = Object.entries(requirements).map(([id, check]) => [id, { expect: id, general: true, ...check }]);
  const pack = packOf({
    ...rest,
    ...(named.length > 0 && { requirements: Object.fromEntries(named) }),
    scenarios: [{ id: "only", caller, ...scenario }],
  });
  const [job] = planCalls({
    pack,
    selected: select(pack, { styles: [style], lines: line && [line] }),
    channels: [{ summary: AUDIO_CHANNEL, capabilities }],
    numbers: [],
    servesWorld: true,
    seed: 1,
    transcribesAfter: stepAside !== undefined,
    newCallId: () => "call",
  }).jobs;
  const clock = new VirtualClock();
  const speech = toneSpeech();
  const worlds = new SimulatedWorldHost({ clock, identifiesCalls: true });
  const conducted = await clock.run(
    conduct(job, {
      synthesiser: speech.synthesiser,
      recogniser: { recognise: (clip) => sleep(clock, recognitionMs).then(() => speech.recogniser.recognise(clip)) },
      channel: puppetChannel(clock, speech, behave, { carrier, worlds, capabilities }),
      caller: createCaller(job, "any", modelOn && { model: modelOn(clock), mask: secretsIn(pack).mask }),
      world: job.world && worlds.open(job, job.id),
      clock,
      stepAside,
      callId: job.id,
      signal: signal ?? new AbortController().signal,
    }),
  );
  const record = { origin: "simulated", job, attempt: 1, startedAt: "", ...conducted };
  const facts = { worldReached: true, wholeTurns: [] };
  const { hearing, assessment } = await assessCall(
    record,
    await hear(record, speech.recogniser),
    pack,
    facts,
    speech.recogniser,
  );
  return {
    record,
    hearing,
    assessment,
    turns: hearing.turns,
    transcript: hearing.turns.map(({ speaker, text }) => `${speaker}: ${text}`),
    outcomes: Object.fromEntries(assessment.checks.map(({ requirement, outcome }) => [requirement, outcome])),
  };
}

/** Gives the caller's wire what SIP would. The puppet accepts every change, unless its `onChange` gives another result. */
function signalling(wire, clock) {
  const { listen, hangUp } = wire;
  const causes = [];
  wire.hangUp = (cause) => causes.push(cause) && hangUp(cause);
  const inputs = new Mailbox();
  let onChange = (_change) => {};
  listen((input) => inputs.post(input));
  wire.listen = (listener) => inputs.listen(listener);
  wire.change = async (change) => {
    await sleep(clock, 40);
    const direction = change.kind !== "hold" ? "sendrecv" : change.direction === "inactive" ? "inactive" : "recvonly";
    return { accepted: true, status: 200, direction, detail: "Accepted.", ...(await onChange(change)) };
  };
  const statuses = [];
  return {
    statuses,
    causes,
    onChange: (listener) => (onChange = listener),
    post: (input) => inputs.post(input),
    nowMs: () => clock.nowMs(),
    transfer: (target) =>
      new Promise((resolve) => {
        const report = (status) => statuses.push(status) && status >= 200 && resolve(status);
        inputs.post({ type: "transfer", target, report });
      }),
  };
}

function puppet(wire, clock, speech) {
  const originMs = clock.nowMs();
  const ear = new Ear(wire, clock, originMs);
  const detector = new SoundDetector(wire.sampleRate, 200);
  const waiting = { "sound-started": [], "sound-stopped": [] };
  const keys = [];
  const speaker = new Speaker(wire, clock, originMs, {
    onTick() {
      for (const edge of detector.push(ear.read())) for (const tell of waiting[edge.type].splice(0)) tell(edge.atMs);
    },
  });
  wire.listen((input) => {
    if (input.type === "stream" || input.type === "packet") ear.take(input);
    else if (input.type === "key") keys.push(input.key);
    else if (input.type === "ended") speaker.close();
  });
  const until = (atMs) => sleep(clock, originMs + atMs - clock.nowMs());
  const play = (samples, atMs) => until(speaker.play(samples, atMs).endMs);
  const say = (text, atMs) => play(speech.say(text, wire.sampleRate).samples, atMs);
  const callerStops = () => new Promise((resolve) => waiting["sound-stopped"].push(resolve));
  return {
    wire,
    keys,
    play,
    say,
    until,
    callerStops,
    callerStarts: () => new Promise((resolve) => waiting["sound-started"].push(resolve)),
    /** Waits for the caller's turn, and answers this long after its end. */
    reply: async (text, afterMs = 600) => say(text, (await callerStops()) + afterMs),
    wait: (ms) => sleep(clock, ms),
    stop: () => speaker.stop(),
    hangUp(cause) {
      speaker.close();
      return wire.hangUp(cause);
    },
  };
}
