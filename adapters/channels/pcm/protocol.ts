import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { headersSetting, urlSetting } from "../web-settings.ts";

const error = "Give a sample rate from 8000 to 48000 that is a multiple of 50, such as 16000.";

/** A frame holds a whole number of samples. */
export const sampleRateSetting = z.coerce
  .number({ error })
  .min(8000, { error, abort: true })
  .max(48_000, { error, abort: true })
  .multipleOf(1000 / FRAME_MS, { error });

const settings = z.strictObject({
  url: urlSetting(/^wss?$/, "Give the socket's URL, such as ws://127.0.0.1:8700/pcm.").describe(
    "The agent's WebSocket.",
  ),
  headers: headersSetting,
  sampleRate: sampleRateSetting.default(16_000).describe("Samples a second, in both directions."),
});

export type PcmSettings = z.infer<typeof settings>;

export const pcmProtocol = {
  name: "pcm",
  rungs: ["spoken", "audio"],
  carries: "audio",
  sampleRate: ({ sampleRate }) => sampleRate,
  settings,
  addressKey: "url",
  capabilities: (rung) => ({ sends: rung === "spoken" ? "text" : "audio", hears: "audio", keys: rung !== "spoken" }),
  load: async () => (await import("./dial.ts")).dialPcm,
} satisfies Protocol<PcmSettings>;
