import { type Clip, silence } from "../audio/clip.ts";
import { messageOf } from "../model/errors.ts";
import type { KeyQuirk } from "../model/injection.ts";
import { MAX_AGENT_TEXT_CHARS, MAX_QUEUED_PLAYOUT_MS } from "../model/limits.ts";
import type { HangUpCause } from "../model/telephony.ts";
import { duration } from "../model/wording.ts";
import type { Action, Capabilities, Cue, Leg, LegEnded, LegEvent } from "../ports/channel.ts";
import type { Clock } from "../ports/clock.ts";
import { EventQueue } from "../ports/event-queue.ts";
import type { Line } from "../ports/line.ts";
import { FRAME_MS, type Wire, type WireInput } from "../ports/wire.ts";
import { CHUNK_MS, Chunker } from "./chunker.ts";
import { Ear } from "./ear.ts";
import { HealthWatch } from "./health-watch.ts";
import { type KeyPress, keyPresses } from "./key-presses.ts";
import { Signalling } from "./signalling.ts";
import { AGENT_PAUSE_MS, SoundDetector, type SoundEdge } from "./sound-detector.ts";
import { Speaker } from "./speaker.ts";

/** The end of a key is sent twice more (RFC 4733 §2.5.1.4). */
const KEY_END_MS = 2 * FRAME_MS;
/** Events other than audio from the agent in one call. */
const MAX_AGENT_EVENTS = 20_000;

export interface VoiceLegOptions {
  clock: Clock;
  capabilities: Capabilities;
  /** Absent means a clean one. */
  line?: Line;
}

/** The caller's end of a call over any wire: it paces, cues, plays out, and records all three tracks on one clock. */
export function voiceLeg(wire: Wire, options: VoiceLegOptions): Leg {
  return new VoiceLeg(wire, options);
}

class VoiceLeg implements Leg {
  readonly originMs: number;
  readonly sampleRate: number;
  readonly events = new EventQueue<LegEvent>();
  readonly #wire: Wire;
  readonly #options: VoiceLegOptions;
  readonly #speaker: Speaker;
  readonly #ear: Ear;
  readonly #signalling: Signalling;
  readonly #detector: SoundDetector;
  readonly #chunker: Chunker;
  readonly #watch = new HealthWatch();
  #cued: { clip: Clip; afterMs: number; meantAtMs?: number } | undefined;
  #keys: KeyPress[] = [];
  #keyUntilMs = 0;
  #soundStartMs = 0;
  #lastTickMs = 0;
  #lastChunkMs = 0;
  #received = { events: 0, chars: 0 };
  #hungUp: Promise<void> | undefined;

  constructor(wire: Wire, options: VoiceLegOptions) {
    this.#wire = wire;
    this.#options = options;
    this.originMs = options.clock.nowMs();
    this.sampleRate = wire.sampleRate;
    this.#ear = new Ear(wire, options.clock, this.originMs);
    this.#signalling = new Signalling(
      wire,
      this.originMs,
      () => this.#nowMs(),
      (event) => this.#guarded(() => this.events.push(event)),
    );
    this.#detector = new SoundDetector(wire.sampleRate, AGENT_PAUSE_MS);
    this.#chunker = new Chunker(wire.sampleRate);
    // The encoder's delay is the rig's own, so the record shows speech when it left the encoder.
    for (const track of ["caller", "sent"] as const) {
      this.#chunker[track].add(silence(wire.sendDelayMs, wire.sampleRate).samples);
    }
    this.#speaker = new Speaker(wire, options.clock, this.originMs, {
      send: (frame, index) => this.#guarded(() => this.#send(frame, index)),
      onTick: (dueMs, nowMs) => this.#guarded(() => this.#tick(dueMs, nowMs)),
    });
    wire.listen((input) => this.#guarded(() => this.#receive(input)));
  }

  play(clip: Clip, cue: Cue): void {
    if (cue.when === "agent-speaks") {
      const meantAtMs = this.#detector.sounding ? this.#soundStartMs + cue.afterMs : undefined;
      this.#cued = { clip, afterMs: cue.afterMs, meantAtMs };
    } else if (cue.when === "quiet" && this.#detector.sounding) this.#withhold();
    else this.#start(clip, cue.when === "at" ? cue.atMs : undefined);
  }

  async act(action: Action): Promise<void> {
    if (action.type === "hang-up") this.#end("caller", "hung-up", "The caller hung up.", action.cause);
    else if (action.type === "keys") this.#pressKeys(action.keys, action.quirk);
    else if (action.type === "text") this.#sendText(action.text);
    else if (action.type === "line") this.#options.line?.change(action.line);
    else if (action.type === "feed") return;
    else if (action.type !== "cancel-cue") this.#guarded(() => this.#signalling.act(action));
    else if (this.#cued) this.#withhold();
  }

  async close(): Promise<void> {
    await this.act({ type: "hang-up" });
    await this.#hungUp;
  }

  #start(clip: Clip, meantAtMs?: number): void {
    this.#cued = undefined;
    const { sendDelayMs } = this.#wire;
    const { startMs, endMs } = this.#speaker.play(clip.samples, (meantAtMs ?? 0) - sendDelayMs);
    this.events.push({ type: "sending", atMs: startMs + sendDelayMs, endMs: endMs + sendDelayMs, meantAtMs });
  }

  #withhold(): void {
    this.#cued = undefined;
    this.events.push({ type: "withheld", atMs: this.#nowMs() });
  }

  #sendText(text: string): void {
    this.#wire.sendText?.(text);
    this.events.push({ type: "sending", atMs: this.#nowMs(), endMs: this.#nowMs() });
  }

  #pressKeys(keys: string, quirk?: KeyQuirk): void {
    if (!this.#wire.pressKey) {
      this.#end(
        "caller",
        "protocol",
        "The scenario presses keys, and the agent did not agree to receive them (RFC 4733).",
      );
      return;
    }
    const atMs = this.#speaker.freeAtMs;
    this.#keys.push(...keyPresses(keys, atMs, quirk));
    const last = this.#keys.at(-1);
    this.events.push({ type: "sending", atMs, endMs: last ? last.atMs + last.lengthMs : atMs });
  }

  #send(frame: Int16Array, index: number): void {
    const [due] = this.#keys;
    // Keys take as long over the line as speech does.
    if (due && due.atMs + (this.#options.line?.delayMs ?? 0) <= index * FRAME_MS) {
      this.#keys.shift();
      this.#wire.pressKey?.(due.key, due.lengthMs, due.quirk);
      this.#keyUntilMs = index * FRAME_MS + due.lengthMs + KEY_END_MS;
    }
    const { line, capabilities } = this.#options;
    const sends = capabilities.sends === "audio";
    if (sends && !line) this.#wire.pack(frame, index)();
    this.#chunker.caller.add(frame);
    this.#chunker.sent.add(sends && line ? line.send(frame, index, index * FRAME_MS < this.#keyUntilMs) : frame);
  }

  #tick(dueMs: number, nowMs: number): void {
    this.#watch.tick(dueMs, nowMs);
    // After a stall, timers run before the sockets are read: what is waiting there must not be counted late.
    const heard = this.#ear.read(Math.min(nowMs, this.#lastTickMs + 2 * FRAME_MS));
    this.#lastTickMs = nowMs;
    this.#chunker.heard.add(heard);
    this.#options.line?.hear(heard);
    for (const edge of this.#detector.push(heard)) this.#onEdge(edge);
    const cued = this.#cued;
    if (cued?.meantAtMs !== undefined && cued.meantAtMs < nowMs + 3 * FRAME_MS) this.#start(cued.clip, cued.meantAtMs);
    if (nowMs - this.#lastChunkMs >= CHUNK_MS) this.#flush();
  }

  #onEdge(edge: SoundEdge): void {
    if (edge.type === "sound-stopped") this.#flush();
    else {
      this.#soundStartMs = edge.atMs;
      if (this.#cued) this.#cued.meantAtMs ??= edge.atMs + this.#cued.afterMs;
    }
    this.events.push(edge);
  }

  #receive(input: WireInput): void {
    if (input.type === "ended") {
      this.#end(input.how === "rig-fault" ? "caller" : "agent", input.how, input.detail, input.cause);
    } else if (input.type === "stream" || input.type === "packet") this.#ear.take(input);
    else if (input.type !== "key-packet") this.#receiveEvent(input);
    if (this.#ear.queuedMs > MAX_QUEUED_PLAYOUT_MS) {
      this.#refuse(
        `more than ${duration(MAX_QUEUED_PLAYOUT_MS)} of audio ahead of playback, and so never stops talking`,
      );
    }
  }

  #receiveEvent(input: Exclude<WireInput, { type: "ended" | "stream" | "packet" | "key-packet" }>): void {
    const atMs = this.#nowMs();
    if ("text" in input) this.#received.chars += input.text.length;
    else if (input.type === "tool-claim") this.#received.chars += JSON.stringify(input.claim).length;
    if (this.#received.chars > MAX_AGENT_TEXT_CHARS)
      this.#refuse(`more than ${MAX_AGENT_TEXT_CHARS} characters of text`);
    else if (input.type === "mark") this.#ear.take(input);
    else if (++this.#received.events > MAX_AGENT_EVENTS) this.#refuse(`more than ${MAX_AGENT_EVENTS} events`);
    else if (input.type === "clear") this.events.push({ type: "clear", atMs, droppedMs: this.#ear.clear() });
    else if (input.type === "text") {
      const { tookMs = 0, ...words } = input;
      this.events.push({ ...words, type: "agent-text", atMs: Math.max(0, atMs - tookMs) });
    } else if (input.type === "transcript") this.events.push({ type: "agent-heard", atMs, text: input.text });
    else if (input.type === "key") this.events.push({ type: "agent-key", atMs, key: input.key });
    else if (input.type === "tool-claim") this.events.push({ ...input.claim, type: "agent-tool", atMs });
    else this.#signalling.receive(input);
  }

  #refuse(excess: string): void {
    this.#end("caller", "protocol", `The agent sent ${excess}.`);
  }

  /** A fault here must end one call, not the thread that carries the others. */
  #guarded(work: () => void): void {
    if (this.events.ended) return;
    try {
      work();
    } catch (error) {
      this.#end("caller", "rig-fault", `The rig's media failed: ${messageOf(error)}`);
    }
  }

  #flush(): void {
    this.#lastChunkMs = this.#nowMs();
    this.events.push(this.#chunker.take());
  }

  #end(by: LegEnded["by"], how: LegEnded["how"], detail: string, cause?: HangUpCause): void {
    if (this.events.ended) return;
    const atMs = this.#nowMs();
    this.#speaker.close();
    this.#options.line?.close();
    this.#chunker.heard.add(this.#ear.finish(atMs));
    this.#flush();
    this.events.end({ type: "ended", atMs, by, how, detail, ...(cause && { cause }), health: this.#watch.health });
    this.#hungUp = this.#wire.hangUp(by === "caller" ? cause : undefined);
  }

  #nowMs(): number {
    return this.#options.clock.nowMs() - this.originMs;
  }
}
