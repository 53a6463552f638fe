import type { Clock } from "../../../rig/ports/clock.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { decodeAlaw, decodeMulaw, encodeAlaw, encodeMulaw } from "../../wire/codecs/g711.ts";
import { bytesOf, SampleReader } from "../pcm/samples.ts";
import type { ServerEvent } from "./events.ts";
import { Playout } from "./playout.ts";
import type { Send } from "./responses.ts";
import { type Format, SAMPLE_RATES } from "./session.ts";
import { Words } from "./words.ts";

type SpeechEvent = Extract<ServerEvent, { item_id: string }>;

const LAWS = {
  "audio/pcmu": { encode: encodeMulaw, decode: decodeMulaw },
  "audio/pcma": { encode: encodeAlaw, decode: decodeAlaw },
};

export function base64Of(frame: Int16Array, format: Format): string {
  return Buffer.from(format === "audio/pcm" ? bytesOf(frame) : LAWS[format].encode(frame)).toString("base64");
}

interface VoiceParts {
  format: Format;
  clock: Clock;
  send: Send;
  post(input: WireInput): void;
}

/** The agent's speech, as a client plays it and cuts it off. Over WebRTC the server does both, and only words come here. */
export class Voice {
  readonly #parts: VoiceParts;
  readonly #playout: Playout;
  readonly #words: Words;
  readonly #reader = new SampleReader();
  /** `cut`: what is still on its way of this response is not played. */
  #response: "none" | "silent" | "streaming" | "cut" = "none";

  constructor(parts: VoiceParts) {
    this.#parts = parts;
    this.#playout = new Playout(parts.clock);
    this.#words = new Words(parts.post);
  }

  responseStarted(): void {
    this.#response = "silent";
    this.#reader.reset();
  }

  responseEnded(): void {
    this.#response = "none";
    this.#words.close();
  }

  take(event: SpeechEvent): void {
    if (this.#response === "cut") return;
    const { format, post } = this.#parts;
    if (event.type === "response.output_audio_transcript.delta") this.#words.add(event.delta);
    else if (event.type === "response.output_audio_transcript.done") this.#words.close(event.transcript);
    else {
      const bytes = Buffer.from(event.delta, "base64");
      const samples = format === "audio/pcm" ? this.#reader.read(bytes) : LAWS[format].decode(bytes);
      if (samples.length === 0) return;
      this.#response = "streaming";
      this.#playout.add(event, (samples.length * 1000) / SAMPLE_RATES[format]);
      post({ type: "stream", samples });
    }
  }

  interrupt(): void {
    const { send, post } = this.#parts;
    const cuts = this.#playout.cut(this.#response === "streaming");
    if (this.#response !== "none") this.#response = "cut";
    this.#words.interrupt();
    if (cuts.length > 0) post({ type: "clear" });
    for (const cut of cuts) {
      send({ type: "conversation.item.truncate", ...cut });
      const summary = `conversation.item.truncate at ${cut.audio_end_ms} ms`;
      post({ type: "signal", atMs: this.#parts.clock.nowMs(), direction: "sent", summary });
    }
  }
}
