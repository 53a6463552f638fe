import { clampSample, samplesIn } from "../../rig/audio/clip.ts";
import { newFrame } from "../../rig/audio/frames.ts";
import { energyBetween } from "../../rig/audio/level.ts";
import type { LineSpec } from "../../rig/model/line.ts";
import { deriveSeed, type Random, seededRandom } from "../../rig/model/random.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { Line } from "../../rig/ports/line.ts";
import { FRAME_MS, type Wire } from "../../rig/ports/wire.ts";
import { type BedSource, loadBed } from "./beds.ts";
import { History } from "./history.ts";
import { losses } from "./loss.ts";
import { Network } from "./network.ts";
import { amplifier, echo, noise, type SoundStage, telephoneBand } from "./sound-stages.ts";

/** Longer than the longest delay and the longest echo together. */
const HISTORY_MS = 5000;
/** With `speech-only`, packets go on for this long after the caller's last sound, as a phone's do. */
const HANGOVER_MS = 200;

/** A call in real time brings its beds with it, because loading one would stall the thread. */
export function createLine(spec: LineSpec, wire: Wire, seed: number, clock: Clock, bedOf: BedSource = loadBed): Line {
  // Each condition has its own random numbers, so that adding one leaves the others as they were.
  const randomFor = (use: string): Random => seededRandom(deriveSeed(seed, use));
  const [lossRandom, bedShare] = [randomFor("loss"), randomFor("noise")()];
  const network = new Network(clock, randomFor("network"), wire.carrier);
  const samples = (ms = 0) => samplesIn(ms, wire.sampleRate);
  const [said, heard] = [new History(samples(HISTORY_MS)), new History(samples(HISTORY_MS))];
  const datagrams = wire.carrier === "packets";

  function setUp(line: LineSpec) {
    const stages: (SoundStage | undefined)[] = [
      line.noise && noise(bedOf(line.noise, wire.sampleRate), line.noise.snrDb, bedShare),
      line.echo && echo(heard, samples(line.echo.delayMs) + samples(line.delayMs), line.echo.gainDb),
      line.band && telephoneBand(wire.sampleRate),
      line.overdriveDb ? amplifier(line.overdriveDb) : undefined,
      line.gainDb ? amplifier(line.gainDb) : undefined,
    ];
    return {
      ...line,
      stages: stages.filter((stage) => stage !== undefined),
      isLost: line.loss && losses(line.loss, lossRandom),
    };
  }

  let now = setUp(spec);
  let soundUntilMs = 0;

  /** What the line makes of the frame, or nothing if no packet is sent for it. */
  function shape(frame: Int16Array, index: number): Int16Array | undefined {
    said.append(frame);
    const position = index * frame.length;
    const late = now.delayMs ? delayed(position - samples(now.delayMs), frame.length) : frame;
    if (energyBetween(late, 0, late.length) > 0) soundUntilMs = (index + 1) * FRAME_MS + HANGOVER_MS;
    if (now.packets === "none" || (now.packets === "speech-only" && index * FRAME_MS >= soundUntilMs)) return undefined;
    if (now.stages.length === 0) return late;
    const signal = new Float32Array(late);
    for (const stage of now.stages) stage(signal, position);
    const shaped = newFrame(signal.length);
    for (let at = 0; at < shaped.length; at++) shaped[at] = clampSample(signal[at] ?? 0);
    return shaped;
  }

  function delayed(from: number, sampleCount: number): Int16Array {
    const frame = newFrame(sampleCount);
    for (let at = 0; at < sampleCount; at++) frame[at] = said.at(from + at);
    return frame;
  }

  return {
    get delayMs() {
      return now.delayMs ?? 0;
    },
    send(frame, index, keyIsDown) {
      const shaped = shape(frame, index);
      const lost = now.isLost?.();
      const arriving = shaped && !lost ? shaped : newFrame(frame.length);
      let send: (() => void) | undefined;
      if (!datagrams) send = shaped && wire.pack(arriving, index);
      // A lost packet is still encoded and numbered, so that the agent sees the gap.
      else if (shaped || keyIsDown) send = wire.pack(shaped ?? arriving, index);
      network.carry(datagrams && lost ? undefined : send, now.jitterMs ?? 0, now.reorderShare ?? 0);
      return arriving;
    },
    hear: (latest) => heard.append(latest),
    change(line) {
      now = setUp(line);
    },
    close: () => network.close(),
  };
}
