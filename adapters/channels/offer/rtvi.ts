// RTVI is what a Pipecat bot and its client say to each other on the data channel.
import type { RTCDataChannel } from "werift";
import { z } from "zod";
import type { Wire } from "../../../rig/ports/wire.ts";
import type { Peer } from "../../wire/ice/peer.ts";
import { jsonIn } from "./signalling.ts";

const NO_QUIRKS =
  "This bot takes keys as RTVI messages, which can have no quirk. Set keys: rtvi on the channel to leave such scenarios out.";
const LABEL = "rtvi-ai";
const label = z.literal(LABEL);
const botMessage = z.discriminatedUnion("type", [
  z.object({ type: z.literal("signalling"), message: z.object({ type: z.literal("peerLeft") }) }),
  z.object({ label, type: z.literal("bot-ready") }),
  z.object({ label, type: z.literal("bot-interrupted") }),
  z.object({
    label,
    type: z.literal("user-transcription"),
    data: z.object({ text: z.string(), final: z.literal(true) }),
  }),
  // A sentence is reported again as it progresses, and is "new" once, as it starts to play.
  z.object({
    label,
    type: z.literal("bot-output"),
    data: z.object({ text: z.string(), spoken_status: z.literal("new"), will_be_spoken: z.literal(true) }),
  }),
]);

export class RtviClient {
  readonly #peer: Peer;
  readonly #channel: RTCDataChannel;
  #sentCount = 0;
  #botIsReady = false;

  constructor(peer: Peer, channel: RTCDataChannel) {
    this.#peer = peer;
    this.#channel = channel;
    channel.onMessage.subscribe((message) => this.#receive(message.toString()));
    channel.stateChanged.subscribe((state) => {
      if (state !== "open") return;
      // A bot may hold its greeting until it has this.
      this.#send("client-ready", { version: "2.1.0", about: { library: "sidetone" } });
      peer.note("sent", "RTVI client-ready");
    });
  }

  /** Pipecat declines telephone-event, and takes keys as messages once it has said that it is ready. */
  withKeys(wire: Wire, always: boolean): Wire {
    if (wire.pressKey && !always) return wire;
    const press: Wire["pressKey"] = (key, _lengthMs, quirk) => {
      // Sent without its quirk, the key would pass a scenario that was never tried.
      if (quirk) throw new Error(NO_QUIRKS);
      this.#send("dtmf", { buttons: [key] });
    };
    return Object.defineProperty(wire, "pressKey", { get: () => (this.#botIsReady ? press : undefined) });
  }

  #send(type: string, data: object): void {
    if (this.#channel.readyState !== "open") return;
    this.#channel.send(JSON.stringify({ label: LABEL, type, id: String(++this.#sentCount), data }));
  }

  #receive(text: string): void {
    const message = botMessage.safeParse(jsonIn(text)).data;
    if (!message) return;
    if (message.type === "signalling") this.#peer.farEndHungUp("peerLeft");
    else if (message.type === "bot-interrupted") this.#peer.post({ type: "clear" });
    else if (message.type === "bot-ready") {
      this.#botIsReady = true;
      this.#peer.note("received", "RTVI bot-ready");
    } else this.#peer.post({ type: message.type === "bot-output" ? "text" : "transcript", text: message.data.text });
  }
}
