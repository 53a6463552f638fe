import { silence } from "../../../rig/audio/clip.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import type { DialContext, Target } from "../../../rig/ports/channel.ts";
import { askPlatform, socketNamed, under } from "../hosted/api.ts";
import type { Platform } from "../hosted/blame.ts";
import { objectAt } from "../hosted/fields.ts";
import { dialPlatform, type HostedDial, openSession, overText } from "../hosted/session.ts";
import { reader } from "./events.ts";
import { encoderOf, type Format } from "./format.ts";
import type { ElevenLabsSettings } from "./protocol.ts";

const ELEVENLABS: Platform = {
  name: "ElevenLabs",
  cure: "Check the channel's agentId, apiKey and variables. If the text_only override is refused, set textOnly: false.",
  badSettings:
    /override|dynamic.variable|missing_fields|authori[sz]|signature|allowlist|agent.*(?:not exist|not found)/i,
};
const SILENCE_MS = 100;

export const dialElevenLabs: HostedDial<ElevenLabsSettings> = (target, context) => {
  const { url, sampleRate, textOnly } = target.settings;
  const withoutAudio = target.rung === "text" && textOnly;
  return dialPlatform(ELEVENLABS, url, context, async (bounded) => {
    const address = await socketOf(target.settings, bounded);
    const session = await openSession(ELEVENLABS, target, { address, headers: {} }, bounded);
    session.link.send(initiation(target, withoutAudio));
    const input = await session.answered<Format>(bounded.signal, (answer) =>
      session.link.read(reader(session, sampleRate, answer)),
    );
    const { encode, delayMs } = encoderOf(input, sampleRate);
    const audio = (samples: Int16Array) => ({ user_audio_chunk: encode(samples) });
    const quiet = { everyMs: SILENCE_MS, message: () => audio(silence(SILENCE_MS, sampleRate).samples) };
    return session.wire({
      sampleRate,
      sendDelayMs: delayMs,
      audio,
      text: (text) => ({ type: "user_message", text }),
      idle: withoutAudio ? undefined : quiet,
    });
  });
};

export const openElevenLabs = overText(dialElevenLabs);

async function socketOf({ url, agentId, apiKey }: ElevenLabsSettings, { signal }: DialContext): Promise<string> {
  const query = { agent_id: agentId };
  if (apiKey === undefined) return under(url, "/v1/convai/conversation", query).replace(/^http/, "ws");
  const { signed_url } = await askPlatform(ELEVENLABS, {
    url: under(url, "/v1/convai/conversation/get-signed-url", query),
    headers: { "xi-api-key": apiKey },
    what: "the request for a signed URL",
    signal,
  });
  return socketNamed(signed_url, url, "elevenlabs.io");
}

function initiation({ settings, callId, from }: Target<ElevenLabsSettings>, withoutAudio: boolean): JsonObject {
  const { overrides = {}, variables } = settings;
  const conversation = { ...objectAt(overrides, "conversation"), text_only: true };
  return {
    type: "conversation_initiation_client_data",
    conversation_config_override: withoutAudio ? { ...overrides, conversation } : overrides,
    dynamic_variables: { ...variables, sidetoneCall: callId, sidetoneFrom: from },
  };
}
