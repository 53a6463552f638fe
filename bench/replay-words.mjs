// What a replay makes of speech in voices that are not ours, at 8 kHz: set against the words that were spoken, and
// against a changed answer. It needs ffmpeg with flite. Its figures do not depend on the machine's load.
import { execFileSync } from "node:child_process";
import { openSpeech } from "../dist/app/speech.js";
import { lengthMs } from "../dist/rig/audio/clip.js";
import { readAgain } from "../dist/rig/hear/relisten.js";
import { likenessOf } from "../dist/rig/replay/words.js";

const SAMPLE_RATE = 8000;
const VOICES = ["rms", "awb", "slt"];
/** What is spoken, and the changed answer. The comparison was not developed on these. */
const ANSWERS = [
  ["Your table is booked for Saturday evening.", "Your table is booked for Monday evening."],
  ["I have sent a replacement card to your home.", "I cannot send a replacement until you visit a branch."],
  ["The engineer will arrive before lunch.", "The engineer will arrive before lunch. There is a call-out charge."],
  ["Your claim has been approved.", "Your claim has been rejected."],
  ["Thanks for phoning Harbour Dental. How may I help?", "Hello. How may I help?"],
  ["That flight leaves from terminal two.", "That flight leaves from terminal five."],
  ["Your prescription is ready to collect.", "Your prescription is not ready to collect."],
  ["Could you spell your surname for me?", "Could you give me your date of birth?"],
];

const speech = openSpeech();
const tally = { unchanged: { same: 0, unclear: 0, differ: 0 }, changed: { same: 0, unclear: 0, differ: 0 } };
try {
  await speech.prepare({ speaks: false });
  for (const voice of VOICES) {
    for (const [unchanged, changed] of ANSWERS) {
      const source = ["-v", "error", "-f", "lavfi", "-i", `flite=text='${unchanged}':voice=${voice}`];
      const bytes = execFileSync("ffmpeg", [...source, "-ar", String(SAMPLE_RATE), "-f", "s16le", "-"]);
      const clip = { sampleRate: SAMPLE_RATE, samples: new Int16Array(Uint8Array.from(bytes).buffer) };
      const text = await speech.recogniser.recognise(clip, "background");
      const readings = await readAgain([{ startMs: 0, endMs: lengthMs(clip) }], clip, speech.recogniser);
      for (const [name, earlier] of Object.entries({ unchanged, changed })) {
        const likeness = likenessOf({ text: earlier }, { text, readings }, true);
        tally[name][likeness]++;
        if (likeness === (name === "changed" ? "same" : "differ"))
          console.log(`Wrong, in ${voice}: ${earlier} / ${text}`);
      }
    }
  }
  console.table(tally);
} finally {
  await speech.close();
}
