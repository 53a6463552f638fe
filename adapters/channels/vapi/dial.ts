import { silence } from "../../../rig/audio/clip.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import type { DialContext, Target } from "../../../rig/ports/channel.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import { httpRequest } from "../../wire/http/request.ts";
import { askPlatform, isOwn, socketNamed, under } from "../hosted/api.ts";
import { notTheAgents, type Platform } from "../hosted/blame.ts";
import { objectAt, textAt } from "../hosted/fields.ts";
import { dialPlatform, type HostedDial, type HostedWire, openSession, overText } from "../hosted/session.ts";
import { bytesOf } from "../pcm/samples.ts";
import { CLIENT_MESSAGES, VapiReader } from "./events.ts";
import type { VapiSettings } from "./protocol.ts";

const VAPI: Platform = {
  name: "Vapi",
  cure: "Check the channel's apiKey, which must be a private key, its assistant and its overrides.",
  badSettings: /assistant-not-(?:found|valid)|call.start.error-(?!vapifault)|401-|unauthorized|invalid-api-key/,
};
const DOMAIN = "vapi.ai";
const END_CALL = { type: "end-call" };
const END_WAIT_MS = 2000;
/** Vapi ends a call that brings it no audio. */
const SILENCE_MS = 100;

export const dialVapi: HostedDial<VapiSettings> = (target, context) => {
  const { url, apiKey } = target.settings;
  return dialPlatform(VAPI, url, context, async (bounded) => {
    const call = await askPlatform(VAPI, {
      url: under(url, "/call"),
      headers: { Authorization: `Bearer ${apiKey}` },
      body: callRequest(target),
      what: "the request for a call",
      signal: bounded.signal,
    });
    const endCall = () => endByControlUrl(call, url, context.clock);
    return join(call, target, bounded, endCall).catch(async (error) => {
      await endCall();
      throw error;
    });
  });
};

export const openVapi = overText(dialVapi);

function callRequest({ settings, callId, from }: Target<VapiSettings>): JsonObject {
  const { assistantId = "", assistant, variables, overrides = {}, sampleRate } = settings;
  const ids = { sidetoneCall: callId, sidetoneFrom: from };
  const variableValues = { ...objectAt(overrides, "variableValues"), ...variables, ...ids };
  // Vapi's request for a call has no metadata of its own.
  const metadata = { ...objectAt(overrides, "metadata"), ...ids };
  return {
    ...(assistant ? { assistant } : { assistantId }),
    assistantOverrides: { ...overrides, variableValues, metadata, clientMessages: CLIENT_MESSAGES },
    transport: { provider: "vapi.websocket", audioFormat: { format: "pcm_s16le", container: "raw", sampleRate } },
  };
}

async function join(
  call: JsonObject,
  target: Target<VapiSettings>,
  context: DialContext,
  endCall: () => Promise<void>,
): Promise<HostedWire> {
  const { url, sampleRate } = target.settings;
  const blocked = objectAt(call, "subscriptionLimits").concurrencyBlocked === true;
  const refusal = notTheAgents(VAPI, "did not start the call", textAt(call, "endedReason") ?? "", blocked ? 429 : 0);
  if (refusal) throw refusal;
  const address = socketNamed(objectAt(call, "transport").websocketCallUrl, url, DOMAIN);
  const session = await openSession(VAPI, target, { address, headers: {} }, context);
  const reader = new VapiReader(session, target.rung);
  session.link.signal("received", `call ${textAt(call, "id")?.slice(0, 80)}`);
  session.link.read(reader);
  const wire = session.wire({
    sampleRate,
    audio: bytesOf,
    text: (content) => ({ type: "add-message", message: { role: "user", content }, triggerResponseEnabled: true }),
    idle: { everyMs: SILENCE_MS, message: () => bytesOf(silence(SILENCE_MS, sampleRate).samples) },
    farewell: END_CALL,
  });
  let hungUp: Promise<void> | undefined;
  const hangUp = async () => {
    // A socket that has broken cannot carry the request to end the call.
    await Promise.all([session.broke && !reader.ended && endCall(), wire.hangUp()]);
  };
  return { ...wire, hangUp: () => (hungUp ??= hangUp()) };
}

/** A call that Vapi has made is billed until it ends, whether or not its socket is open. */
async function endByControlUrl(call: JsonObject, base: string, clock: Clock): Promise<void> {
  const url = textAt(call, "monitor", "controlUrl") ?? "";
  if (!isOwn(url, base, DOMAIN)) return;
  const deadline = new AbortController();
  const cancel = after(clock, END_WAIT_MS, () => deadline.abort());
  const headers = { "Content-Type": "application/json" };
  // Nothing more can be done if this fails, and Vapi's own timeout for silence is left.
  await httpRequest({ url, headers, body: JSON.stringify(END_CALL), signal: deadline.signal }).catch(() => {});
  cancel();
}
