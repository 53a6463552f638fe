import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { isJsonObject, type JsonObject } from "../../../rig/model/values.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Dial } from "../../../rig/ports/channel.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import { hostOf } from "../../wire/http/failures.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { hangUpOnClose } from "../offer/data-channel.ts";
import { beforeDeadline } from "../offer/deadline.ts";
import { jsonIn } from "../offer/signalling.ts";
import { Client } from "./client.ts";
import { blamingServer, serverFailure } from "./failures.ts";
import { ask, credentialsFor } from "./http.ts";
import type { RealtimeSettings } from "./protocol.ts";
import { endpointOf } from "./session.ts";

export { warmUp } from "../offer/warm-up.ts";

const TOO_LARGE =
  "The session or a tool's result is larger than the server's data channel takes. Make it smaller, or use the audio rung.";

export const dialWebRtc: Dial<RealtimeSettings> = async (target, context) => {
  const { settings } = target;
  const { url, iceServers, relayOnly, mint } = settings;
  const { clock, tap } = context;
  const peer = new Peer(clock, new URL(url).hostname, { tap, iceServers, relayOnly });
  const channel = peer.connection.createDataChannel("oai-events");
  const send = (event: JsonObject) => {
    try {
      if (channel.readyState === "open") channel.send(JSON.stringify(event));
    } catch {
      peer.post({ type: "ended", how: "unreachable", detail: TOO_LARGE });
    }
  };
  const client = new Client({ target, clock, send });
  peer.listen(client.post);
  hangUpOnClose(peer, channel);
  // The first event can come ahead of the channel's acknowledgement, when no answer could yet be sent.
  const events = new Mailbox<JsonObject>();
  channel.onMessage.subscribe((message) => {
    const event = jsonIn(message.toString());
    if (isJsonObject(event)) events.post(event);
  });
  channel.stateChanged.subscribe((state) => {
    if (state === "open") events.listen((event) => client.receive(event));
  });

  const late = (lack: string) => () => serverFailure(`${lack} within ${duration(CONNECT_TIMEOUT_MS)}.`);
  let tooLate = late(`${hostOf(mint?.url ?? url)} did not answer`);
  const connect = async (signal: AbortSignal) => {
    const { headers, model } = await credentialsFor(target, signal);
    tooLate = late(`${hostOf(url)} did not answer the offer`);
    const answer = await ask("the offer", {
      url: endpointOf(url, "webrtc", model),
      headers: { ...headers, "Content-Type": "application/sdp" },
      body: await peer.describe("offer"),
      signal,
    });
    await peer.accept("answer", answer);
    tooLate = () => peer.connectFailure();
    const wire = await peer.connected();
    tooLate = late("The media connected, but no session began on the data channel");
    await client.opened(signal);
    const hangUp = () => {
      client.close();
      return wire.hangUp();
    };
    return { ...wire, hangUp, pressKey: undefined, listen: client.inputs.listen.bind(client.inputs) };
  };
  try {
    return await beforeDeadline(context, connect, () => tooLate());
  } catch (error) {
    client.close();
    await peer.close();
    return blamingServer(error);
  }
};
