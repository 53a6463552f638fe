import { expect, test } from "vitest";
import { z } from "zod";
import { mediaSettings, sampleRate } from "./settings.ts";

const schema = z.strictObject(mediaSettings);

test("settings are taken as phone people write them", () => {
  expect(schema.parse({ codecs: ["g.722", "OPUS", "G.711a", "ulaw"], packetTime: "30 MS", keys: "RFC 2833" })).toEqual({
    codecs: ["G722", "opus", "PCMA", "PCMU"],
    packetTime: "30ms",
    keys: "rfc4733",
  });
  expect(schema.parse({ packetTime: 40, keys: "in-band" })).toEqual({ packetTime: "40ms", keys: "tones" });
});

test.each([
  [{ codecs: ["G729"] }, "Use PCMU, PCMA, G722 or opus."],
  [{ packetTime: "25ms" }, "Use 10ms, 20ms"],
  [{ keys: "pulse" }, "Use rfc4733, info or tones."],
])("%j is refused with the choices", (written, cure) => {
  expect(schema.safeParse(written).error.issues[0].message).toContain(cure);
});

test("the rate is 16 kHz as soon as a wide codec may be agreed", () => {
  expect([undefined, ["PCMA"], ["PCMU", "G722"]].map((codecs) => sampleRate({ codecs }))).toEqual([8000, 8000, 16_000]);
});
