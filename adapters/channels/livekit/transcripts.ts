import type { TextStreamReader } from "@livekit/rtc-node";
import { MAX_AGENT_TEXT_CHARS } from "../../../rig/model/limits.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { CALLER } from "./server.ts";

/** A message of the agent's that is still coming. */
interface Stream {
  text: string;
  openedMs: number;
}

/** Reads `lk.transcription`, on which the agent sends its own words and, under the caller's identity, what it heard. */
export class Transcripts {
  readonly #post: (input: WireInput) => void;
  readonly #clock: Clock;
  readonly #open = new Set<Stream>();
  readonly #heardSegments = new Set<string>();

  constructor(post: (input: WireInput) => void, clock: Clock) {
    this.#clock = clock;
    this.#post = post;
  }

  get agentIsWriting(): boolean {
    return this.#open.size > 0;
  }

  /** It never rejects: a stream that is cut short counts as far as it came. */
  async read(reader: TextStreamReader, sender: string): Promise<void> {
    if (sender === CALLER) return this.#readHeard(reader).catch(() => {});
    // The agent's stream is marked final only in its trailer, which the SDK does not show. Its end says the same.
    const stream = { text: "", openedMs: this.#clock.nowMs() };
    this.#open.add(stream);
    try {
      for await (const piece of reader) {
        stream.text += piece;
        if (stream.text.length > MAX_AGENT_TEXT_CHARS) break;
      }
    } catch {}
    this.#finish(stream);
  }

  /** For an agent that leaves before it has closed its last words. */
  flush(): void {
    for (const stream of this.#open) this.#finish(stream);
  }

  #finish(stream: Stream): void {
    if (!this.#open.delete(stream) || !stream.text.trim()) return;
    // The framework gives out its words in step with its speech.
    this.#post({ type: "text", text: stream.text.trim(), tookMs: this.#clock.nowMs() - stream.openedMs });
  }

  /** Each revision of a segment is a whole new stream. */
  async #readHeard(reader: TextStreamReader): Promise<void> {
    const { streamId, attributes = {} } = reader.info;
    const segment = attributes["lk.segment_id"] ?? streamId;
    const text = await reader.readAll();
    if (attributes["lk.transcription_final"] !== "true" || !text.trim() || this.#heardSegments.has(segment)) return;
    this.#heardSegments.add(segment);
    this.#post({ type: "transcript", text });
  }
}
