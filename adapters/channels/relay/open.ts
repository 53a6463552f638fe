import type { JsonObject } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";
import type { OpenLeg, Target } from "../../../rig/ports/channel.ts";
import { connect, withinConnectTimeout } from "../../wire/websocket/connect.ts";
import type { Link } from "../../wire/websocket/link.ts";
import { textAt } from "../hosted/fields.ts";
import { pushedTextOptions } from "../hosted/settings.ts";
import { pushedTextLeg, type TextInput, type TextWire } from "../pushed-text-leg.ts";
import { type Route, routeOf, sid, sidsOf } from "../twilio/route.ts";
import type { RelaySettings } from "./protocol.ts";

export const openRelay: OpenLeg<RelaySettings> = (target, context) => {
  const { settings } = target;
  return withinConnectTimeout(settings.url, context, async (bounded) => {
    const route = await routeOf(target, "ConversationRelay", bounded);
    const link = await connect(route.url, route.headers, bounded);
    for (const signal of route.signals) link.post(signal);
    link.send(setup(target, route));
    link.signal("sent", `setup: call ${sidsOf(target.callId).callSid}`);
    link.post({ type: "text", text: settings.welcomeGreeting ?? route.attributes?.welcomeGreeting ?? "" });
    return pushedTextLeg(relayWire(link, settings, route), pushedTextOptions(settings), context.clock);
  });
};

function setup({ settings, callId, from }: Target<RelaySettings>, route: Route): JsonObject {
  return {
    type: "setup",
    sessionId: sid("VX", callId),
    ...sidsOf(callId),
    parentCallSid: "",
    from,
    to: settings.to,
    forwardedFrom: "",
    callerName: "",
    callType: "PSTN",
    callStatus: "RINGING",
    direction: "inbound",
    customParameters: { ...route.parameters, ...settings.parameters, sidetoneCall: callId },
  };
}

function relayWire(link: Link, settings: RelaySettings, { attributes }: Route): TextWire {
  let lang = settings.language ?? attributes?.transcriptionLanguage ?? attributes?.language ?? "en-US";
  const hearsKeys = !attributes || attributes.dtmfDetection?.toLowerCase() === "true";
  const read = (message: JsonObject, listener: (input: TextInput) => void) => {
    const { type, token } = message;
    if (type === "text" && typeof token === "string")
      listener({ type: "token", text: token, last: message.last === true });
    else if (type === "end") end(link, textAt(message, "handoffData"));
    else if (type === "language") lang = textAt(message, "transcriptionLanguage") ?? lang;
    else if (type === "play") link.remark("The agent played a recording, which the rig does not fetch.");
    else if (type === "sendDigits") {
      for (const key of textAt(message, "digits")?.match(/[\d*#]/g) ?? []) link.post({ type: "key", key });
    } else {
      link.remark("A message was ignored, because it is not a text with a token, play, sendDigits, language or end.");
      link.send({ type: "error", description: "Invalid message received." });
    }
  };
  return {
    listen(listener) {
      link.listen(listener);
      link.read({
        event: (message) => read(message, listener),
        bytes: () => link.remark("A binary message was ignored."),
      });
    },
    sendText: (voicePrompt) => link.send({ type: "prompt", voicePrompt, lang, last: true }),
    sendKeys(keys) {
      if (hearsKeys) for (const digit of keys.match(/[\d*#A-D]/g) ?? []) link.send({ type: "dtmf", digit });
      else
        link.signal("sent", 'The keys were dropped, as Twilio drops them without dtmfDetection="true" in the TwiML.');
    },
    hangUp: () => link.hangUp(),
  };
}

function end(link: Link, handoffData: string | undefined): void {
  link.signal("received", handoffData ? `end, with handoffData ${quote(handoffData, 400)}` : "end");
  link.end({ how: "hung-up", detail: "The agent ended the session." });
}
