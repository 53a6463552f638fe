// Shared by the benchmarks that time human speech: Debian's asterisk-core-sounds-en-wav, cut hard.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lengthMs } from "../dist/rig/audio/clip.js";
import { decodeMonoWav } from "../dist/rig/audio/wav.js";
import { cutHard } from "../dist/simulators/responder/hard-cut.js";

export const SOUNDS = "/usr/share/asterisk/sounds/en_US_f_Allison";
/** The package's files that hold no speech. */
const NOT_SPEECH = /beep|tone|monkeys\.|confbridge-(join|leave)\./;

export function promptsIn(folder) {
  return (
    readdirSync(folder)
      .filter((name) => name.endsWith(".wav") && !NOT_SPEECH.test(name))
      .sort()
      // The edge finder was developed on the other half.
      .filter((_, index) => index % 2 === 1)
      .map((name) => decodeMonoWav(readFileSync(join(folder, name))))
      .filter((clip) => lengthMs(clip) < 6000)
      .map(cutHard)
  );
}
