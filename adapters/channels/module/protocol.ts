import { z } from "zod";
import { fileSetting } from "../../../rig/inputs/agent/settings.ts";
import { moduleFileFault } from "../../../rig/inputs/module-file.ts";
import { refuse } from "../../../rig/inputs/schema/shapes.ts";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { copilotCapabilities } from "../copilot/protocol.ts";
import { helloSetting } from "../web-settings.ts";

const RATE_CURE = "Write a whole number of samples a second from 8000 to 48000 that 50 divides, such as 16000.";

const settings = z.strictObject({
  path: fileSetting("Give the path of your adapter from the agent file's folder, such as ./adapter.mjs.")
    .superRefine((file, context) => {
      const fault = moduleFileFault(file, "agent file");
      if (fault) refuse(context, fault.cause, fault.cure);
    })
    .describe("The JavaScript module whose default export places a call."),
  options: z
    .record(z.string(), z.unknown(), { error: 'Write keys and values, such as { token: "${TOKEN}" }.' })
    .default({})
    .describe("The module's own settings."),
  sampleRate: z
    .int(RATE_CURE)
    .min(8000, RATE_CURE)
    .max(48_000, RATE_CURE)
    .multipleOf(50, RATE_CURE)
    .default(16_000)
    .describe("Of the audio both ways."),
  hello: helloSetting,
  copilot: z.boolean({ error: "Write true or false." }).optional().describe("The adapter reaches a copilot."),
});

export type ModuleSettings = z.infer<typeof settings>;

export const moduleProtocol: Protocol<ModuleSettings> = {
  name: "module",
  rungs: ["text", "spoken", "audio"],
  settings,
  addressKey: "path",
  capabilities: (rung, written) =>
    written?.copilot === true
      ? copilotCapabilities(rung)
      : {
          sends: rung === "audio" ? "audio" : "text",
          hears: rung === "text" ? "text" : "audio",
          keys: false,
          asksTools: true,
        },
  carries: "audio",
  sampleRate: ({ sampleRate }) => sampleRate,
  load: async () => (await import("./dial.ts")).dialModule,
  loadText: async () => (await import("./dial.ts")).openModuleText,
};
