import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cut } from "../../rig/audio/clip.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";
import { conduct } from "../../rig/conduct/conduct.ts";
import { AUDIO_CHANNEL, VOICE } from "../../rig/conduct/puppet.testing.ts";
import { loadPack } from "../../rig/inputs/load-pack.ts";
import { voiceLeg } from "../../rig/media/voice-leg.ts";
import { after } from "../../rig/ports/clock.ts";
import { assessCall } from "../../rig/runs/assess-call.ts";
import { hearCall } from "../../rig/runs/hear-call.ts";
import { planCalls } from "../../rig/runs/plan.ts";
import { select } from "../../rig/runs/selection.ts";
import { createCaller } from "../caller/caller.ts";
import { VirtualClock } from "../clock/virtual-clock.ts";
import { fixturePath } from "../line/fixtures.ts";
import { wirePair } from "../line/wire-pair.ts";
import { answerAsFarEnd } from "./far-end.ts";

const talker = decodeMonoWav(readFileSync(fixturePath("beds/talker.wav")));
/** The route's checks read no words, so any will do to move the caller on. */
const recogniser = { name: "any", recognise: async () => "a few words" };

/** One way of a route. `shape` changes a frame, or loses it by giving nothing. `keys` changes a key into none or many. */
function impaired(wire, clock, { delayMs = 0, shape = (frame) => frame, keys = (key) => key }) {
  return {
    ...wire,
    pack(frame, index) {
      const shaped = shape(frame, index);
      const send = wire.pack(shaped ?? frame, index);
      return () => shaped && after(clock, typeof delayMs === "function" ? delayMs() : delayMs, send);
    },
    pressKey(key) {
      for (const each of keys(key)) wire.pressKey(each);
    },
  };
}

/** Runs a scenario of the shipped pack over a route in memory, in virtual time. */
export async function callOver({ out = {}, back = {}, scenario = "speech", farEnd = answerAsFarEnd, stalls }) {
  const { pack } = await loadPack(join(import.meta.dirname, "../../packs/route"), { now: new Date(0), voices: [] });
  const [job] = planCalls({
    pack,
    selected: select(pack, { scenarios: [scenario] }),
    channels: [{ summary: AUDIO_CHANNEL, capabilities: VOICE }],
    numbers: [],
    servesWorld: false,
    seed: 1,
    newCallId: () => "call",
  }).jobs;
  const clock = new VirtualClock();
  const [near, far] = wirePair(clock, { sampleRate: 8000, carrier: "packets" });
  const answered = farEnd(impaired(far, clock, back), clock);
  let sentences = 0;
  const synthesise = async () => cut(talker, { startMs: 3000 * sentences, endMs: 3000 * sentences++ + 2200 });
  const conducted = await clock.run(
    conduct(job, {
      synthesiser: { synthesise },
      recogniser,
      channel: {
        capabilities: VOICE,
        open: async () => voiceLeg(impaired(near, clock, out), { clock, capabilities: VOICE }),
      },
      caller: createCaller(job, "any"),
      clock,
      callId: job.id,
      signal: new AbortController().signal,
    }).then(async (call) => ({ ...call, farEnd: await answered })),
  );
  const record = { origin: "simulated", job, attempt: 1, ...conducted, ...(stalls && { health: { stalls } }) };
  const facts = { worldReached: false, wholeTurns: [] };
  const { hearing, assessment } = await assessCall(
    record,
    await hearCall(record, pack, recogniser),
    pack,
    facts,
    recogniser,
  );
  const withOutcome = (wanted) =>
    assessment.checks.filter(({ outcome }) => outcome === wanted).map(({ requirement }) => requirement);
  return {
    ...hearing.route,
    farEnd: conducted.farEnd,
    assessment,
    failed: withOutcome("failed"),
    undecided: withOutcome("inconclusive"),
  };
}
