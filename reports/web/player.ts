import type { Span } from "../../rig/model/call.ts";
import { messageOf } from "../../rig/model/errors.ts";
import { Mixer, type Side } from "./mixer.ts";
import { recall, remember } from "./remembered.ts";

/** The address of a stereo WAV. With `asSent`, its caller is as the agent heard it. */
export type Source = (asSent: boolean) => string | Promise<string>;

export interface PlayerState {
  positionMs: number;
  playing: boolean;
  /** It rises whenever the playhead is put somewhere, and not as it runs. */
  jumps: number;
  speed: number;
  muted: Record<Side, boolean>;
  asSent: boolean;
  error?: string;
}

/** The stop is timed afresh this long before it is due, so that no earlier error is left in it. */
const LAST_LOOK_MS = 60;
const NEAR_ENOUGH_MS = 10;

let sounding: Player | undefined;

/** Streams one recording, and silences any other. Without a source it only moves its playhead. */
export class Player {
  state: PlayerState = {
    ...{ positionMs: 0, playing: false, jumps: 0, speed: recall<number>("speed") ?? 1 },
    ...{ muted: { caller: false, agent: false }, asSent: false },
  };
  lengthMs = Infinity;
  readonly #source?: Source;
  readonly #listeners = new Set<() => void>();
  readonly #element = Object.assign(new Audio(), { preload: "metadata" });
  #mixer?: Mixer;
  #loaded?: { asSent: boolean; done: Promise<void> };
  #untilMs = Infinity;
  /** Ends what is being played. */
  #stop?: AbortController;

  constructor(source?: Source) {
    this.#source = source;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Opens the recording ahead of the first click. */
  prepare(): void {
    if (this.#source) void this.#load(this.#source);
  }

  /** Plays just this span. */
  play({ startMs, endMs }: Span): void {
    this.#untilMs = endMs;
    this.#set({ ...this.#jumpTo(startMs), playing: Boolean(this.#source) });
    void this.#sound();
  }

  seek(toMs: number): void {
    if (this.state.playing) this.play({ startMs: toMs, endMs: Infinity });
    else this.#set(this.#jumpTo(toMs));
  }

  toggle(): void {
    const { playing, positionMs } = this.state;
    if (playing) this.pause();
    else this.play({ startMs: positionMs < this.lengthMs - NEAR_ENOUGH_MS ? positionMs : 0, endMs: Infinity });
  }

  pause(change: Partial<PlayerState> = {}): void {
    this.#stop?.abort();
    this.#element.pause();
    this.#set({ ...change, playing: false });
  }

  /** The pitch stays the same. */
  setSpeed(speed: number): void {
    remember("speed", speed);
    this.#set({ speed });
    this.#element.playbackRate = speed;
  }

  toggleMute(side: Side): void {
    this.#set({ muted: { ...this.state.muted, [side]: !this.state.muted[side] } });
    this.#mixer?.mute(this.state.muted);
  }

  setAsSent(asSent: boolean): void {
    this.#set({ asSent });
    if (this.state.playing) void this.#sound();
  }

  close(): void {
    this.#listeners.clear();
    this.pause();
    this.#mixer?.close();
    this.#use("");
  }

  #jumpTo(ms: number) {
    return { positionMs: Math.max(0, Math.min(this.lengthMs, ms)), jumps: this.state.jumps + 1, error: undefined };
  }

  #set(change: Partial<PlayerState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener();
  }

  #use(address: string): void {
    URL.revokeObjectURL(this.#element.src);
    if (address) this.#element.src = address;
    else this.#element.removeAttribute("src");
    this.#element.load();
  }

  #load(source: Source): Promise<void> {
    const { asSent } = this.state;
    if (this.#loaded?.asSent !== asSent) {
      const use = (address: string) => void (this.#loaded?.asSent === asSent && this.#use(address));
      this.#loaded = { asSent, done: Promise.resolve(source(asSent)).then(use) };
    }
    return this.#loaded.done;
  }

  async #sound(): Promise<void> {
    if (!this.#source) return;
    if (sounding !== this) sounding?.pause();
    sounding = this;
    this.#stop?.abort();
    const { signal } = (this.#stop = new AbortController());
    const element = this.#element;
    const fail = (error: string) => {
      this.#loaded = undefined;
      this.pause({ error });
    };
    try {
      const mixer = (this.#mixer ??= new Mixer(element));
      mixer.mute(this.state.muted);
      mixer.openFor(Infinity);
      await this.#load(this.#source);
      if (signal.aborted) return;
      element.currentTime = this.state.positionMs / 1000;
      element.playbackRate = this.state.speed;
      await element.play();
      if (signal.aborted) return;
      element.addEventListener("error", () => fail(element.error?.message || "it could not be read"), { signal });
      this.#follow(mixer, signal);
    } catch (error) {
      if (!signal.aborted) fail(messageOf(error));
    }
  }

  /** Moves the playhead with each frame. The stop goes by events and a timer, which also run in a hidden tab. */
  #follow(mixer: Mixer, signal: AbortSignal): void {
    const element = this.#element;
    // The element keeps whole microseconds, which could put it just before the turn that it was sent to.
    const at = () => ({
      positionMs: Math.min(this.#untilMs, Math.max(this.state.positionMs, 1000 * element.currentTime)),
    });
    let timer: ReturnType<typeof setTimeout>;
    const aim = () => {
      clearTimeout(timer);
      const leftMs = (this.#untilMs - 1000 * element.currentTime) / element.playbackRate;
      if (leftMs <= NEAR_ENOUGH_MS) return this.pause({ positionMs: Math.min(this.#untilMs, this.lengthMs) });
      // The recording has ended, or a media key has stopped it.
      if (element.paused) return this.pause(at());
      mixer.openFor(leftMs);
      if (leftMs < Infinity) timer = setTimeout(aim, leftMs > 2 * LAST_LOOK_MS ? leftMs - LAST_LOOK_MS : leftMs);
    };
    const draw = () => {
      frame = requestAnimationFrame(draw);
      this.#set(at());
    };
    let frame = requestAnimationFrame(draw);
    signal.addEventListener("abort", () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    });
    for (const type of ["timeupdate", "ratechange", "pause"]) element.addEventListener(type, aim, { signal });
    aim();
  }
}
