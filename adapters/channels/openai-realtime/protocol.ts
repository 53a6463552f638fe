import { z } from "zod";
import type { Rung } from "../../../rig/model/agent.ts";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { tokenSetting } from "../hosted/settings.ts";
import { headersSetting, helloSetting, iceSettings, needsRelay, urlSetting } from "../web-settings.ts";
import { instructionsSetting, sessionSetting } from "./files.ts";
import { DEFAULT_URL, formatOf, SAMPLE_RATES } from "./session.ts";

/** What a call over WebRTC is held at. */
const WEBRTC_SAMPLE_RATE = 16_000;

const mint = z.strictObject(
  {
    url: urlSetting(/^https?$/, "Give the http:// or https:// URL that your app asks for its key."),
    method: z
      .enum(["GET", "POST"], { error: "Write GET or POST." })
      .optional()
      .describe("The default is POST with json, and otherwise GET."),
    headers: headersSetting,
    json: z.record(z.string(), z.unknown()).optional().describe("The request's body."),
  },
  { error: (issue) => (issue.code === "invalid_type" ? 'Write it as { url: "https://…" }.' : undefined) },
);

const settings = z
  .strictObject({
    url: urlSetting(/^(?:wss?|https?)$/, `Give the Realtime endpoint, such as ${DEFAULT_URL}.`)
      .default(DEFAULT_URL)
      .describe("The Realtime endpoint, for another server than OpenAI's. One URL serves WebSocket and WebRTC."),
    apiKey: tokenSetting('Give the API key, such as "${OPENAI_API_KEY}".')
      .optional()
      .describe("Sent as a Bearer token."),
    mint: mint.optional().describe("Your own endpoint that gives an ephemeral key, in place of apiKey."),
    headers: headersSetting,
    model: tokenSetting("Give the model's name, such as gpt-realtime.")
      .optional()
      .describe("The default is the session's, or else gpt-realtime."),
    session: sessionSetting.optional().describe("The session as your app configures it: a JSON file, or its keys."),
    instructionsFile: instructionsSetting.optional().describe("A text file that replaces the session's instructions."),
    promptId: tokenSetting("Give the id of a stored prompt, such as pmpt_123.").optional().describe("A stored prompt."),
    greets: z
      .boolean({ error: "Write true or false." })
      .default(true)
      .describe("Whether your app has the agent speak first."),
    hangUpTool: tokenSetting("Give the function's name, such as end_call.")
      .optional()
      .describe("The function on which your app ends the call."),
    hello: helloSetting,
    ...iceSettings,
  })
  .check(needsRelay)
  .refine(({ apiKey, mint, headers, url }) => apiKey || mint || headers || url !== DEFAULT_URL, {
    error: 'Add apiKey: "${OPENAI_API_KEY}", or mint with your own endpoint.',
  })
  .refine(({ apiKey, mint }) => !(apiKey && mint), { path: ["mint"], error: "Keep either apiKey or mint." })
  .refine(({ mint }) => !(mint?.json && mint.method === "GET"), {
    path: ["mint", "method"],
    error: "Write POST, or remove json.",
  });

/** `instructionsFile` holds the file's text. */
export type RealtimeSettings = z.infer<typeof settings>;

export const openAiRealtimeProtocol = {
  name: "openai-realtime",
  rungs: ["text", "spoken", "audio", "webrtc"],
  settings,
  addressKey: "url",
  capabilities: (rung) => ({
    sends: rung === "text" || rung === "spoken" ? "text" : "audio",
    hears: rung === "text" ? "text" : "audio",
    keys: false,
    asksTools: true,
  }),
  carries: "audio",
  sampleRate: ({ session }, rung?: Rung) => (rung === "webrtc" ? WEBRTC_SAMPLE_RATE : SAMPLE_RATES[formatOf(session)]),
  async load() {
    const [{ dialSocket }, { dialWebRtc, warmUp }] = await Promise.all([import("./socket.ts"), import("./webrtc.ts")]);
    await warmUp();
    return (target, context) => (target.rung === "webrtc" ? dialWebRtc : dialSocket)(target, context);
  },
  loadText: async () => (await import("./socket.ts")).openText,
} satisfies Protocol<RealtimeSettings>;
