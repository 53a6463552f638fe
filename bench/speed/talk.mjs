// What the far end of every load call says, over and over: a recorded person, then room for the caller's turn.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { joinSamples, silence } from "../../dist/rig/audio/clip.js";
import { decodeMonoWav } from "../../dist/rig/audio/wav.js";
import { SOUNDS } from "../prompts.mjs";

export const ROUND_S = 9;
export const WORDS = "conference";

const { samples, sampleRate } = decodeMonoWav(readFileSync(join(SOUNDS, "conf-getpin.wav")));
const round = joinSamples([silence(500, sampleRate).samples, samples, silence(ROUND_S * 1000, sampleRate).samples]);
export const TALK = { sampleRate, samples: round.subarray(0, ROUND_S * sampleRate) };
