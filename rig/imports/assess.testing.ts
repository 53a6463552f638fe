import { samplesIn } from "../audio/clip.ts";
import { toneSpeech } from "../conduct/tone-speech.testing.ts";
import { parsePack } from "../inputs/load-pack.ts";
import { secretsIn } from "../secrets/secrets.ts";
import { assessReal } from "./assess.ts";

const speech = toneSpeech();

export const packIn = (text) => parsePack(text, "pack.yaml", { now: new Date("2031-03-14"), voices: [] });

/** Each of `checks` becomes a general requirement. */
export function packOf(checks, more = {}) {
  const requirements = Object.fromEntries(
    Object.entries(checks).map(([id, check]) => [id, { expect: id, general: true, ...check }]),
  );
  return packIn(
    JSON.stringify({ name: "shop", requirements, scenarios: [{ id: "any", caller: { script: ["Hi"] } }], ...more }),
  ).pack;
}

/** A turn is [speaker, text, startMs, endMs]. */
export function transcript(turns, precisionMs = 0) {
  const lines = turns.map(([speaker, text, startMs, endMs], at) => ({
    speaker,
    text,
    startMs: startMs ?? at,
    endMs: endMs ?? at,
  }));
  return {
    form: "transcript",
    precisionMs: turns[0][2] === undefined ? undefined : precisionMs,
    lines,
    ending: { atMs: lines.at(-1).endMs },
  };
}

/** `leak` is the share of each side that is in the other's channel. */
export function recording(turns, { lengthMs = 12_000, leak = 0, form = "stereo" } = {}) {
  const sides = { caller: new Int16Array(samplesIn(lengthMs, 8000)), agent: new Int16Array(samplesIn(lengthMs, 8000)) };
  for (const [speaker, text, atMs] of turns) sides[speaker].set(speech.say(text, 8000).samples, samplesIn(atMs, 8000));
  const withLeak = (own, other) => own.map((sample, at) => sample + (form === "mono" ? 1 : leak) * other[at]);
  const [caller, heard] = [withLeak(sides.caller, sides.agent), withLeak(sides.agent, sides.caller)];
  return {
    form,
    precisionMs: 0,
    tracks: { sampleRate: 8000, caller, sent: caller, heard },
    ending: { atMs: lengthMs },
  };
}

export function assessed(call, pack, { id = "c1", name = "a.wav", judge } = {}) {
  const source = { id, name, digest: id, importedAt: "2031-03-14T12:00:00Z" };
  const assessing = {
    pack: { ...pack, scenarios: [] },
    secrets: secretsIn(pack),
    recogniser: speech.recogniser,
    judge,
  };
  return assessReal(call, source, assessing);
}
