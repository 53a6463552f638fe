import { joinSamples, lengthMs, samplesIn } from "../../../rig/audio/clip.ts";
import { Ear } from "../../../rig/media/ear.ts";
import { SoundDetector } from "../../../rig/media/sound-detector.ts";
import { Speaker } from "../../../rig/media/speaker.ts";
import { seededRandom } from "../../../rig/model/random.ts";
import { sleep } from "../../../rig/ports/clock.ts";
import { VirtualClock } from "../../clock/virtual-clock.ts";
import { wirePair } from "../../line/wire-pair.ts";
import { Agent } from "../agent.ts";
import { orderStatus } from "../order-status/order-status.ts";
import { shop } from "../order-status/shop.testing.ts";
import { sipPair } from "../proof/sip-pair.ts";
import { Phrasebook } from "./phrasebook.ts";

const WORD_MS = 280;
const WORD_GAP_MS = 40;
const LEVEL_STEP = 1000;

/** Fake speech: each word is a steady level, so the recogniser hears only the words whose audio reached it. */
function fakeSpeech(clock, recognitionMs) {
  const vocabulary = [];
  const levelOf = (word) =>
    LEVEL_STEP * (3 + (vocabulary.includes(word) ? vocabulary.indexOf(word) : vocabulary.push(word) - 1));
  const sound = (text, sampleRate, level = levelOf) =>
    joinSamples(
      text.split(" ").map((word) => {
        const samples = new Int16Array(samplesIn(WORD_MS + WORD_GAP_MS, sampleRate));
        return samples.fill(level(word), 0, samplesIn(WORD_MS, sampleRate));
      }),
    );
  const recognise = async (clip) => {
    await sleep(clock, recognitionMs);
    const levels = [...clip.samples].map((sample) => Math.round(sample / LEVEL_STEP));
    return levels.flatMap((level, at) => (level === levels[at - 1] ? [] : (vocabulary[level - 3] ?? []))).join(" ");
  };
  return { sound, recogniser: { name: "fake", recognise } };
}

/** A caller's phone, connected to the agent in virtual time. */
export async function phone(options = {}) {
  const {
    carrier = "stream",
    rung = "audio",
    sampleRate = 8000,
    defects = [],
    noise = 0,
    recognitionMs = 150,
  } = options;
  const clock = new VirtualClock();
  const { sound, recogniser } = fakeSpeech(clock, recognitionMs);
  const synthesise = async (text, _voice, priority) => {
    const clip = { sampleRate, samples: sound(text, sampleRate, () => 5000) };
    if (priority === "live") await sleep(clock, lengthMs(clip));
    return clip;
  };
  const phrasebook = new Phrasebook({ name: "fake", synthesise }, { voice: "fake", rate: 1 });
  for (const sentence of orderStatus.sentences) await phrasebook.prepare(sentence, [sampleRate]);

  const { tools, requests } = shop(options.tools?.(clock));
  const log = [];
  const speech = { recogniser, phrasebook };
  const agent = new Agent({
    business: orderStatus,
    defects,
    clock,
    toolsFor: () => tools,
    speech,
    log: (entry) => log.push(entry),
  });
  const [wire, agentWire] = options.rtp ? await clock.run(sipPair(clock)) : wirePair(clock, { sampleRate, carrier });
  const seen = { texts: [], transcripts: [], clears: 0, endedAtMs: undefined, rejected: false, sounds: [] };
  const [listen, hangUp] = [agentWire.listen, agentWire.hangUp];
  let tellAgent;
  Object.assign(agentWire, {
    transfer: options.transfer?.(clock),
    listen: (listener) => listen((tellAgent = listener)),
    hangUp: (cause) => hangUp((seen.cause = cause)),
  });
  const caller = { rung, callId: "call" };
  if (options.placed) void agent.place(caller, async () => agentWire);
  else void agent.answer({ ...caller, answer: async () => agentWire, reject: () => (seen.rejected = true) });

  const ear = new Ear(wire, clock, 0);
  const detector = new SoundDetector(sampleRate, 400);
  const random = seededRandom(1);
  let sending = true;
  const speaker = new Speaker(wire, clock, 0, {
    send: (frame, index) =>
      sending &&
      wire.pack(
        frame.map((sample) => sample + (2 * random() - 1) * noise),
        index,
      )(),
    onTick() {
      for (const { type, atMs } of detector.push(ear.read())) {
        if (type === "sound-started") seen.sounds.push({ startMs: atMs });
        else seen.sounds.at(-1).endMs = atMs;
      }
    },
  });
  wire.listen((input) => {
    if (input.type === "stream" || input.type === "packet") ear.take(input);
    if (input.type === "text") seen.texts.push(input.text);
    if (input.type === "transcript") seen.transcripts.push(input.text);
    if (input.type === "clear") seen.clears++;
    if (input.type === "ended") seen.endedAtMs = clock.nowMs();
  });

  const wait = (ms) => clock.advance(ms);
  return {
    wire,
    seen,
    requests,
    wait,
    notes: (type) => log.filter((entry) => entry.type === type),
    said: () => log.filter((entry) => entry.type === "said").map((entry) => entry.text),
    stopSending: () => (sending = false),
    resumeSending: () => (sending = true),
    hold: (held) => tellAgent({ type: "held", held }),
    async play(samples) {
      const span = speaker.play(samples);
      await wait(span.endMs - clock.nowMs());
      return span;
    },
    /** Resolves when the words have been said. */
    async say(text) {
      const { startMs, endMs } = speaker.play(sound(text, sampleRate));
      await wait(endMs - clock.nowMs());
      return { startMs, endMs: endMs - WORD_GAP_MS };
    },
    /** Waits until the agent has spoken and stopped. */
    async listen() {
      const fromMs = clock.nowMs();
      while (!(seen.sounds.at(-1)?.endMs > fromMs)) {
        if (clock.nowMs() - fromMs > 30_000) throw new Error("The agent did not finish a turn.");
        await wait(100);
      }
      return seen.sounds.at(-1);
    },
  };
}
