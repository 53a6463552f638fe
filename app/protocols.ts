import { copilotProtocol } from "../adapters/channels/copilot/protocol.ts";
import { deepgramAgentProtocol } from "../adapters/channels/deepgram-agent/protocol.ts";
import { elevenLabsProtocol } from "../adapters/channels/elevenlabs/protocol.ts";
import { httpProtocol } from "../adapters/channels/http/protocol.ts";
import { livekitProtocol } from "../adapters/channels/livekit/protocol.ts";
import { moduleProtocol } from "../adapters/channels/module/protocol.ts";
import { offerProtocol } from "../adapters/channels/offer/protocol.ts";
import { rtviProtocol } from "../adapters/channels/offer/rtvi-protocol.ts";
import { openAiChatProtocol } from "../adapters/channels/openai-chat/protocol.ts";
import { openAiRealtimeProtocol } from "../adapters/channels/openai-realtime/protocol.ts";
import { pcmProtocol } from "../adapters/channels/pcm/protocol.ts";
import { relayProtocol } from "../adapters/channels/relay/protocol.ts";
import { roomProtocol } from "../adapters/channels/room/protocol.ts";
import { sipProtocol } from "../adapters/channels/sip/protocol.ts";
import { sipAnswerProtocol } from "../adapters/channels/sip-answer/protocol.ts";
import { twilioProtocol } from "../adapters/channels/twilio/protocol.ts";
import { vapiProtocol } from "../adapters/channels/vapi/protocol.ts";
import { webPhoneProtocol } from "../adapters/channels/web-phone/protocol.ts";
import { RigError } from "../rig/model/errors.ts";
import type { Protocol } from "../rig/ports/channel.ts";

/** The first that serves a rung is that rung's default. */
export const PROTOCOLS = [
  openAiChatProtocol,
  httpProtocol,
  pcmProtocol,
  twilioProtocol,
  sipProtocol,
  sipAnswerProtocol,
  offerProtocol,
  moduleProtocol,
  roomProtocol,
  webPhoneProtocol,
  rtviProtocol,
  openAiRealtimeProtocol,
  livekitProtocol,
  deepgramAgentProtocol,
  elevenLabsProtocol,
  vapiProtocol,
  relayProtocol,
  copilotProtocol,
] as Protocol[];

export function protocolNamed(name: string): Protocol {
  const protocol = PROTOCOLS.find((each) => each.name === name);
  if (!protocol) throw new RigError({ code: "internal", message: `There is no protocol named ${name}.` });
  return protocol;
}
