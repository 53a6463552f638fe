import type { RTCDataChannel } from "werift";
import { z } from "zod";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import type { Peer } from "../../wire/ice/peer.ts";
import { RTVI_LABEL } from "../../wire/rtvi/messages.ts";
import { RtviReader } from "../../wire/rtvi/reader.ts";
import { jsonIn } from "./signalling.ts";

const NO_QUIRKS =
  "This bot takes keys as RTVI messages, which can have no quirk. Set keys: rtvi on the channel to leave such scenarios out.";
const NOT_READY =
  "The bot never sent RTVI's bot-ready, so it cannot be sent text. Leave RTVI on in its pipeline, or call it on the webrtc rung.";
/** The caller has already waited for a greeting by the time that it has words to send. */
const READY_WAIT_MS = 3000;

const peerLeft = z.object({ type: z.literal("signalling"), message: z.object({ type: z.literal("peerLeft") }) });

/** The client's side of RTVI, on a data channel. */
export class RtviClient {
  readonly #peer: Peer;
  readonly #channel: RTCDataChannel;
  #sentCount = 0;
  #botIsReady = false;
  readonly #whenReady: (() => void)[] = [];

  constructor(peer: Peer, channel: RTCDataChannel) {
    this.#peer = peer;
    this.#channel = channel;
    const reader = new RtviReader({
      post: (input) => peer.post(input),
      note: (summary) => peer.note("received", summary),
      onInterrupted: () => peer.post({ type: "clear" }),
      onReady: () => {
        this.#botIsReady = true;
        for (const send of this.#whenReady.splice(0)) send();
      },
    });
    channel.onMessage.subscribe((message) => {
      const json = jsonIn(message.toString());
      if (reader.read(json) || !peerLeft.safeParse(json).success) return;
      reader.finish();
      peer.farEndHungUp("peerLeft");
    });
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

  /** The caller's words go straight to the bot's model, and it answers aloud. */
  withText(wire: Wire, clock: Clock): Wire {
    const peer = this.#peer;
    const sendText = (content: string) => {
      const send = () => this.#send("send-text", { content, options: { run_immediately: true, audio_response: true } });
      if (this.#botIsReady) return send();
      const cancel = after(clock, READY_WAIT_MS, () =>
        peer.post({ type: "ended", how: "unreachable", detail: NOT_READY }),
      );
      peer.ended.addEventListener("abort", cancel);
      this.#whenReady.push(cancel, send);
    };
    return { ...wire, pressKey: undefined, sendText };
  }

  #send(type: string, data: object): void {
    if (this.#channel.readyState !== "open") return;
    this.#channel.send(JSON.stringify({ label: RTVI_LABEL, type, id: String(++this.#sentCount), data }));
  }
}
