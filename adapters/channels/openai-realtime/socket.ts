import type { DialContext, OpenLeg, Target } from "../../../rig/ports/channel.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import { openWebSocket, withinConnectTimeout } from "../../wire/websocket/connect.ts";
import { Link } from "../../wire/websocket/link.ts";
import { pushedTextLeg, type TextWire } from "../pushed-text-leg.ts";
import { Client } from "./client.ts";
import { blamingServer, httpRefusal } from "./failures.ts";
import { credentialsFor } from "./http.ts";
import type { RealtimeSettings } from "./protocol.ts";
import { endpointOf, formatOf, SAMPLE_RATES } from "./session.ts";
import { base64Of } from "./voice.ts";

export function dialSocket(target: Target<RealtimeSettings>, context: DialContext): Promise<Wire & TextWire> {
  return withinConnectTimeout(target.settings.url, context, (bounded) => open(target, bounded)).catch(blamingServer);
}

/** The protocol shows when an answer is whole, so nothing is waited out. */
export const openText: OpenLeg<RealtimeSettings> = async (target, context) => {
  const options = { hello: target.settings.hello, greetingWaitMs: 0, settleMs: 0 };
  return pushedTextLeg(await dialSocket(target, context), options, context.clock);
};

async function open(target: Target<RealtimeSettings>, context: DialContext): Promise<Wire & TextWire> {
  const { settings } = target;
  const { headers, model } = await credentialsFor(target, context.signal);
  const url = endpointOf(settings.url, "socket", model);
  const refused = (status: number) => (status >= 400 ? httpRefusal(url, "the WebSocket upgrade", status) : undefined);
  const opening = { address: url, headers, signal: context.signal, refused };
  const link = await openWebSocket(opening, (socket) => new Link(socket, context.clock, "agent"));
  const send = link.send.bind(link);
  const client = new Client({ target, clock: context.clock, send });
  link.listen(client.post);
  link.read({ event: (event) => client.receive(event), bytes: () => link.remark("A binary message was ignored.") });
  const hangUp = () => {
    client.close();
    return link.hangUp();
  };
  const conversation = await client.opened(context.signal).catch(async (error) => {
    await hangUp();
    throw error;
  });
  const format = formatOf(settings.session);
  return {
    sampleRate: SAMPLE_RATES[format],
    sendDelayMs: 0,
    carrier: "stream",
    listen: (listener) => client.inputs.listen(listener),
    pack(frame) {
      const audio = base64Of(frame, format);
      return () => send({ type: "input_audio_buffer.append", audio });
    },
    sendText: (text) => conversation.sendText(text),
    busy: () => conversation.busy,
    hangUp,
  };
}
