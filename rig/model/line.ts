import type { Habits, Sound } from "./injection.ts";

export const NOISE_KINDS = ["street", "car", "office", "babble", "talker", "bursts", "white"] as const;

/** How much of the user's own noise file is looped. */
export const MAX_BED_MS = 60_000;

export interface NoiseSpec {
  /** With neither this nor `file`, the noise is white. */
  kind?: (typeof NOISE_KINDS)[number];
  /** The user's own WAV file. */
  file?: string;
  /** The caller's active speech level over the noise's RMS. */
  snrDb: number;
}

export interface LossSpec {
  /** Of all frames, in the long run. */
  share: number;
  /** The mean length of a run of lost frames. Without it, each frame is lost by itself. */
  burstMs?: number;
}

export const PACKET_MODES = ["always", "speech-only", "none"] as const;

/** The conditions that a call runs under. They change what the agent hears, never what the rig hears. */
export interface LineSpec extends Habits {
  noise?: NoiseSpec;
  /** What reached the caller's ear goes back to the agent. */
  echo?: { delayMs: number; gainDb: number };
  band?: "telephone";
  /** Gain before a hard limit at full scale. */
  overdriveDb?: number;
  gainDb?: number;
  delayMs?: number;
  loss?: LossSpec;
  /** Each packet is held for up to this long. */
  jitterMs?: number;
  /** Of the packets, those that the next one overtakes. */
  reorderShare?: number;
  packets?: (typeof PACKET_MODES)[number];
}

export const CLEAN_LINE = "clean";

const inEveryTurn = (sound: Sound): LineSpec => ({
  interjections: [{ kind: "sound", sound, interrupt: { afterMs: 1200 }, every: true }],
});

/** Lines that every pack has. A pack's own line of the same name wins. */
export const PRESET_LINES: Record<string, LineSpec> = {
  [CLEAN_LINE]: {},
  noisy: { noise: { snrDb: 15 } },
  street: { noise: { kind: "street", snrDb: 15 } },
  car: { noise: { kind: "car", snrDb: 10 } },
  office: { noise: { kind: "office", snrDb: 20 } },
  babble: { noise: { kind: "babble", snrDb: 15 } },
  "second-talker": { noise: { kind: "talker", snrDb: 15 } },
  bursts: { noise: { kind: "bursts", snrDb: 15 } },
  "mobile-poor": {
    noise: { kind: "street", snrDb: 20 },
    band: "telephone",
    delayMs: 100,
    loss: { share: 0.03, burstMs: 60 },
    jitterMs: 40,
    reorderShare: 0.01,
  },
  speakerphone: { noise: { kind: "office", snrDb: 25 }, echo: { delayMs: 200, gainDb: -15 }, gainDb: -6 },
  backchannels: inEveryTurn("backchannel"),
  coughs: inEveryTurn("cough"),
  asides: inEveryTurn("aside"),
  "barge-in": { bargeInMs: 1500 },
  hesitant: { rate: 0.9, pausesMs: 700 },
  "silent-start": { silenceMs: 8000 },
};
