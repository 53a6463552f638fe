import { type Clip, joinSamples, lengthMs, samplesIn } from "../../rig/audio/clip.ts";
import { decodeWav } from "../../rig/audio/wav.ts";
import { findSounds } from "../../rig/hear/sounds.ts";
import { MAX_REAL_CALL_MS, type Offer, type RealCall } from "../../rig/model/imported.ts";
import { duration } from "../../rig/model/wording.ts";
import { rateChange, rateChangeMs } from "../wire/codecs/rate-change.ts";
import { decodeByFfmpeg } from "./ffmpeg.ts";
import { keyPresses, tonesIn } from "./key-presses.ts";
import { bytesOf, digestOf, type Reading, type SourceFile, tooLong, unfit } from "./source-file.ts";

const [NARROW_RATE, WIDE_RATE, MAX_RATE] = [8000, 16_000, 384_000];
const PIECE_MS = 10_000;
/** Channels that are more alike than this each hold both voices. Crosstalk of -10 dB gives 0.57. */
const MAX_LIKENESS = 0.7;
/** Two files that differ by more may not have begun together, and then no time between them is true. */
const MAX_LENGTH_GAP_MS = 1000;

/** One stereo or mono file, or the caller's file and the agent's. */
export function recordingOffer(name: string, files: SourceFile[], reading: Reading): Offer {
  return {
    name,
    async digest() {
      const contents = await Promise.all(files.map((file) => bytesOf(file, "recording")));
      return digestOf([reading.agentSide, String(reading.outbound), ...contents]);
    },
    async read() {
      const [first = [], second] = await Promise.all(files.map((file) => channelsOf(file, reading)));
      if (second) return twoFiles(mixOf(first), mixOf(second));
      const [left, right] = first;
      if (!left || !right || !areApart(left, right)) {
        const all = mixOf(first);
        return callOf("mono", all, all);
      }
      return reading.agentSide === "right" ? callOf("stereo", left, right) : callOf("stereo", right, left);
    },
  };
}

async function channelsOf(file: SourceFile, reading: Reading): Promise<Clip[]> {
  const channels = plainWav(await bytesOf(file, "recording")) ?? (await decodeByFfmpeg(file.path, WIDE_RATE, reading));
  const [first] = channels;
  if (!first?.samples.length) throw unfit("The recording holds no audio.", "Export it again.");
  if (channels.length > 2) {
    throw unfit(`The recording has ${channels.length} channels.`, "Export the caller's and the agent's as stereo.");
  }
  if (first.sampleRate < NARROW_RATE || first.sampleRate > MAX_RATE) {
    throw unfit(`The recording's rate is ${first.sampleRate} Hz.`, "Export it at 8 to 48 kHz.");
  }
  if (lengthMs(first) > MAX_REAL_CALL_MS) throw tooLong();
  return channels.map((clip) => atRate(clip, clip.sampleRate === NARROW_RATE ? NARROW_RATE : WIDE_RATE));
}

/** Nothing for another encoding, or for a header whose sizes a recorder never came back to write. */
function plainWav(bytes: Buffer): Clip[] | undefined {
  try {
    const channels = decodeWav(bytes);
    return channels[0]?.samples.length ? channels : undefined;
  } catch {
    return undefined;
  }
}

/** In pieces, since the resampler's memory never shrinks. */
function atRate(clip: Clip, sampleRate: number): Clip {
  if (clip.sampleRate === sampleRate) return clip;
  const [change, lateMs] = [rateChange(clip.sampleRate, sampleRate), rateChangeMs(clip.sampleRate, sampleRate)];
  const size = samplesIn(PIECE_MS, clip.sampleRate);
  const pieces = [];
  for (let at = 0; at < clip.samples.length; at += size) pieces.push(change(clip.samples.subarray(at, at + size)));
  pieces.push(change(new Int16Array(samplesIn(lateMs, clip.sampleRate))));
  return { sampleRate, samples: joinSamples(pieces).subarray(samplesIn(lateMs, sampleRate)) };
}

function mixOf([left, right]: Clip[]): Clip {
  const { sampleRate, samples } = left as Clip;
  return { sampleRate, samples: right ? samples.map((one, at) => (one + (right.samples[at] ?? 0)) / 2) : samples };
}

/** Beside a silent channel, the other may well hold both voices. */
function areApart(left: Clip, right: Clip): boolean {
  let [both, ofLeft, ofRight] = [0, 0, 0];
  for (let at = 0; at < left.samples.length; at++) {
    const [l, r] = [left.samples[at] ?? 0, right.samples[at] ?? 0];
    both += l * r;
    ofLeft += l * l;
    ofRight += r * r;
  }
  const isAlike = Math.abs(both) > MAX_LIKENESS * Math.sqrt(ofLeft * ofRight);
  return !isAlike && findSounds(left).length > 0 && findSounds(right).length > 0;
}

function twoFiles(caller: Clip, agent: Clip): RealCall {
  const gapMs = Math.abs(lengthMs(caller) - lengthMs(agent));
  if (gapMs > MAX_LENGTH_GAP_MS) {
    throw unfit(
      `The two files differ in length by ${duration(gapMs)}, so they may not begin at the same moment.`,
      "Pad the shorter one with silence, at whichever end it lacks.",
    );
  }
  const sampleRate = Math.max(caller.sampleRate, agent.sampleRate);
  const length = samplesIn(Math.max(lengthMs(caller), lengthMs(agent)), sampleRate);
  const fitted = (clip: Clip): Clip => {
    const samples = new Int16Array(length);
    samples.set(atRate(clip, sampleRate).samples.subarray(0, length));
    return { sampleRate, samples };
  };
  const sides = [fitted(caller), fitted(agent)] as const;
  if (areApart(...sides)) return callOf("two-files", ...sides);
  const all = mixOf([...sides]);
  return callOf("mono", all, all);
}

function callOf(form: RealCall["form"], caller: Clip, agent: Clip): RealCall {
  return {
    form,
    precisionMs: 0,
    tracks: { sampleRate: caller.sampleRate, caller: caller.samples, sent: caller.samples, heard: agent.samples },
    keys: form === "mono" ? [] : keyPresses(tonesIn(caller)),
    ending: { atMs: lengthMs(caller) },
  };
}
