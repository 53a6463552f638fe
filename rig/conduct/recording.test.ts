import fc from "fast-check";
import { expect, test } from "vitest";
import { joinSamples } from "../audio/clip.ts";
import { memoryTape } from "../ports/tape.ts";
import { Recording } from "./recording.ts";

const chunk = fc
  .tuple(fc.nat(6), fc.nat(8), fc.nat(2), fc.nat(2), fc.nat(2))
  .map(([count, heardCount, caller, sent, heard]) => ({
    caller: new Int16Array(count).fill(caller),
    sent: new Int16Array(count).fill(sent),
    heard: new Int16Array(heardCount).fill(heard),
  }));

test("the tracks are their chunks, cut or padded to what was heard", () => {
  fc.assert(
    fc.property(fc.array(chunk), (chunks) => {
      const recording = new Recording(8000, memoryTape);
      for (const each of chunks) recording.append(each);
      const heard = joinSamples(chunks.map((each) => each.heard));
      const whole = (track) =>
        joinSamples([...chunks.map((each) => each[track]), new Int16Array(heard.length)]).slice(0, heard.length);
      expect(recording.tracks()).toEqual({ sampleRate: 8000, heard, caller: whole("caller"), sent: whole("sent") });
    }),
    { seed: 1 },
  );
});
